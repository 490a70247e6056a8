#include "kernel.hpp"

#include <cstring>
#include <numeric>

namespace ze_test {
namespace {

ze_result_t create(ze_module_handle_t handle, const ze_kernel_desc_t* desc,
                   ze_kernel_handle_t* out) {
  auto& source = get<device_module>(handle);
  require_at_most(typed(desc, ZE_STRUCTURE_TYPE_KERNEL_DESC).flags, 3);
  require_pointer(desc->pKernelName);
  require(source.is_linked(), "the module has imports and is not linked",
          ZE_RESULT_ERROR_INVALID_MODULE_UNLINKED);
  const auto& kernels = source.summary.kernels;
  const auto found = std::ranges::find(kernels, desc->pKernelName, &kernel_signature::name);
  if (found == kernels.end()) return ZE_RESULT_ERROR_INVALID_KERNEL_NAME;
  const auto made = std::make_shared<kernel>();
  made->signature = &*found;
  made->arguments.resize(found->arguments.size());
  cl_int status = CL_SUCCESS;
  made->native.reset(clCreateKernel(source.built.get(), desc->pKernelName, &status));
  check_opencl(status, "clCreateKernel");
  check_opencl(clGetKernelWorkGroupInfo(made->native.get(), opencl().device,
                                        CL_KERNEL_LOCAL_MEM_SIZE, sizeof(cl_ulong),
                                        &made->static_local_memory, nullptr),
               "clGetKernelWorkGroupInfo");
  publish(out, made, &source);
  return ZE_RESULT_SUCCESS;
}

void set_argument(ze_kernel_handle_t handle, uint32_t index, size_t size, const void* value) {
  constexpr auto wrong_size = ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_SIZE;
  auto& self = get<kernel>(handle);
  require(index < self.arguments.size(), "the kernel has no argument of that index",
          ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_INDEX);
  argument next{self.signature->arguments[index], size};
  auto& slot = self.arguments[index];
  switch (next.kind) {
  case argument_kind::local:
    require(!value, "an argument in local memory takes a size and no value");
    break;
  case argument_kind::pointer:
    require(size == sizeof(void*), "the size is not the argument's", wrong_size);
    if (value) std::memcpy(&next.pointer, value, size);
    break;
  case argument_kind::value:
    require_pointer(value);
    next.value.assign(static_cast<const char*>(value), size);
    if (!slot || slot->size != size) {
      const std::lock_guard lock(self.native_lock);
      require(clSetKernelArg(self.native.get(), index, size, value) == CL_SUCCESS,
              "the size is not the argument's", wrong_size);
    }
  }
  slot = std::move(next);
}

void set_group_size(ze_kernel_handle_t handle, uint32_t x, uint32_t y, uint32_t z) {
  constexpr auto invalid = ZE_RESULT_ERROR_INVALID_GROUP_SIZE_DIMENSION;
  auto& self = get<kernel>(handle);
  const std::array size{x, y, z};
  const double total = double(x) * y * z;
  require(total != 0, "the group size is zero", invalid);
  require(total <= device::max_group_size, "the group size is over the device's limit", invalid);
  const auto& needed = self.signature->group_size;
  require(needed[0] == 0 || needed == size, "the kernel requires another group size", invalid);
  self.group_size = size;
}

void suggest_group_size(ze_kernel_handle_t handle, uint32_t global_x, uint32_t global_y,
                        uint32_t global_z, uint32_t* x, uint32_t* y, uint32_t* z) {
  auto size = get<kernel>(handle).signature->group_size;
  require(global_x != 0 && global_y != 0 && global_z != 0, "the global size is zero",
          ZE_RESULT_ERROR_INVALID_GLOBAL_WIDTH_DIMENSION);
  if (size[0] == 0) {
    size[0] = std::gcd(global_x, 256u);
    size[1] = std::gcd(global_y, 256 / size[0]);
    size[2] = std::gcd(global_z, 256 / size[0] / size[1]);
  }
  required(x) = size[0];
  required(y) = size[1];
  required(z) = size[2];
}

void set_indirect_access(ze_kernel_handle_t handle, ze_kernel_indirect_access_flags_t flags) {
  require_at_most(flags, 7);
  get<kernel>(handle).indirect_access = flags;
}

void get_indirect_access(ze_kernel_handle_t handle, ze_kernel_indirect_access_flags_t* flags) {
  required(flags) = get<kernel>(handle).indirect_access;
}

void get_properties(ze_kernel_handle_t handle, ze_kernel_properties_t* properties) {
  const auto& self = get<kernel>(handle);
  auto& out = cleared(properties, ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES);
  const size_t group = device::max_group_size;
  size_t sub_group = 0;
  check_opencl(clGetKernelSubGroupInfo(self.native.get(), opencl().device,
                                       CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, sizeof group,
                                       &group, sizeof sub_group, &sub_group, nullptr),
               "clGetKernelSubGroupInfo");
  out.numKernelArgs = self.arguments.size();
  out.requiredGroupSizeX = self.signature->group_size[0];
  out.requiredGroupSizeY = self.signature->group_size[1];
  out.requiredGroupSizeZ = self.signature->group_size[2];
  out.requiredSubgroupSize = self.signature->sub_group_size;
  out.maxSubgroupSize = std::max<size_t>(sub_group, 1);
  out.maxNumSubgroups = group / out.maxSubgroupSize;
  out.localMemSize = self.static_local_memory;
  if (auto* preferred = chained<ze_kernel_preferred_group_size_properties_t>(
          out.pNext, ZE_STRUCTURE_TYPE_KERNEL_PREFERRED_GROUP_SIZE_PROPERTIES))
    preferred->preferredMultiple = out.maxSubgroupSize;
}

void get_name(ze_kernel_handle_t handle, size_t* size, char* out) {
  copy_text_out(get<kernel>(handle).signature->name, size, out);
}

} // namespace

ZE_TABLE(ze, Kernel, ze_kernel_dditable_t) {
  ZE_SHARED(zeKernel, Create, create);
  ZE_EXCLUSIVE(zeKernel, Destroy, (destroy_handle<kernel, ze_kernel_handle_t>));
  ZE_EXCLUSIVE(zeKernel, SetArgumentValue, set_argument);
  ZE_EXCLUSIVE(zeKernel, SetGroupSize, set_group_size);
  ZE_SHARED(zeKernel, SuggestGroupSize, suggest_group_size);
  ZE_EXCLUSIVE(zeKernel, SetIndirectAccess, set_indirect_access);
  ZE_SHARED(zeKernel, GetIndirectAccess, get_indirect_access);
  ZE_SHARED(zeKernel, GetProperties, get_properties);
  ZE_SHARED(zeKernel, GetName, get_name);
}

} // namespace ze_test
