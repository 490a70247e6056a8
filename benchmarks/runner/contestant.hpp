#pragma once

#include <support/process.hpp>

#include <string>
#include <vector>

namespace bench {

/// One side of a comparison: the prebuilt programs of an implementation and how to run them.
struct contestant {
  std::string name;
  std::filesystem::path suite;
  std::filesystem::path vector_add;
  /// Compiles the vector add, given "-o FILE" as well. Its first word is the compiler's path and
  /// its last the source.
  std::vector<std::string> compile;
  std::string device_selector;
  support::environment settings;
  /// Whether it compiles better variants of kernels that are in use, and keeps them in its cache.
  bool tunes_kernels = false;

  /// Runs `command` on this contestant's device, with its kernel caches in `cache`.
  support::process_result run(const std::vector<std::string>& command,
                              const std::filesystem::path& cache,
                              support::environment variables = {}) const;
};

contestant pisycl(const std::string& backend);
contestant dpcpp();
/// It has only the small commands, and no vector add.
contestant bare_opencl();
contestant plain_cuda();

} // namespace bench
