// A layer of the ICD loader that takes away what OPENCL_LACKS names, so that a driver stands for a
// poorer one.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace {

const cl_icd_dispatch* below;

bool lacks(const char* what) {
  const char* const list = std::getenv("OPENCL_LACKS");
  return list && std::strstr(list, what);
}

cl_int get_device_info(cl_device_id device, cl_device_info name, size_t size, void* value,
                       size_t* size_ret) {
  if ((name == CL_DEVICE_IL_VERSION && lacks("spirv")) ||
      (name == CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL && lacks("usm")) ||
      (name == CL_DEVICE_DOUBLE_FP_CONFIG && lacks("fp64")))
    return CL_INVALID_VALUE;
  const cl_int result = below->clGetDeviceInfo(device, name, size, value, size_ret);
  if (name == CL_DEVICE_SVM_CAPABILITIES && value && lacks("fine-grain"))
    *static_cast<cl_device_svm_capabilities*>(value) &= CL_DEVICE_SVM_COARSE_GRAIN_BUFFER;
  if (name == CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL && value && lacks("host-atomics"))
    *static_cast<cl_bitfield*>(value) &= CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL;
  if (name == CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES && value && lacks("seq-cst"))
    *static_cast<cl_bitfield*>(value) &= ~CL_DEVICE_ATOMIC_ORDER_SEQ_CST;
  return result;
}

} // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
[[gnu::visibility("default")]] cl_int clGetLayerInfo(cl_layer_info name, size_t /*size*/,
                                                     void* value, size_t* size_ret) {
  if (name != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
  if (value) *static_cast<cl_layer_api_version*>(value) = CL_LAYER_API_VERSION_100;
  if (size_ret) *size_ret = sizeof(cl_layer_api_version);
  return CL_SUCCESS;
}

[[gnu::visibility("default")]] cl_int clInitLayer(cl_uint count, const cl_icd_dispatch* target,
                                                  cl_uint* own_count, const cl_icd_dispatch** own) {
  static cl_icd_dispatch table{};
  below = target;
  table.clGetDeviceInfo = get_device_info;
  *own_count = std::min<cl_uint>(count, sizeof table / sizeof(void*));
  *own = &table;
  return CL_SUCCESS;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
