// The kernels of the end-to-end tests, for the targets that no device here can run.
#pragma once

#include <pi/jit.h>

#include <functional>
#include <string>

namespace targets {

struct test_kernel {
  /// The program, and the kernel's place in the source.
  std::string name;
  /// Complete but for `format` and `architecture`. Work-groups may have any size.
  pi_jit_request request;
  /// Bit n is set if it needs sycl::aspect n.
  std::uint64_t aspects;
};

/// Calls `visit` from one thread a core, and gives the number of kernels.
std::size_t for_each_test_kernel(const std::function<void(const test_kernel&)>& visit);

/// Gives the binary. Throws std::runtime_error with the JIT's text.
std::string compile(const test_kernel& kernel, pi_binary_format format, const char* architecture);

} // namespace targets
