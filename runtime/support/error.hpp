// How the runtime reports errors: all of them reach the user as sycl::exception.
#pragma once

#include "support/text.hpp"

#include <pi/pi.h>
#include <sycl/exception.hpp>

namespace sycl::detail {

/// Throws a sycl::exception whose message is the concatenation of `parts`.
template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void throw_error(errc code, const Parts&... parts) {
  throw exception(make_error_code(code), concat(parts...));
}

/// What a failed call of a plugin throws.
struct plugin_failure final : exception {
  plugin_failure(errc code, const std::string& what, std::int32_t opencl_code)
      : exception(code, what), opencl_code(opencl_code) {}
  /// For sycl::opencl::get_error_code.
  std::int32_t opencl_code;
};

/// The SYCL error that stands for a failure in a plugin.
errc errc_of(pi_result result);

/// Prints a line on standard error, for a fault that has no caller to throw to.
void warn(std::string_view message) noexcept;

} // namespace sycl::detail
