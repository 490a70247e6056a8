#include "common/entry_points.hpp"
#include "common/info.hpp"
#include "gpu/device.hpp"

void pi::entry::piDeviceGetInfo(pi_device device, pi_device_info name, size_t size, void* value,
                                size_t* size_ret) {
  const info_result answer{size, value, size_ret};
  const auto& known = device->properties;
  switch (name) {
  case PI_DEVICE_INFO_TYPE:
    return answer(PI_DEVICE_TYPE_GPU);
  case PI_DEVICE_INFO_NAME:
    return answer(known.name);
  case PI_DEVICE_INFO_VENDOR:
    return answer(device->platform.vendor);
  case PI_DEVICE_INFO_VERSION:
    return answer(known.version);
  case PI_DEVICE_INFO_DRIVER_VERSION:
    return answer(device->platform.version);
  case PI_DEVICE_INFO_VENDOR_ID:
    return answer(device->platform.vendor_id);
  case PI_DEVICE_INFO_BINARY_FORMAT:
    return answer(device->platform.binary_format);
  case PI_DEVICE_INFO_ARCHITECTURE:
    return answer(known.architecture);
  case PI_DEVICE_INFO_FEATURES:
    return answer(known.features | PI_FEATURE_FREE_MEMORY | PI_FEATURE_PCI_ADDRESS);
  case PI_DEVICE_INFO_COMPUTE_UNITS:
    return answer(known.compute_units);
  case PI_DEVICE_INFO_CLOCK_MHZ:
    return answer(gpu::driver::clock_mhz(known.ordinal));
  case PI_DEVICE_INFO_MAX_WORK_GROUP_SIZE:
    return answer(PI_GPU_MAX_WORK_GROUP_SIZE);
  case PI_DEVICE_INFO_MAX_WORK_ITEM_SIZES:
    return answer({known.max_block_size[0], known.max_block_size[1], known.max_block_size[2]});
  case PI_DEVICE_INFO_SUB_GROUP_SIZES:
    return answer(known.warp_size);
  case PI_DEVICE_INFO_VECTOR_SIZE:
    return answer(std::uint64_t{0});
  case PI_DEVICE_INFO_GLOBAL_MEM_SIZE:
  case PI_DEVICE_INFO_MAX_ALLOC_SIZE:
    return answer(known.memory_size);
  case PI_DEVICE_INFO_CACHE_SIZE:
    return answer(known.cache_size);
  case PI_DEVICE_INFO_CACHE_LINE_SIZE:
    return answer(known.cache_line_size);
  case PI_DEVICE_INFO_LOCAL_MEM_SIZE:
    return answer(known.local_memory_size);
  case PI_DEVICE_INFO_MAX_PARAMETER_SIZE:
    return answer(known.max_parameter_size - sizeof(pi_gpu_launch));
  case PI_DEVICE_INFO_TIMER_RESOLUTION_NS:
    return answer(known.timer_resolution_ns);
  case PI_DEVICE_INFO_FREE_MEMORY:
  case PI_DEVICE_INFO_PRINTF_BUFFER_SIZE: {
    device->shared.open();
    const auto current = device->shared.make_current();
    return answer(name == PI_DEVICE_INFO_FREE_MEMORY ? gpu::driver::free_memory()
                                                     : gpu::driver::printf_buffer_size());
  }
  case PI_DEVICE_INFO_PCI_ADDRESS:
    return answer(gpu::driver::pci_address(known.ordinal));
  default:
    info_result::unknown(name);
  }
}
