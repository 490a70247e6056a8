// The environment variables of the runtime, described in docs/settings.md.
//
// Each call reads and parses its variable, so keep the result where it is needed often. A malformed
// value throws errc::invalid, naming the variable, the bad part and the accepted forms.
#pragma once

#include "support/device_selection.hpp"

#include <cstdint>
#include <string>
#include <vector>

namespace sycl::detail::settings {

/// ONEAPI_DEVICE_SELECTOR, or else SYCL_DEVICE_FILTER.
device_selection devices();
/// PISYCL_PLUGINS
std::vector<std::string> extra_plugins();

struct trace_levels {
  bool discovery = false;
  bool calls = false;
};
/// SYCL_PI_TRACE
trace_levels trace();
/// PISYCL_VALIDATE
bool validate();

/// What the runtime does by itself to launches that repeat.
struct optimizations {
  bool specializes = false;
  bool fuses = false;
  bool replays = false;
  /// Each is done at the first chance, whether it pays or not, and compiling is waited for.
  bool is_eager = false;
  /// Each tuned kernel gets a line on standard error.
  bool reports = false;
};
/// PISYCL_OPTIMIZE
optimizations optimize();

/// The kernel cache's folder, from SYCL_CACHE_DIR, XDG_CACHE_HOME or HOME. It may not exist yet.
/// Empty if SYCL_CACHE_PERSISTENT is off, or none of the three is set.
std::string cache_directory();
/// SYCL_CACHE_MAX_SIZE in bytes, or 0 for no limit.
std::uint64_t cache_max_size();
/// SYCL_CACHE_TRACE
bool cache_trace();
/// SYCL_DUMP_IMAGES
bool dump_images();
/// SYCL_PROGRAM_COMPILE_OPTIONS
std::string compile_options();

} // namespace sycl::detail::settings
