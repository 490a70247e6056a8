#include "common/entry_points.hpp"
#include "common/info.hpp"
#include "opencl/device.hpp"

using namespace pi::opencl;

namespace {

/// Empty if the device runs the JIT's kernels.
std::string obstacle_of(const pi_device_t& device) {
  const std::string formats = device.text(CL_DEVICE_IL_VERSION);
  if (formats.find("SPIR-V") == std::string::npos) return "its driver takes no SPIR-V";
  if (formats.find("SPIR-V_1.2") == std::string::npos) return "its driver takes no SPIR-V 1.2";
  if (device.get<cl_uint>(CL_DEVICE_ADDRESS_BITS) != 64) return "its addresses are not of 64 bits";
  if (!device.has_usm && device.svm == 0) return "it has neither USM nor SVM";
  if (!device.offers<cl_bool>(CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, CL_TRUE))
    return "it has no generic address space";
  if (device.get<std::size_t>(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE) == 0)
    return "it has no global variables";
  if (!device.has_atomics(CL_DEVICE_ATOMIC_ORDER_ACQ_REL | CL_DEVICE_ATOMIC_ORDER_SEQ_CST |
                          CL_DEVICE_ATOMIC_SCOPE_DEVICE))
    return "its atomics lack an order, or the scope of the device";
  if (device.text(CL_DEVICE_PROFILE) != "FULL_PROFILE") return "it has only the embedded profile";
  return {};
}

std::string architecture_of(const pi_device_t& device) {
  // Of cl_ext_float_atomics, which Debian 12's headers lack.
  constexpr cl_device_info single_atomic_capabilities = 0x4231;
  constexpr cl_bitfield both_adds = 1U << 1 | 1U << 17;
  // Intel's CPU runtime does so without saying it.
  const bool keeps_half_denormals =
      device.type == PI_DEVICE_TYPE_CPU ||
      (device.get<cl_device_fp_config>(CL_DEVICE_HALF_FP_CONFIG) & CL_FP_DENORM);
  const pi::spirv_architecture words{
      .max_work_group_size = device.max_work_group_size,
      .sub_group_size = static_cast<std::uint32_t>(device.sub_group_sizes.front()),
      .is_cpu = device.type == PI_DEVICE_TYPE_CPU,
      .has_fp16 = device.has("cl_khr_fp16") && keeps_half_denormals,
      .has_float_atomics =
          device.has("cl_ext_float_atomics") &&
          (device.get<cl_bitfield>(single_atomic_capabilities) & both_adds) == both_adds,
      .is_exact = device.cuts_groups_short,
      .has_system_scope = device.has_atomics(CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES)};
  // The cache holds what the driver compiled, for this very processor.
  std::string driver = "opencl:" + device.text(CL_DEVICE_NAME) + ':' +
                       device.text(CL_DRIVER_VERSION) + ':' +
                       std::to_string(device.get<cl_uint>(CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR));
  std::ranges::replace(driver, ' ', '_');
  return words.text() + ' ' + driver;
}

std::string pci_address_of(const pi_device_t& device) {
  const auto place = device.get<cl_device_pci_bus_info_khr>(CL_DEVICE_PCI_BUS_INFO_KHR);
  return pi::pci_address(place.pci_domain, place.pci_bus, place.pci_device, place.pci_function);
}

} // namespace

void pi::entry::piDeviceGetInfo(pi_device device, pi_device_info name, size_t size, void* value,
                                size_t* size_ret) {
  const info_result answer{size, value, size_ret};
  const grid_limits& limits = device->limits;
  switch (name) {
    // clang-format off
  case PI_DEVICE_INFO_TYPE: return answer(device->type);
  case PI_DEVICE_INFO_NAME: return answer(device->text(CL_DEVICE_NAME));
  case PI_DEVICE_INFO_VENDOR: return answer(device->text(CL_DEVICE_VENDOR));
  case PI_DEVICE_INFO_VERSION: return answer(device->text(CL_DEVICE_VERSION));
  case PI_DEVICE_INFO_DRIVER_VERSION: return answer(device->text(CL_DRIVER_VERSION));
  case PI_DEVICE_INFO_VENDOR_ID: return answer(device->get<cl_uint>(CL_DEVICE_VENDOR_ID));
  case PI_DEVICE_INFO_ARCHITECTURE: return answer(architecture_of(*device));
  case PI_DEVICE_INFO_FEATURES: return answer(device->features);
  case PI_DEVICE_INFO_COMPUTE_UNITS: return answer(limits.compute_units);
  case PI_DEVICE_INFO_CLOCK_MHZ: return answer(device->get<cl_uint>(CL_DEVICE_MAX_CLOCK_FREQUENCY));
  case PI_DEVICE_INFO_MAX_WORK_GROUP_SIZE: return answer(device->max_work_group_size);
  case PI_DEVICE_INFO_SUB_GROUP_SIZES: return answer(std::span(device->sub_group_sizes));
  case PI_DEVICE_INFO_LOCAL_MEM_SIZE: return answer(limits.local_memory_size);
  case PI_DEVICE_INFO_MAX_PARAMETER_SIZE: return answer(PI_SPIRV_MAX_CLOSURE_SIZE);
  case PI_DEVICE_INFO_PARTITIONS: return answer(partitions_of(*device));
  case PI_DEVICE_INFO_PRINTF_BUFFER_SIZE: return answer(PI_GPU_PRINT_LOG_SIZE);
  case PI_DEVICE_INFO_EXTENSIONS: return answer(device->extensions);
  case PI_DEVICE_INFO_PCI_ADDRESS: return answer(pci_address_of(*device));
  case PI_DEVICE_INFO_WHY_NO_FORMAT: return answer(obstacle_of(*device));
    // clang-format on
  case PI_DEVICE_INFO_BINARY_FORMAT:
    return answer(obstacle_of(*device).empty() ? PI_BINARY_SPIRV : PI_BINARY_UNKNOWN);
  case PI_DEVICE_INFO_MAX_WORK_ITEM_SIZES:
    return answer({limits.max_block_size[0], limits.max_block_size[1], limits.max_block_size[2]});
  case PI_DEVICE_INFO_VECTOR_SIZE:
    return answer(sizeof(float) * device->get<cl_uint>(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT));
  case PI_DEVICE_INFO_GLOBAL_MEM_SIZE:
    return answer(device->get<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE));
  case PI_DEVICE_INFO_MAX_ALLOC_SIZE:
    return answer(device->get<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE));
  case PI_DEVICE_INFO_CACHE_SIZE:
    return answer(device->get<cl_ulong>(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE));
  case PI_DEVICE_INFO_CACHE_LINE_SIZE:
    return answer(device->get<cl_uint>(CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE));
  case PI_DEVICE_INFO_TIMER_RESOLUTION_NS:
    return answer(device->get<std::size_t>(CL_DEVICE_PROFILING_TIMER_RESOLUTION));
  default:
    info_result::unknown(name);
  }
}
