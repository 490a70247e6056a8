// What the specification adds for the OpenCL backend. It needs the Khronos headers.
#pragma once

#include <sycl/interop.hpp>
#include <sycl/opencl_types.hpp>

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#include <CL/cl.h>

namespace sycl::opencl {

template <class PlatformOrDevice>
bool has_extension(const PlatformOrDevice& object, const std::string& extension) {
  if (object.get_backend() != backend::opencl)
    detail::throw_error(errc::backend_mismatch, "only the opencl backend has OpenCL extensions");
  return object.has_extension(extension);
}

/// `error` must be what was thrown, and not a copy of it.
inline ::cl_int get_error_code(const exception& error) { return detail::opencl_error_of(error); }

// A program that calls these links to the OpenCL library.
#define PISYCL_REFERENCE_COUNT(type, query, name)                                                  \
  inline ::cl_uint get_reference_count(type object) {                                              \
    ::cl_uint count = 0;                                                                           \
    if (query(object, name, sizeof count, &count, nullptr) != CL_SUCCESS)                          \
      detail::throw_error(errc::invalid, "the object is not a valid " #type);                      \
    return count;                                                                                  \
  }
PISYCL_REFERENCE_COUNT(cl_device_id, clGetDeviceInfo, CL_DEVICE_REFERENCE_COUNT)
PISYCL_REFERENCE_COUNT(cl_context, clGetContextInfo, CL_CONTEXT_REFERENCE_COUNT)
PISYCL_REFERENCE_COUNT(cl_command_queue, clGetCommandQueueInfo, CL_QUEUE_REFERENCE_COUNT)
PISYCL_REFERENCE_COUNT(cl_event, clGetEventInfo, CL_EVENT_REFERENCE_COUNT)
PISYCL_REFERENCE_COUNT(cl_program, clGetProgramInfo, CL_PROGRAM_REFERENCE_COUNT)
PISYCL_REFERENCE_COUNT(cl_kernel, clGetKernelInfo, CL_KERNEL_REFERENCE_COUNT)
PISYCL_REFERENCE_COUNT(cl_mem, clGetMemObjectInfo, CL_MEM_REFERENCE_COUNT)
PISYCL_REFERENCE_COUNT(cl_sampler, clGetSamplerInfo, CL_SAMPLER_REFERENCE_COUNT)
#undef PISYCL_REFERENCE_COUNT

template <bundle_state State>
kernel_bundle<State> create_bundle(const context& target, const std::vector<device>& devices,
                                   const std::vector<cl_program>& programs) {
  return kernel_bundle<State>(
      detail::bundle_from(backend::opencl, detail::to_handles(programs), State, target, devices));
}

/// The bundle's kernel ids are in the order of `kernels`.
inline kernel_bundle<bundle_state::executable>
create_bundle(const context& target, const std::vector<device>& devices,
              const std::vector<cl_kernel>& kernels) {
  return kernel_bundle<bundle_state::executable>(
      detail::bundle_from_kernels(backend::opencl, detail::to_handles(kernels), target, devices));
}

} // namespace sycl::opencl
