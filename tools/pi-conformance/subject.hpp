// The plugin under test, with nothing between it and the tests.
#pragma once

#include <pi/pi.h>

#include <filesystem>
#include <ostream>
#include <string>
#include <vector>

// GoogleTest finds this beside the type.
void PrintTo(pi_result result, std::ostream* out);

namespace conformance {

struct test_device {
  pi_platform platform;
  pi_device handle;
  std::size_t number;

  friend void PrintTo(const test_device& self, std::ostream* out) {
    *out << "device" << self.number;
  }
};

/// Both are empty until load_plugin.
extern pi_function_table pi;
extern std::vector<test_device> devices;

/// Takes a backend's name, or a path. Throws std::runtime_error if it is no usable plugin, or has
/// no device.
void load_plugin(const std::string& name_or_path);

/// The plugin's text for this thread's latest failure.
std::string last_error();
/// Throws std::runtime_error, with the plugin's message, unless `result` is a success.
void check(pi_result result, const char* entry);

std::filesystem::path library_folder();
/// The library stays loaded. If isolated, it sees no symbol of a driver's. Throws
/// std::runtime_error.
void* load_symbol(const std::filesystem::path& library, const char* name, bool is_isolated = false);

} // namespace conformance
