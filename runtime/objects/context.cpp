#include "objects/context_impl.hpp"
#include "support/error.hpp"

#include <algorithm>

namespace sycl {
namespace detail {
namespace {

std::vector<device> distinct(const std::vector<device>& members) {
  if (members.empty()) throw_error(errc::invalid, "a context needs at least one device");
  std::vector<device> devices;
  for (const device& member : members) {
    if (member.get_platform() != members.front().get_platform()) {
      throw_error(errc::invalid, "the devices of a context must be of one platform, but ",
                  impl_of(members.front())->label(), " and ", impl_of(member)->label(), " are not");
    }
    if (std::ranges::find(devices, member) == devices.end()) devices.push_back(member);
  }
  return devices;
}

} // namespace

context_impl::context_impl(const std::vector<device>& members, async_handler handler,
                           property_list props, context_handle adopted)
    : devices(distinct(members)), on_error(std::move(handler)), properties(std::move(props)),
      handle_(std::move(adopted)) {
  std::vector<pi_device> natives;
  natives.reserve(devices.size());
  for (const device& member : devices) natives.push_back(impl_of(member)->native());
  // The program may destroy a context of its own while a kernel is being tuned for it.
  const auto wanted = handle_ ? settings::optimizations() : settings::optimize();
  if (!handle_)
    api().piContextCreate(static_cast<std::uint32_t>(natives.size()), natives.data(),
                          handle_.out(api()));
  for (const device& member : devices) {
    const tuning_policy policy(wanted, member.is_gpu(), impl_of(member)->survives_fork(),
                               api().offers("piextEnqueueKernelSequence"),
                               impl_of(member)->max_parameter_size);
    kernels_.push_back(
        std::make_unique<kernel_cache>(api(), native(), impl_of(member)->native(), policy));
    // A driver may register an exit handler as it starts on a device, and ours must precede it.
    if (!impl_of(member)->had_context.exchange(true) && !member.is_cpu()) renew_exit_hook();
  }
}

context_impl::~context_impl() {
  for (; !deleters_.empty(); deleters_.pop_back()) deleters_.back()();
}

void context_impl::add_deleter(std::function<void()> deleter) {
  if (!deleter) throw_error(errc::invalid, "the context's deleter is an empty function");
  const std::lock_guard lock(mutex_);
  deleters_.push_back(std::move(deleter));
}

std::size_t context_impl::index_of(const device_impl& member) const {
  for (const device_impl* whole = &member; whole != nullptr; whole = whole->parent)
    for (std::size_t i = 0; i < devices.size(); ++i)
      if (impl_of(devices[i]).get() == whole) return i;
  throw_error(errc::invalid, member.label(), " is not a device of the context");
}

} // namespace detail

context::context(const property_list& props) : context(device(), props) {}
context::context(async_handler on_error, const property_list& props)
    : context(device(), std::move(on_error), props) {}
context::context(const device& dev, const property_list& props)
    : context(dev, async_handler(), props) {}
context::context(const device& dev, async_handler on_error, const property_list& props)
    : context(std::vector{dev}, std::move(on_error), props) {}
context::context(const platform& plt, const property_list& props)
    : context(plt, async_handler(), props) {}
context::context(const platform& plt, async_handler on_error, const property_list& props)
    : context(plt.get_devices(), std::move(on_error), props) {}
context::context(const std::vector<device>& devices, const property_list& props)
    : context(devices, async_handler(), props) {}
context::context(const std::vector<device>& devices, async_handler on_error,
                 const property_list& props)
    : handle(new detail::context_impl(devices, std::move(on_error), props)) {}

backend context::get_backend() const noexcept { return impl_->platform().get_backend(); }
platform context::get_platform() const { return impl_->devices.front().get_platform(); }
std::vector<device> context::get_devices() const { return impl_->devices; }
void context::ext_pisycl_add_deleter(std::function<void()> deleter) const {
  impl_->add_deleter(std::move(deleter));
}
const property_list& context::properties() const noexcept { return impl_->properties; }

} // namespace sycl
