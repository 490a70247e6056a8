// The program's one set of plugins, from first use to exit.
#include "plugin/discovery.hpp"
#include "support/text.hpp"
#include "trace/call_trace.hpp"

#include <atomic>
#include <cstdlib>
#include <dlfcn.h>
#include <filesystem>
#include <link.h>
#include <unistd.h>

namespace sycl::detail {
namespace {

std::atomic<const discovery*> program_plugins;
std::atomic<void (*)() noexcept> exit_hook;

/// Pending work may use any static object. A thread that calls exit destroys its thread-local
/// objects before the first of those, which no exit handler can be sure to precede.
[[gnu::constructor]] void drain_when_main_thread_ends() {
  struct guard {
    ~guard() { run_exit_hook(); }
  };
  if (gettid() != getpid()) return;
  thread_local const guard at_exit;
}

/// The dynamic linker calls this after the static destructors of all that link to the runtime.
[[gnu::destructor]] void tear_down_plugins() {
  const discovery* found = program_plugins.load();
  if (!found) return;
  run_exit_hook();
  for (const auto& each : found->plugins) each->tear_down();
}

} // namespace

std::string runtime_folder() {
  Dl_info info;
  link_map* library = nullptr;
  dladdr1(&exit_hook, &info, reinterpret_cast<void**>(&library), RTLD_DL_LINKMAP);
  if (*library->l_name == '\0') // The runtime is linked into a program in bin/.
    return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "lib";
  // Unlike the library's name, its origin stays right when the program changes its folder.
  char origin[PATH_MAX];
  dlinfo(library, RTLD_DI_ORIGIN, origin);
  return origin;
}

const discovery& discover() {
  static const discovery* const found = [] {
    const auto* made =
        new discovery({runtime_folder(), settings::extra_plugins(), settings::devices(),
                       settings::trace(), settings::validate()});
    program_plugins = made;
    renew_exit_hook();
    return made;
  }();
  return *found;
}

void set_exit_hook(void (*drain)() noexcept) { exit_hook = drain; }

void run_exit_hook() {
  if (const auto hook = exit_hook.load()) hook();
}

// Exit handlers run in the reverse order of their registration.
void renew_exit_hook() { std::atexit(run_exit_hook); }

void trace_selection(const plugin& owner, pi_platform platform, pi_device device, int score) {
  if (!discover().trace.discovery) return;
  write_record(
      concat("SYCL_PI_TRACE[all]: Selected device: -> final score = ", score,
             "\nSYCL_PI_TRACE[all]:   platform: ", owner.text(platform, PI_PLATFORM_INFO_NAME),
             "\nSYCL_PI_TRACE[all]:   device: ", owner.text(device, PI_DEVICE_INFO_NAME), '\n'));
}

} // namespace sycl::detail
