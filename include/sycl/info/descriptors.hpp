// Information descriptors. Each one's `query` is its answer, which the runtime defines.
#pragma once

#include <sycl/aspect.hpp>
#include <sycl/detail/export.hpp>
#include <sycl/info/enums.hpp>
#include <sycl/memory_model.hpp>
#include <sycl/range.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace sycl {
class context;
class device;
class event;
class kernel;
class kernel_id;
class platform;
class queue;
} // namespace sycl

#define PISYCL_DESCRIPTOR(object, name, type)                                                      \
  struct name {                                                                                    \
    using return_type = type;                                                                      \
    PISYCL_EXPORT static return_type query(const sycl::object&);                                   \
  }

namespace sycl::info::platform {
PISYCL_DESCRIPTOR(platform, profile, std::string);
PISYCL_DESCRIPTOR(platform, version, std::string);
PISYCL_DESCRIPTOR(platform, name, std::string);
PISYCL_DESCRIPTOR(platform, vendor, std::string);
PISYCL_DESCRIPTOR(platform, extensions, std::vector<std::string>);
} // namespace sycl::info::platform

namespace sycl::info::context {
PISYCL_DESCRIPTOR(context, platform, sycl::platform);
PISYCL_DESCRIPTOR(context, devices, std::vector<sycl::device>);
PISYCL_DESCRIPTOR(context, atomic_memory_order_capabilities, std::vector<memory_order>);
PISYCL_DESCRIPTOR(context, atomic_fence_order_capabilities, std::vector<memory_order>);
PISYCL_DESCRIPTOR(context, atomic_memory_scope_capabilities, std::vector<memory_scope>);
PISYCL_DESCRIPTOR(context, atomic_fence_scope_capabilities, std::vector<memory_scope>);
} // namespace sycl::info::context

