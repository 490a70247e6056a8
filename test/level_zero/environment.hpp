#pragma once

#include <cstdlib>
#include <string_view>

inline bool is_on_test_driver() { return std::getenv("ZE_ENABLE_ALT_DRIVERS") != nullptr; }

/// That check of the validation layer refuses some valid handles, which it has not recorded.
inline bool has_handle_lifetime_check() {
  const char* const value = std::getenv("ZE_ENABLE_HANDLE_LIFETIME");
  return value != nullptr && std::string_view(value) == "1";
}
