#include "common/entry_points.hpp"
#include "common/info.hpp"
#include "level_zero/program.hpp"

#include <bit>

using namespace pi::ze;

pi_kernel_t::pi_kernel_t(pi_program program, ze_module_handle_t module, ze_kernel_handle_t native,
                         std::shared_ptr<const void> owner)
    : program(program), module(module), native(native), owner(std::move(owner)) {
  check(api.zeKernelGetProperties(native, &properties), "query a kernel");
  // The driver does not see the pointers in a closure, nor those that a kernel loads.
  check(api.zeKernelSetIndirectAccess(native, ZE_KERNEL_INDIRECT_ACCESS_FLAG_HOST |
                                                  ZE_KERNEL_INDIRECT_ACCESS_FLAG_DEVICE |
                                                  ZE_KERNEL_INDIRECT_ACCESS_FLAG_SHARED),
        "give a kernel access to USM");
}

pi::kernel_limits pi_kernel_t::limits_on(const pi_device_t& device) const {
  const std::uint64_t own = std::uint64_t{properties.maxSubgroupSize} * properties.maxNumSubgroups;
  return {static_cast<std::uint32_t>(
              std::min<std::uint64_t>(own != 0 ? own : UINT64_MAX, device.max_work_group_size)),
          properties.localMemSize};
}

void pi::entry::piKernelCreate(pi_program program, const char* name, pi_kernel* kernel) {
  const std::string symbol = program->traits.symbol_of(name);
  const ze_module_handle_t module = program->module_with(symbol);
  const ze_kernel_desc_t desc{ZE_STRUCTURE_TYPE_KERNEL_DESC, nullptr, 0, symbol.c_str()};
  struct holder {
    std::shared_ptr<const void> module;
    owned<ze_kernel_handle_t> kernel;
  };
  const auto made =
      std::make_shared<holder>(program->owner, create("create a kernel", api.zeKernelDestroy,
                                                      api.zeKernelCreate, module, &desc));
  *kernel = new pi_kernel_t(program, module, made->kernel.get(), made);
}

void pi::entry::piextKernelCreateWithNativeHandle(pi_context context, uintptr_t handle,
                                                  pi_kernel* kernel) {
  if (handle == 0) throw error(PI_ERROR_INVALID_VALUE, "the native kernel is null");
  const auto unknown = ref<pi_program_t>::adopt(new pi_program_t(context, {}));
  *kernel = new pi_kernel_t(unknown.get(), nullptr, std::bit_cast<ze_kernel_handle_t>(handle), {});
}

PI_DEFINE_REFERENCE_COUNTING(Kernel, pi_kernel)

void pi::entry::piKernelGetGroupInfo(pi_kernel kernel, pi_kernel_group_info name, size_t size,
                                     void* value, size_t* size_ret) {
  const info_result answer{size, value, size_ret};
  const pi_program_t& program = *kernel->program;
  const pi_device_t& device = *(program.device ? program.device : program.context->devices.front());
  const auto& known = kernel->properties;
  switch (name) {
  case PI_KERNEL_MAX_WORK_GROUP_SIZE:
    return answer(kernel->limits_on(device).max_block_size);
  case PI_KERNEL_SUB_GROUP_SIZE:
    if (known.requiredSubgroupSize != 0) return answer(known.requiredSubgroupSize);
    return answer(program.traits.is_from_jit ? device.limits.warp_size
                                             : std::max(1U, known.maxSubgroupSize));
  case PI_KERNEL_LOCAL_MEM_SIZE:
    return answer(known.localMemSize);
  case PI_KERNEL_PRIVATE_MEM_SIZE:
    return answer(known.privateMemSize);
  case PI_KERNEL_NUM_ARGS:
    return answer(known.numKernelArgs);
  default:
    info_result::unknown(name);
  }
}
