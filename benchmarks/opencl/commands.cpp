// The small commands as bare OpenCL calls, on Intel's runtime: what overhead is measured from.
#include "../cases/implementation.hpp"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_ext.h>

#include <stdexcept>

namespace bench {
namespace {

void check(cl_int result) {
  if (result != CL_SUCCESS) throw std::runtime_error("OpenCL error " + std::to_string(result));
}

struct session {
  session() {
    check(clGetPlatformIDs(1, &platform, nullptr));
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, nullptr));
    context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    queue = clCreateCommandQueueWithProperties(context, device, nullptr, nullptr);
    const char* source = "kernel void add(global int* counters) { ++counters[get_global_id(0)]; }";
    const cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
    check(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
    add = clCreateKernel(program, "add", nullptr);
  }

  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  cl_context context;
  cl_command_queue queue;
  cl_kernel add;
};

const session& cl() {
  static const session instance;
  return instance;
}

#define INTEL(name)                                                                                \
  [] {                                                                                             \
    static const auto found = reinterpret_cast<decltype(&::name)>(                                 \
        clGetExtensionFunctionAddressForPlatform(cl().platform, #name));                           \
    return found;                                                                                  \
  }()

void launch(std::size_t items, cl_event after = nullptr, cl_event* signal = nullptr) {
  check(clEnqueueNDRangeKernel(cl().queue, cl().add, 1, nullptr, &items, &items, after ? 1 : 0,
                               after ? &after : nullptr, signal));
}

void use(const int* counters) {
  check(INTEL(clSetKernelArgMemPointerINTEL)(cl().add, 0, counters));
}

} // namespace

std::string device::name() { return "bare OpenCL"; }
bool device::is_gpu() { return false; }
void* device::allocate(std::size_t bytes) {
  return INTEL(clDeviceMemAllocINTEL)(cl().context, cl().device, nullptr, bytes, 0, nullptr);
}
void device::free(void* memory) { check(INTEL(clMemFreeINTEL)(cl().context, memory)); }
void device::copy(void* to, const void* from, std::size_t bytes) {
  check(INTEL(clEnqueueMemcpyINTEL)(cl().queue, CL_TRUE, to, from, bytes, 0, nullptr, nullptr));
}
void device::set(void* memory, int byte, std::size_t bytes) {
  check(INTEL(clEnqueueMemFillINTEL)(cl().queue, memory, &byte, 1, bytes, 0, nullptr, nullptr));
}
void device::wait() { check(clFinish(cl().queue)); }

void commands::increment(int* counter) {
  use(counter);
  launch(1);
  device::wait();
}

void features::increment_by_bundle(int* counter) { commands::increment(counter); }

void commands::increment_in_host_task(int* host_counter) {
  const auto task = [](void* argument) { ++**static_cast<int**>(argument); };
  check(clEnqueueNativeKernel(cl().queue, task, static_cast<void*>(&host_counter),
                              sizeof host_counter, 0, nullptr, nullptr, 0, nullptr, nullptr));
  device::wait();
}

void commands::chain_in_order(int* counters, int length) {
  for (int link = 0; link < length; ++link) {
    use(counters);
    launch(chain_items);
  }
  device::wait();
}

void commands::chain_events(int* counters, int length) {
  cl_event last = nullptr;
  for (int link = 0; link < length; ++link) {
    use(counters);
    const cl_event before = last;
    launch(chain_items, before, &last);
    if (before) clReleaseEvent(before);
  }
  check(clWaitForEvents(1, &last));
  clReleaseEvent(last);
}

void commands::chain_buffers(int* host_counters, int length) {
  constexpr std::size_t bytes = chain_items * sizeof(int);
  const cl_mem buffer =
      clCreateBuffer(cl().context, CL_MEM_COPY_HOST_PTR, bytes, host_counters, nullptr);
  for (int link = 0; link < length; ++link) {
    check(clSetKernelArg(cl().add, 0, sizeof(cl_mem), static_cast<const void*>(&buffer)));
    launch(chain_items);
  }
  check(clEnqueueReadBuffer(cl().queue, buffer, CL_TRUE, 0, bytes, host_counters, 0, nullptr,
                            nullptr));
  clReleaseMemObject(buffer);
}

} // namespace bench
