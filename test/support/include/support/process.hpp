#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace support {

/// Variables to set on top of this process's environment.
using environment = std::map<std::string, std::string>;

struct process_result {
  int status = 0; ///< The exit code, or 128 plus the signal that ended the process.
  std::string out;
  std::string err;
  double seconds = 0;  ///< From start to exit.
  double peak_mib = 0; ///< Peak resident memory; never less than the caller's own.
};

/// Runs `command` to its end, with no shell. Throws std::system_error if it cannot be started.
process_result run(const std::vector<std::string>& command, const environment& variables = {});

/// The folder of the running program: build/bin, wherever it has been copied.
std::filesystem::path program_folder();

/// A new private folder, removed with its content.
class temporary_folder {
public:
  temporary_folder();
  temporary_folder(const temporary_folder&) = delete;
  temporary_folder& operator=(const temporary_folder&) = delete;
  ~temporary_folder();

  const std::filesystem::path& path() const { return path_; }

private:
  std::filesystem::path path_;
};

} // namespace support
