// The OpenCL runtime that compiles and runs the kernels.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_ext.h>

#include <memory>

namespace ze_test {

struct opencl_runtime {
  cl_device_id device = nullptr;
  cl_context context = nullptr;
  cl_int (*set_pointer_argument)(cl_kernel, cl_uint, const void*) = nullptr;
};

/// The first CPU device whose kernels take any pointer of the process. Its context is null if
/// there is none.
const opencl_runtime& opencl();

/// A failure of OpenCL is reported as a breach, since it voids the test.
void check_opencl(cl_int status, const char* function);

struct opencl_release {
  void operator()(cl_program program) const { clReleaseProgram(program); }
  void operator()(cl_kernel kernel) const { clReleaseKernel(kernel); }
};

template <class Handle>
using opencl_owner = std::unique_ptr<std::remove_pointer_t<Handle>, opencl_release>;

/// The calling thread's queue, which lasts as long as the process.
cl_command_queue thread_queue();

} // namespace ze_test
