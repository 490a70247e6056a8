#pragma once

#include <cstdlib>
#include <string_view>

inline bool is_on_test_driver() { return std::getenv("ZE_ENABLE_ALT_DRIVERS") != nullptr; }