namespace sycl::info::device {
PISYCL_DESCRIPTOR(device, device_type, info::device_type);
PISYCL_DESCRIPTOR(device, vendor_id, std::uint32_t);
PISYCL_DESCRIPTOR(device, max_compute_units, std::uint32_t);
PISYCL_DESCRIPTOR(device, max_work_item_dimensions, std::uint32_t);
PISYCL_DESCRIPTOR(device, max_work_group_size, std::size_t);
PISYCL_DESCRIPTOR(device, max_num_sub_groups, std::uint32_t);
PISYCL_DESCRIPTOR(device, sub_group_sizes, std::vector<std::size_t>);
PISYCL_DESCRIPTOR(device, preferred_vector_width_char, std::uint32_t);
PISYCL_DESCRIPTOR(device, preferred_vector_width_short, std::uint32_t);
PISYCL_DESCRIPTOR(device, preferred_vector_width_int, std::uint32_t);
PISYCL_DESCRIPTOR(device, preferred_vector_width_long, std::uint32_t);
PISYCL_DESCRIPTOR(device, preferred_vector_width_long_long, std::uint32_t);
PISYCL_DESCRIPTOR(device, preferred_vector_width_float, std::uint32_t);
PISYCL_DESCRIPTOR(device, preferred_vector_width_double, std::uint32_t);
PISYCL_DESCRIPTOR(device, preferred_vector_width_half, std::uint32_t);
PISYCL_DESCRIPTOR(device, native_vector_width_char, std::uint32_t);
PISYCL_DESCRIPTOR(device, native_vector_width_short, std::uint32_t);
PISYCL_DESCRIPTOR(device, native_vector_width_int, std::uint32_t);
PISYCL_DESCRIPTOR(device, native_vector_width_long, std::uint32_t);
PISYCL_DESCRIPTOR(device, native_vector_width_long_long, std::uint32_t);
PISYCL_DESCRIPTOR(device, native_vector_width_float, std::uint32_t);
PISYCL_DESCRIPTOR(device, native_vector_width_double, std::uint32_t);
PISYCL_DESCRIPTOR(device, native_vector_width_half, std::uint32_t);
PISYCL_DESCRIPTOR(device, max_clock_frequency, std::uint32_t);
PISYCL_DESCRIPTOR(device, address_bits, std::uint32_t);
PISYCL_DESCRIPTOR(device, max_mem_alloc_size, std::uint64_t);
PISYCL_DESCRIPTOR(device, image_support, bool);
PISYCL_DESCRIPTOR(device, max_read_image_args, std::uint32_t);
PISYCL_DESCRIPTOR(device, max_write_image_args, std::uint32_t);
PISYCL_DESCRIPTOR(device, image2d_max_width, std::size_t);
PISYCL_DESCRIPTOR(device, image2d_max_height, std::size_t);
PISYCL_DESCRIPTOR(device, image3d_max_width, std::size_t);
PISYCL_DESCRIPTOR(device, image3d_max_height, std::size_t);
PISYCL_DESCRIPTOR(device, image3d_max_depth, std::size_t);
PISYCL_DESCRIPTOR(device, image_max_buffer_size, std::size_t);
PISYCL_DESCRIPTOR(device, max_samplers, std::uint32_t);
PISYCL_DESCRIPTOR(device, max_parameter_size, std::size_t);
PISYCL_DESCRIPTOR(device, mem_base_addr_align, std::uint32_t);
PISYCL_DESCRIPTOR(device, half_fp_config, std::vector<info::fp_config>);
PISYCL_DESCRIPTOR(device, single_fp_config, std::vector<info::fp_config>);
PISYCL_DESCRIPTOR(device, double_fp_config, std::vector<info::fp_config>);
PISYCL_DESCRIPTOR(device, global_mem_cache_type, info::global_mem_cache_type);
PISYCL_DESCRIPTOR(device, global_mem_cache_line_size, std::uint32_t);
PISYCL_DESCRIPTOR(device, global_mem_cache_size, std::uint64_t);
PISYCL_DESCRIPTOR(device, global_mem_size, std::uint64_t);
PISYCL_DESCRIPTOR(device, max_constant_buffer_size, std::uint64_t);
PISYCL_DESCRIPTOR(device, max_constant_args, std::uint32_t);
PISYCL_DESCRIPTOR(device, local_mem_type, info::local_mem_type);
PISYCL_DESCRIPTOR(device, local_mem_size, std::uint64_t);
PISYCL_DESCRIPTOR(device, error_correction_support, bool);
PISYCL_DESCRIPTOR(device, host_unified_memory, bool);
PISYCL_DESCRIPTOR(device, atomic_memory_order_capabilities, std::vector<memory_order>);
PISYCL_DESCRIPTOR(device, atomic_fence_order_capabilities, std::vector<memory_order>);
PISYCL_DESCRIPTOR(device, atomic_memory_scope_capabilities, std::vector<memory_scope>);
PISYCL_DESCRIPTOR(device, atomic_fence_scope_capabilities, std::vector<memory_scope>);
PISYCL_DESCRIPTOR(device, profiling_timer_resolution, std::size_t);
PISYCL_DESCRIPTOR(device, is_endian_little, bool);
PISYCL_DESCRIPTOR(device, is_available, bool);
PISYCL_DESCRIPTOR(device, is_compiler_available, bool);
PISYCL_DESCRIPTOR(device, is_linker_available, bool);
PISYCL_DESCRIPTOR(device, execution_capabilities, std::vector<info::execution_capability>);
PISYCL_DESCRIPTOR(device, queue_profiling, bool);
PISYCL_DESCRIPTOR(device, built_in_kernel_ids, std::vector<kernel_id>);
PISYCL_DESCRIPTOR(device, built_in_kernels, std::vector<std::string>);
PISYCL_DESCRIPTOR(device, platform, sycl::platform);
PISYCL_DESCRIPTOR(device, name, std::string);
PISYCL_DESCRIPTOR(device, vendor, std::string);
PISYCL_DESCRIPTOR(device, driver_version, std::string);
PISYCL_DESCRIPTOR(device, profile, std::string);
PISYCL_DESCRIPTOR(device, version, std::string);
PISYCL_DESCRIPTOR(device, backend_version, std::string);
PISYCL_DESCRIPTOR(device, aspects, std::vector<aspect>);
PISYCL_DESCRIPTOR(device, extensions, std::vector<std::string>);
PISYCL_DESCRIPTOR(device, printf_buffer_size, std::size_t);
PISYCL_DESCRIPTOR(device, preferred_interop_user_sync, bool);
PISYCL_DESCRIPTOR(device, parent_device, sycl::device);
PISYCL_DESCRIPTOR(device, partition_max_sub_devices, std::uint32_t);
PISYCL_DESCRIPTOR(device, partition_properties, std::vector<info::partition_property>);
PISYCL_DESCRIPTOR(device, partition_affinity_domains, std::vector<info::partition_affinity_domain>);
PISYCL_DESCRIPTOR(device, partition_type_property, info::partition_property);
PISYCL_DESCRIPTOR(device, partition_type_affinity_domain, info::partition_affinity_domain);

template <int Dimensions = 3>
struct max_work_item_sizes {
  using return_type = range<Dimensions>;
  PISYCL_EXPORT static return_type query(const sycl::device&);
};
} // namespace sycl::info::device

