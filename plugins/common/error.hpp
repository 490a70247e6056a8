#pragma once

#include <pi/pi.h>

#include <cstdint>
#include <stdexcept>
#include <string>

namespace pi {

/// What a plugin throws. The C edge turns it into a result and the thread's last error.
class error : public std::runtime_error {
public:
  error(pi_result result, const std::string& message, std::int32_t native_code = 0)
      : std::runtime_error(message), result_(result), native_code_(native_code) {}

  pi_result result() const noexcept { return result_; }
  std::int32_t native_code() const noexcept { return native_code_; }

private:
  pi_result result_;
  std::int32_t native_code_;
};

/// Call it in a catch block: keeps the exception's text as this thread's last error.
pi_result report_current_exception() noexcept;

} // namespace pi
