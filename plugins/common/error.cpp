#include "common/entry_points.hpp"

#include <cstdio>
#include <new>

namespace pi {
namespace {

// Plain storage, so that errors can be reported with no memory left and while a thread exits.
thread_local char last_message[4096];
thread_local std::int32_t last_native_code;

pi_result keep(pi_result result, const char* message, std::int32_t native_code = 0) {
  std::snprintf(last_message, sizeof last_message, "%s", message);
  last_native_code = native_code;
  return result;
}

} // namespace

pi_result report_current_exception() noexcept {
  try {
    throw;
  } catch (const error& failure) {
    return keep(failure.result(), failure.what(), failure.native_code());
  } catch (const std::bad_alloc&) {
    return keep(PI_ERROR_OUT_OF_HOST_MEMORY, "the host is out of memory");
  } catch (const std::exception& failure) {
    return keep(PI_ERROR_UNKNOWN, failure.what());
  } catch (...) {
    return keep(PI_ERROR_UNKNOWN, "an exception of unknown type");
  }
}

void entry::piPluginGetLastError(const char** message, std::int32_t* native_code) {
  if (message) *message = last_message;
  if (native_code) *native_code = last_native_code;
}

} // namespace pi