namespace sycl::info::queue {
PISYCL_DESCRIPTOR(queue, context, sycl::context);
PISYCL_DESCRIPTOR(queue, device, sycl::device);
} // namespace sycl::info::queue

namespace sycl::info::event {
PISYCL_DESCRIPTOR(event, command_execution_status, event_command_status);
} // namespace sycl::info::event

namespace sycl::info::event_profiling {
PISYCL_DESCRIPTOR(event, command_submit, std::uint64_t);
PISYCL_DESCRIPTOR(event, command_start, std::uint64_t);
PISYCL_DESCRIPTOR(event, command_end, std::uint64_t);
} // namespace sycl::info::event_profiling

namespace sycl::info::kernel {
PISYCL_DESCRIPTOR(kernel, num_args, std::uint32_t);
PISYCL_DESCRIPTOR(kernel, attributes, std::string);
} // namespace sycl::info::kernel

namespace sycl::ext::intel::info::device {
PISYCL_DESCRIPTOR(device, pci_address, std::string);
PISYCL_DESCRIPTOR(device, free_memory, std::uint64_t);
} // namespace sycl::ext::intel::info::device

#undef PISYCL_DESCRIPTOR
#define PISYCL_DESCRIPTOR(name, type)                                                              \
  struct name {                                                                                    \
    using return_type = type;                                                                      \
    PISYCL_EXPORT static return_type query(const sycl::kernel&, const sycl::device&);              \
  }

namespace sycl::info::kernel_device_specific {
PISYCL_DESCRIPTOR(global_work_size, range<3>);
PISYCL_DESCRIPTOR(work_group_size, std::size_t);
PISYCL_DESCRIPTOR(compile_work_group_size, range<3>);
PISYCL_DESCRIPTOR(preferred_work_group_size_multiple, std::size_t);
PISYCL_DESCRIPTOR(private_mem_size, std::size_t);
PISYCL_DESCRIPTOR(max_num_sub_groups, std::uint32_t);
PISYCL_DESCRIPTOR(compile_num_sub_groups, std::uint32_t);
PISYCL_DESCRIPTOR(max_sub_group_size, std::uint32_t);
PISYCL_DESCRIPTOR(compile_sub_group_size, std::uint32_t);
} // namespace sycl::info::kernel_device_specific

#undef PISYCL_DESCRIPTOR

/// The information queries of a class.
#define PISYCL_INFO_INTERFACE                                                                      \
  template <class Param>                                                                           \
  typename Param::return_type get_info() const {                                                   \
    return Param::query(*this);                                                                    \
  }                                                                                                \
  template <class Param>                                                                           \
  typename Param::return_type get_backend_info() const {                                           \
    return Param::query_backend(*this);                                                            \
  }
