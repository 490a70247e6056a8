#include "objects/device_impl.hpp"
#include "support/error.hpp"

#include <sycl/device_selector.hpp>

#include <algorithm>

namespace sycl {
namespace detail {

device_impl::device_impl(platform_impl& owner, found_device found, device_impl* parent,
                         pi_partition made_by)
    : parent(parent), made_by(made_by), platform_(owner), found_(std::move(found)),
      features_(number(PI_DEVICE_INFO_FEATURES)) {
  sub_group_sizes = api().numbers(native(), PI_DEVICE_INFO_SUB_GROUP_SIZES);
  if (sub_group_sizes.empty()) sub_group_sizes = {1};
  limits = {.compute_units = number(PI_DEVICE_INFO_COMPUTE_UNITS),
            .max_work_group_size = number(PI_DEVICE_INFO_MAX_WORK_GROUP_SIZE),
            .sub_group_size = sub_group_sizes.front(),
            .local_memory_size = number(PI_DEVICE_INFO_LOCAL_MEM_SIZE),
            .is_cpu = found_.label.type == PI_DEVICE_TYPE_CPU};
  auto sizes = api().numbers(native(), PI_DEVICE_INFO_MAX_WORK_ITEM_SIZES);
  sizes.resize(max_work_item_sizes.size(), 1);
  std::ranges::copy(sizes, max_work_item_sizes.begin());
  max_parameter_size = number(PI_DEVICE_INFO_MAX_PARAMETER_SIZE);
  if (number(PI_DEVICE_INFO_BINARY_FORMAT) == PI_BINARY_UNKNOWN)
    why_no_kernels = api().text(native(), PI_DEVICE_INFO_WHY_NO_FORMAT);
}

std::uint64_t device_impl::aspects() const {
  std::uint64_t bits = aspects_.load(std::memory_order_relaxed);
  if (bits != 0) return bits;
  const device self(ref(const_cast<device_impl*>(this)));
  for (const aspect each : self.get_info<info::device::aspects>())
    bits |= std::uint64_t{1} << static_cast<int>(each);
  aspects_.store(bits, std::memory_order_relaxed);
  return bits;
}

std::string device_impl::label() const { return found_.label.text(); }

} // namespace detail

device::device() : device(default_selector_v) {}

backend device::get_backend() const noexcept { return impl_->platform().get_backend(); }

platform device::get_platform() const { return platform(detail::ref(&impl_->platform())); }

bool device::has(aspect wanted) const {
  const pi_device_type type = impl_->selector_label().type;
  switch (wanted) {
  case aspect::cpu:
    return type == PI_DEVICE_TYPE_CPU;
  case aspect::gpu:
    return type == PI_DEVICE_TYPE_GPU;
  case aspect::accelerator:
    return type == PI_DEVICE_TYPE_ACCELERATOR;
  case aspect::fp16:
    return impl_->has(PI_FEATURE_FP16);
  case aspect::fp64:
    return impl_->has(PI_FEATURE_FP64);
  case aspect::atomic64:
    return impl_->has(PI_FEATURE_ATOMIC64);
  case aspect::image:
    return impl_->has_images();
  case aspect::queue_profiling:
    return impl_->has(PI_FEATURE_PROFILING);
  case aspect::online_compiler:
  case aspect::online_linker:
    return impl_->why_no_kernels.empty();
  case aspect::usm_device_allocations:
  case aspect::ext_oneapi_graph:
  case aspect::ext_oneapi_limited_graph:
    return true;
  case aspect::usm_host_allocations:
    return impl_->has(PI_FEATURE_USM_HOST);
  case aspect::usm_atomic_host_allocations:
    return impl_->has(PI_FEATURE_USM_ATOMIC_HOST);
  case aspect::usm_shared_allocations:
    return impl_->has(PI_FEATURE_USM_SHARED);
  case aspect::usm_atomic_shared_allocations:
    return impl_->has(PI_FEATURE_USM_ATOMIC_SHARED);
  case aspect::usm_system_allocations:
    return impl_->has(PI_FEATURE_USM_SYSTEM);
  case aspect::ext_intel_pci_address:
    return impl_->has(PI_FEATURE_PCI_ADDRESS);
  case aspect::ext_intel_free_memory:
    return impl_->has(PI_FEATURE_FREE_MEMORY);
  default:
    return false;
  }
}

bool device::has_extension(const std::string& extension) const {
  const auto extensions = get_info<info::device::extensions>();
  return std::ranges::find(extensions, extension) != extensions.end();
}

std::vector<device> device::get_devices(info::device_type type) {
  std::vector<device> devices;
  for (const platform& plt : detail::all_platforms())
    for (const device& dev : plt.get_devices(type)) devices.push_back(dev);
  if (type == info::device_type::automatic && !devices.empty()) devices = {device()};
  return devices;
}

} // namespace sycl
