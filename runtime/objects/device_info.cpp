// The answers to the queries about a device, and to those about a context that follow from them.
#include "objects/context_impl.hpp"
#include "support/error.hpp"

#include <sycl/accessor.hpp>
#include <sycl/kernel_id.hpp>

#include <algorithm>
#include <climits>

namespace sycl::info {
namespace {

using detail::device_impl;

std::string text(const device_impl& dev, pi_device_info name) {
  return dev.api().text(dev.native(), name);
}

std::size_t max_sub_groups(const device_impl& dev) {
  const std::size_t smallest = std::ranges::min(dev.sub_group_sizes);
  return (dev.limits.max_work_group_size + smallest - 1) / smallest;
}

/// 0 if the plugin does not tell.
std::size_t printf_limit(const device_impl& dev) {
  std::uint64_t size = 0;
  dev.api().table().piDeviceGetInfo(dev.native(), PI_DEVICE_INFO_PRINTF_BUFFER_SIZE, sizeof size,
                                    &size, nullptr);
  return size;
}

std::uint32_t vector_width(const device_impl& dev, std::size_t element_size) {
  return std::max<std::uint32_t>(1, dev.number(PI_DEVICE_INFO_VECTOR_SIZE) / element_size);
}

std::vector<fp_config> ieee_754_if(bool is_supported, bool has_denormals = true) {
  if (!is_supported) return {};
  std::vector all{fp_config::denorm,        fp_config::inf_nan,      fp_config::round_to_nearest,
                  fp_config::round_to_zero, fp_config::round_to_inf, fp_config::fma};
  if (!has_denormals) std::erase(all, fp_config::denorm);
  return all;
}

std::vector<aspect> aspects_of(const sycl::device& dev) {
  std::vector<aspect> aspects;
  for (int i = 0; i <= static_cast<int>(aspect::ext_oneapi_limited_graph); ++i)
    if (dev.has(aspect{i})) aspects.push_back(aspect{i});
  return aspects;
}

// Every JIT target lowers all of these.
std::vector<memory_order> all_orders() {
  return {memory_order::relaxed, memory_order::acquire, memory_order::release,
          memory_order::acq_rel, memory_order::seq_cst};
}
std::vector<memory_scope> all_scopes() {
  return {memory_scope::work_item, memory_scope::sub_group, memory_scope::work_group,
          memory_scope::device, memory_scope::system};
}

template <class T>
T refuse(const device_impl& dev, const char* why) {
  detail::throw_error(errc::invalid, dev.label(), why);
}

} // namespace

// The expression has the device as `self`, and what stands behind it as `dev`.
#define ANSWER(descriptor, ...)                                                                    \
  device::descriptor::return_type device::descriptor::query(const sycl::device& self) {            \
    [[maybe_unused]] const device_impl& dev = *impl_of(self);                                      \
    return __VA_ARGS__;                                                                            \
  }
#define ANSWER_WIDTHS(type, ...)                                                                   \
  ANSWER(preferred_vector_width_##type, __VA_ARGS__)                                               \
  ANSWER(native_vector_width_##type, __VA_ARGS__)

ANSWER(device_type, self.is_cpu()   ? info::device_type::cpu
                    : self.is_gpu() ? info::device_type::gpu
                                    : info::device_type::accelerator)
ANSWER(platform, self.get_platform())
ANSWER(name, text(dev, PI_DEVICE_INFO_NAME))
ANSWER(vendor, text(dev, PI_DEVICE_INFO_VENDOR))
ANSWER(vendor_id, dev.number(PI_DEVICE_INFO_VENDOR_ID))
ANSWER(version, text(dev, PI_DEVICE_INFO_VERSION))
ANSWER(backend_version, text(dev, PI_DEVICE_INFO_VERSION))
ANSWER(driver_version, text(dev, PI_DEVICE_INFO_DRIVER_VERSION))
ANSWER(profile, self.get_backend() == backend::opencl
                    ? "FULL_PROFILE"
                    : refuse<std::string>(dev, " has no profile, since it is not an OpenCL device"))
ANSWER(aspects, aspects_of(self))
ANSWER(extensions, dev.api().extensions(dev.native()))
ANSWER(is_available, true)
ANSWER(is_compiler_available, self.has(aspect::online_compiler))
ANSWER(is_linker_available, self.has(aspect::online_linker))
ANSWER(is_endian_little, true)
ANSWER(address_bits, sizeof(void*) * CHAR_BIT)
ANSWER(preferred_interop_user_sync,
       self.get_backend() == backend::opencl ||
           refuse<bool>(dev, " has no such preference, since it is not an OpenCL device"))
ANSWER(execution_capabilities, {execution_capability::exec_kernel})
ANSWER(built_in_kernels, {})
ANSWER(built_in_kernel_ids, {})
ANSWER(printf_buffer_size, printf_limit(dev))
ANSWER(queue_profiling, self.has(aspect::queue_profiling))
ANSWER(profiling_timer_resolution, dev.number(PI_DEVICE_INFO_TIMER_RESOLUTION_NS))

ANSWER(max_compute_units, dev.limits.compute_units)
ANSWER(max_clock_frequency, dev.number(PI_DEVICE_INFO_CLOCK_MHZ))
ANSWER(max_work_item_dimensions, 3)
ANSWER(max_work_group_size, dev.limits.max_work_group_size)
ANSWER(max_num_sub_groups, max_sub_groups(dev))
ANSWER(sub_group_sizes, dev.sub_group_sizes)
ANSWER(max_parameter_size, dev.max_parameter_size)

ANSWER_WIDTHS(char, vector_width(dev, sizeof(char)))
ANSWER_WIDTHS(short, vector_width(dev, sizeof(short)))
ANSWER_WIDTHS(int, vector_width(dev, sizeof(int)))
ANSWER_WIDTHS(long, vector_width(dev, sizeof(long)))
ANSWER_WIDTHS(long_long, vector_width(dev, sizeof(long long)))
ANSWER_WIDTHS(half, self.has(aspect::fp16) ? vector_width(dev, 2) : 0)
ANSWER_WIDTHS(float, vector_width(dev, sizeof(float)))
ANSWER_WIDTHS(double, self.has(aspect::fp64) ? vector_width(dev, sizeof(double)) : 0)
ANSWER(half_fp_config, ieee_754_if(self.has(aspect::fp16)))
ANSWER(single_fp_config, ieee_754_if(true, !dev.has(PI_FEATURE_NO_DENORMALS)))
ANSWER(double_fp_config, ieee_754_if(self.has(aspect::fp64)))

ANSWER(global_mem_size, dev.number(PI_DEVICE_INFO_GLOBAL_MEM_SIZE))
ANSWER(max_mem_alloc_size, dev.number(PI_DEVICE_INFO_MAX_ALLOC_SIZE))
ANSWER(mem_base_addr_align, detail::base_alignment* CHAR_BIT)
ANSWER(global_mem_cache_type, dev.number(PI_DEVICE_INFO_CACHE_SIZE) == 0
                                  ? info::global_mem_cache_type::none
                                  : info::global_mem_cache_type::read_write)
ANSWER(global_mem_cache_size, dev.number(PI_DEVICE_INFO_CACHE_SIZE))
ANSWER(global_mem_cache_line_size, dev.number(PI_DEVICE_INFO_CACHE_LINE_SIZE))
ANSWER(local_mem_type, dev.has(PI_FEATURE_DEDICATED_LOCAL_MEMORY) ? info::local_mem_type::local
                                                                  : info::local_mem_type::global)
ANSWER(local_mem_size, dev.limits.local_memory_size)
ANSWER(error_correction_support, dev.has(PI_FEATURE_ERROR_CORRECTION))
ANSWER(host_unified_memory, dev.has(PI_FEATURE_HOST_MEMORY))
// A constant accessor is an ordinary one to global memory.
ANSWER(max_constant_buffer_size, dev.number(PI_DEVICE_INFO_MAX_ALLOC_SIZE))
ANSWER(max_constant_args, dev.max_parameter_size / sizeof(accessor<int, 3>))
ANSWER(atomic_memory_order_capabilities, all_orders())
ANSWER(atomic_fence_order_capabilities, all_orders())
ANSWER(atomic_memory_scope_capabilities, all_scopes())
ANSWER(atomic_fence_scope_capabilities, all_scopes())

template <int Dimensions>
range<Dimensions> device::max_work_item_sizes<Dimensions>::query(const sycl::device& self) {
  range<Dimensions> sizes;
  for (int d = 0; d < Dimensions; ++d)
    sizes[d] = impl_of(self)->max_work_item_sizes[Dimensions - 1 - d];
  return sizes;
}
template struct device::max_work_item_sizes<1>;
template struct device::max_work_item_sizes<2>;
template struct device::max_work_item_sizes<3>;

#undef ANSWER
#define ANSWER(descriptor, ...)                                                                    \
  context::descriptor::return_type context::descriptor::query(                                     \
      [[maybe_unused]] const sycl::context& self) {                                                \
    return __VA_ARGS__;                                                                            \
  }

ANSWER(platform, self.get_platform())
ANSWER(devices, self.get_devices())
ANSWER(atomic_memory_order_capabilities, all_orders())
ANSWER(atomic_fence_order_capabilities, all_orders())
ANSWER(atomic_memory_scope_capabilities, all_scopes())
ANSWER(atomic_fence_scope_capabilities, all_scopes())

} // namespace sycl::info

namespace sycl::ext::intel::info::device {
namespace {

const detail::device_impl& with(const sycl::device& self, aspect needed, const char* what) {
  if (!self.has(needed))
    detail::throw_error(errc::feature_not_supported, impl_of(self)->label(), " does not tell its ",
                        what);
  return *impl_of(self);
}

} // namespace

std::string pci_address::query(const sycl::device& self) {
  return sycl::info::text(with(self, aspect::ext_intel_pci_address, "PCI address"),
                          PI_DEVICE_INFO_PCI_ADDRESS);
}

std::uint64_t free_memory::query(const sycl::device& self) {
  return with(self, aspect::ext_intel_free_memory, "free memory")
      .number(PI_DEVICE_INFO_FREE_MEMORY);
}

} // namespace sycl::ext::intel::info::device
