#include <support/process.hpp>

#include <spawn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <system_error>

namespace support {
namespace {

[[noreturn]] void fail(int error, const std::string& what) {
  throw std::system_error(error, std::generic_category(), what);
}

/// A file in memory that takes a child's output. Unlike a pipe it never fills up.
class capture {
public:
  capture() : descriptor_(memfd_create("output", MFD_CLOEXEC)) {
    if (descriptor_ < 0) fail(errno, "memfd_create");
  }
  capture(const capture&) = delete;
  capture& operator=(const capture&) = delete;
  ~capture() { close(descriptor_); }

  int descriptor() const { return descriptor_; }

  std::string text() const {
    std::ostringstream text;
    text << std::ifstream("/proc/self/fd/" + std::to_string(descriptor_)).rdbuf();
    return text.str();
  }

private:
  int descriptor_;
};

std::vector<std::string> assignments(const environment& variables) {
  std::vector<std::string> result;
  for (char** entry = environ; *entry; ++entry) {
    const std::string assignment = *entry;
    if (!variables.contains(assignment.substr(0, assignment.find('='))))
      result.push_back(assignment);
  }
  for (const auto& [name, value] : variables) result.push_back(name + '=' + value);
  return result;
}

std::vector<char*> c_strings(const std::vector<std::string>& strings) {
  std::vector<char*> result;
  for (const auto& string : strings) result.push_back(const_cast<char*>(string.c_str()));
  result.push_back(nullptr);
  return result;
}

} // namespace

process_result run(const std::vector<std::string>& command, const environment& variables) {
  const auto settings = assignments(variables);
  const auto argv = c_strings(command);
  const auto envp = c_strings(settings);
  const capture out, err;

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, out.descriptor(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, err.descriptor(), STDERR_FILENO);

  const auto start = std::chrono::steady_clock::now();
  pid_t child = 0;
  const int error = posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), envp.data());
  posix_spawn_file_actions_destroy(&actions);
  if (error) fail(error, "cannot start " + command[0]);

  int status = 0;
  rusage usage{};
  while (wait4(child, &status, 0, &usage) < 0)
    if (errno != EINTR) fail(errno, "wait4");
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;

  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), out.text(), err.text(),
          elapsed.count(), usage.ru_maxrss / 1024.0};
}

std::filesystem::path program_folder() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path();
}

temporary_folder::temporary_folder() {
  std::string name = std::filesystem::temp_directory_path() / "pisycl.XXXXXX";
  if (!mkdtemp(name.data())) fail(errno, "cannot create " + name);
  path_ = name;
}

temporary_folder::~temporary_folder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

} // namespace support
