#include "objects/buffer_impl.hpp"
#include "objects/context_impl.hpp"
#include "scheduler/host_pool.hpp"
#include "scheduler/reclaimer.hpp"
#include "tuning/background.hpp"

#include <sycl/device_selector.hpp>

#include <algorithm>
#include <ostream>

namespace sycl {
namespace detail {
namespace {

// The enumerators of `backend` follow known_backends.
static_assert(std::size(known_backends) == static_cast<std::size_t>(backend::ext_pisycl_plugin));

/// Runs all work that can still run, and brings home what static buffers will write back.
void finish_at_exit() noexcept {
  background::stop();
  host_pool::drain();
  buffer_impl::fetch_all_written_back();
  host_pool::drain();
  lane_set::finish_all_enqueued();
  reclaimer::collect_all();
}

std::vector<platform> make_platforms() {
  std::vector<platform> platforms;
  for (const found_platform& found : discover().platforms)
    platforms.emplace_back(ref(new platform_impl(found)));
  set_exit_hook(finish_at_exit);
  return platforms;
}

} // namespace

platform_impl::platform_impl(const found_platform& found)
    : found_(found),
      backend_(static_cast<backend>(std::ranges::find(known_backends, api().backend()) -
                                    std::begin(known_backends))) {
  for (const found_device& each : found.devices)
    devices_.emplace_back(ref(new device_impl(*this, each)));
}

context platform_impl::default_context() {
  const std::lock_guard lock(mutex_);
  if (!default_context_) {
    default_context_ = new context_impl(devices_, {}, {});
    api().keep_until_exit(default_context_->native());
  }
  return context(default_context_);
}

const std::vector<platform>& all_platforms() {
  static const auto* const platforms = new std::vector(make_platforms());
  return *platforms;
}

} // namespace detail

std::ostream& operator<<(std::ostream& stream, backend value) {
  const auto index = static_cast<std::size_t>(value);
  return stream << (index < std::size(detail::known_backends) ? detail::known_backends[index]
                                                              : "plugin");
}

platform::platform() : platform(device().get_platform()) {}

backend platform::get_backend() const noexcept { return impl_->get_backend(); }

std::vector<device> platform::get_devices(info::device_type type) const {
  std::vector<device> devices = impl_->devices();
  if (type == info::device_type::automatic) {
    devices = {*std::ranges::max_element(devices, {}, default_selector_v)};
  } else if (type != info::device_type::all) {
    std::erase_if(devices, [&](const device& dev) {
      return dev.get_info<info::device::device_type>() != type;
    });
  }
  return devices;
}

bool platform::has(aspect wanted) const {
  return std::ranges::all_of(impl_->devices(), [&](const device& dev) { return dev.has(wanted); });
}

bool platform::has_extension(const std::string& extension) const {
  return std::ranges::all_of(impl_->devices(),
                             [&](const device& dev) { return dev.has_extension(extension); });
}

context platform::khr_get_default_context() const { return impl_->default_context(); }

std::vector<platform> platform::get_platforms() { return detail::all_platforms(); }

namespace info::platform {
namespace {

std::string text(const sycl::platform& plt, pi_platform_info name) {
  return impl_of(plt)->api().text(impl_of(plt)->native(), name);
}

} // namespace

std::string name::query(const sycl::platform& plt) { return text(plt, PI_PLATFORM_INFO_NAME); }
std::string vendor::query(const sycl::platform& plt) { return text(plt, PI_PLATFORM_INFO_VENDOR); }
std::string version::query(const sycl::platform& plt) {
  return text(plt, PI_PLATFORM_INFO_VERSION);
}
std::string profile::query(const sycl::platform& /*plt*/) { return "FULL_PROFILE"; }
std::vector<std::string> extensions::query(const sycl::platform& plt) {
  return impl_of(plt)->api().extensions(impl_of(plt)->native());
}

} // namespace info::platform
} // namespace sycl
