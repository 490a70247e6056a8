// A plugin for tests, generated from the list of entry points. A test that links to it shares its
// state with the runtime that loads it. It is for one thread at a time, unless `records` is off.
#pragma once

#include <pi/pi.h>

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace mock {

/// Makes the mock a working plugin with one platform, for as long as it lives. An entry with no
/// handler succeeds, and gives a fresh handle for each handle that it is to make.
struct [[gnu::visibility("default")]] backend {
  backend();
  backend(const backend&) = delete;
  backend& operator=(const backend&) = delete;
  ~backend();

  struct failure {
    pi_result result;
    std::string message;
  };

  /// The path of the library.
  static std::string path();

  std::string name = "mock";
  std::uint32_t major_version = PI_VERSION_MAJOR;
  std::vector<pi_device_type> devices{PI_DEVICE_TYPE_GPU};

  /// Entries that piPluginInit leaves null.
  std::set<std::string> omitted;
  /// Entries that fail.
  std::map<std::string, failure> failures;
  /// What each entry does otherwise.
  struct {
#define PI_ENTRY(name, need, ...) std::function<pi_result(__VA_ARGS__)> name;
#include <pi/entry_points.def>
  } on;

  bool records = true;
  /// The names of the entries that were called, piPluginInit too.
  std::vector<std::string> calls;
  std::string last_error;
};

} // namespace mock
