#pragma once

#include "plugin/plugin.hpp"
#include "support/settings.hpp"

#include <pisycl/backends.hpp>

#include <memory>
#include <string>
#include <vector>

namespace sycl::detail {

struct found_device {
  pi_device handle;
  device_label label;
};

/// It has at least one device.
struct found_platform {
  const plugin* owner;
  pi_platform handle;
  std::vector<found_device> devices;
};

/// What a search for plugins found. A plugin that cannot be used costs only its own devices.
struct discovery {
  struct request {
    /// Where each libpi_<backend>.so is a plugin.
    std::string folder;
    std::vector<std::string> extra_plugins;
    device_selection selection;
    settings::trace_levels trace;
    bool validate = false;
  };
  /// Throws errc::invalid if the selection names an unknown backend.
  explicit discovery(const request& wanted);

  /// For the message of a failed selection: the setting in force, and why backends are absent.
  /// Either empty or whole lines, each after a newline.
  std::string explain_absences() const;

  std::vector<std::unique_ptr<plugin>> plugins;
  /// Only the selected devices.
  std::vector<found_platform> platforms;
  std::vector<pisycl::absent_backend> absent;
  std::string selection_origin;
  settings::trace_levels trace;
};

/// The absolute path of the folder that holds libpisycl.so.
std::string runtime_folder();

/// The program's plugins, which the first call loads as the settings say. The result is never
/// destroyed. Throws on a malformed setting, each time that it is called.
const discovery& discover();

/// Has `drain` called as the program exits, to finish pending work: when the main thread ends, from
/// an exit handler that precedes the drivers' own, and after all static objects are gone, just
/// before the plugins are torn down.
void set_exit_hook(void (*drain)() noexcept);
void run_exit_hook();
/// Has the hook also run before the exit handlers registered so far. For after a call that may
/// start more of a driver, such as the first piContextCreate on a device.
void renew_exit_hook();

/// Under SYCL_PI_TRACE, reports the device that a selector chose.
void trace_selection(const plugin& owner, pi_platform platform, pi_device device, int score);

} // namespace sycl::detail
