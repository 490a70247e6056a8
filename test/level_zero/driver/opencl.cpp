#include "opencl.hpp"

#include "call.hpp"

#include <vector>

namespace ze_test {
namespace {

opencl_runtime find_runtime() {
  cl_uint count = 0;
  if (clGetPlatformIDs(0, nullptr, &count) != CL_SUCCESS) return {};
  std::vector<cl_platform_id> platforms(count);
  clGetPlatformIDs(count, platforms.data(), nullptr);
  for (cl_platform_id platform : platforms) {
    opencl_runtime found;
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &found.device, nullptr) != CL_SUCCESS)
      continue;
    cl_bitfield system_memory = 0;
    clGetDeviceInfo(found.device, CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL,
                    sizeof system_memory, &system_memory, nullptr);
    found.set_pointer_argument = reinterpret_cast<decltype(found.set_pointer_argument)>(
        clGetExtensionFunctionAddressForPlatform(platform, "clSetKernelArgMemPointerINTEL"));
    if (system_memory == 0 || !found.set_pointer_argument) continue;
    found.context = clCreateContext(nullptr, 1, &found.device, nullptr, nullptr, nullptr);
    if (found.context) return found;
  }
  return {};
}

} // namespace

const opencl_runtime& opencl() {
  static const opencl_runtime runtime = find_runtime();
  return runtime;
}

void check_opencl(cl_int status, const char* function) {
  if (status != CL_SUCCESS)
    throw failure{ZE_RESULT_ERROR_UNKNOWN,
                  std::string(function) + " fails with " + std::to_string(status)};
}

cl_command_queue thread_queue() {
  thread_local cl_command_queue queue = nullptr;
  if (!queue) {
    cl_int status = CL_SUCCESS;
    queue = clCreateCommandQueueWithProperties(opencl().context, opencl().device, nullptr, &status);
    check_opencl(status, "clCreateCommandQueueWithProperties");
  }
  return queue;
}

} // namespace ze_test
