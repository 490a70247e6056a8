// The ICD loader, opened at run time so that the plugin loads without it.
#pragma once

#include "common/error.hpp"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <CL/cl_ext.h>

#include <fpu_control.h>
#include <xmmintrin.h>

#include <atomic>
#include <bit>
#include <cfenv>
#include <optional>
#include <utility>
#include <vector>

namespace pi::opencl {

// clang-format off
#define PI_OPENCL_FUNCTIONS(X)                                                                     \
  X(clGetPlatformIDs) X(clGetPlatformInfo) X(clGetExtensionFunctionAddressForPlatform)             \
  X(clGetDeviceIDs) X(clGetDeviceInfo) X(clCreateSubDevices) X(clRetainDevice) X(clReleaseDevice)  \
  X(clCreateContext) X(clGetContextInfo) X(clRetainContext) X(clReleaseContext)                    \
  X(clCreateCommandQueueWithProperties) X(clGetCommandQueueInfo) X(clFlush) X(clFinish)            \
  X(clRetainCommandQueue) X(clReleaseCommandQueue) X(clEnqueueMarkerWithWaitList)                  \
  X(clEnqueueBarrierWithWaitList)                                                                  \
  X(clWaitForEvents) X(clGetEventInfo) X(clGetEventProfilingInfo) X(clSetEventCallback)            \
  X(clCreateUserEvent) X(clSetUserEventStatus) X(clRetainEvent) X(clReleaseEvent)                  \
  X(clCreateProgramWithIL) X(clCreateProgramWithSource) X(clCreateProgramWithBinary)               \
  X(clBuildProgram) X(clCompileProgram) X(clLinkProgram) X(clGetProgramInfo)                       \
  X(clGetProgramBuildInfo) X(clRetainProgram) X(clReleaseProgram)                                  \
  X(clCreateKernel) X(clGetKernelInfo) X(clGetKernelWorkGroupInfo) X(clGetKernelSubGroupInfo)      \
  X(clSetKernelArg) X(clSetKernelArgSVMPointer) X(clSetKernelExecInfo) X(clEnqueueNDRangeKernel)   \
  X(clRetainKernel) X(clReleaseKernel)                                                             \
  X(clSVMAlloc) X(clSVMFree) X(clEnqueueSVMMemcpy) X(clEnqueueSVMMemFill) X(clCreateBuffer)        \
  X(clCreateSubBuffer) X(clSetMemObjectDestructorCallback) X(clGetMemObjectInfo)                   \
  X(clGetImageInfo) X(clEnqueueReadBuffer) X(clEnqueueWriteBuffer) X(clEnqueueReadImage)           \
  X(clEnqueueWriteImage) X(clEnqueueReadBufferRect) X(clEnqueueWriteBufferRect)                    \
  X(clEnqueueCopyBufferRect) X(clRetainMemObject) X(clReleaseMemObject)

/// Of cl_intel_unified_shared_memory.
#define PI_OPENCL_USM_FUNCTIONS(X)                                                                 \
  X(clHostMemAllocINTEL) X(clDeviceMemAllocINTEL) X(clSharedMemAllocINTEL) X(clMemFreeINTEL)       \
  X(clSetKernelArgMemPointerINTEL) X(clEnqueueMemcpyINTEL) X(clEnqueueMemFillINTEL)
// clang-format on

#define PI_OPENCL_POINTER(name) decltype(&::name) name; // NOLINT(bugprone-macro-parentheses)
struct functions {
  PI_OPENCL_FUNCTIONS(PI_OPENCL_POINTER)
};
struct usm_functions {
  PI_OPENCL_USM_FUNCTIONS(PI_OPENCL_POINTER)
  /// Null if the platform lacks it.
  PI_OPENCL_POINTER(clEnqueueMigrateMemINTEL)
};
#undef PI_OPENCL_POINTER

/// Valid after `open_library`.
extern constinit functions api;
/// Set once the program is exiting and all work is done. A driver may then have shut down, so
/// nothing is released or enqueued any more.
extern constinit std::atomic<bool> has_ended;

/// Throws PI_ERROR_DEVICE_NOT_FOUND with the reason. The library is never closed.
void open_library();
/// Throws if `has_ended`.
void require_driver();

[[noreturn]] void fail(cl_int result, const std::string& action, const std::string& details = {});
/// `action` completes "cannot ...".
inline void check(cl_int result, const char* action) {
  if (result != CL_SUCCESS) [[unlikely]]
    fail(result, action);
}

/// For a call in which a CPU's driver may run kernels, and its own code, on this thread. Neither
/// expects the program's rounding mode or traps.
class default_floating_point {
public:
  default_floating_point() {
    // Saving the x87 unit's state is slow, and its modes are seldom changed.
    fpu_control_t control = 0;
    _FPU_GETCW(control);
    if (control != _FPU_DEFAULT) std::feholdexcept(&trapping_.emplace());
    _mm_setcsr(_MM_MASK_MASK);
  }
  default_floating_point(const default_floating_point&) = delete;
  default_floating_point& operator=(const default_floating_point&) = delete;
  ~default_floating_point() {
    if (trapping_) std::fesetenv(&*trapping_);
    _mm_setcsr(saved_);
  }

private:
  unsigned saved_ = _mm_getcsr();
  std::optional<std::fenv_t> trapping_;
};

/// One reference to an object of the driver, or null.
template <class Handle, auto Retain, auto Release>
class counted {
public:
  counted() = default;
  /// Takes over the caller's reference.
  explicit counted(Handle handle) : handle_(handle) {}
  counted(counted&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  counted& operator=(counted&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~counted() {
    if (handle_ && !has_ended.load(std::memory_order_relaxed)) (api.*Release)(handle_);
  }

  /// Adds a reference to the program's own object.
  static counted shared(std::uintptr_t given) {
    const auto handle = std::bit_cast<Handle>(given);
    if (!handle) throw error(PI_ERROR_INVALID_VALUE, "the native object is null");
    check((api.*Retain)(handle), "retain the native object");
    return counted(handle);
  }
  /// Calls a function whose last parameter takes the result code.
  template <class Create, class... Arguments>
  static counted make(const char* action, Create create, Arguments... arguments) {
    require_driver();
    cl_int result = CL_SUCCESS;
    counted made(create(arguments..., &result));
    check(result, action);
    return made;
  }

  operator Handle() const { return handle_; }
  Handle* out() { return &handle_; }
  std::uintptr_t number() const { return std::bit_cast<std::uintptr_t>(handle_); }

private:
  Handle handle_ = nullptr;
};

#define PI_OPENCL_COUNTED(type, Object)                                                            \
  counted<type, &functions::clRetain##Object, &functions::clRelease##Object>
using device_ref = PI_OPENCL_COUNTED(cl_device_id, Device);
using context_ref = PI_OPENCL_COUNTED(cl_context, Context);
using queue_ref = PI_OPENCL_COUNTED(cl_command_queue, CommandQueue);
using event_ref = PI_OPENCL_COUNTED(cl_event, Event);
using program_ref = PI_OPENCL_COUNTED(cl_program, Program);
using kernel_ref = PI_OPENCL_COUNTED(cl_kernel, Kernel);
using mem_ref = PI_OPENCL_COUNTED(cl_mem, MemObject);
#undef PI_OPENCL_COUNTED

// `query` is a function such as clGetDeviceInfo, and `which` its arguments up to the name. A query
// that the driver does not know gives zero, or nothing.

template <class Value, class Query, class... Which>
Value value_of(Query query, Which... which) {
  require_driver();
  Value value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): the value may be a handle.
  return query(which..., sizeof value, static_cast<void*>(&value), nullptr) == CL_SUCCESS ? value
                                                                                          : Value{};
}

template <class Value, class Query, class... Which>
std::vector<Value> list_of(Query query, Which... which) {
  require_driver();
  std::size_t size = 0;
  if (query(which..., 0, nullptr, &size) != CL_SUCCESS) return {};
  std::vector<Value> values(size / sizeof(Value)); // NOLINT(bugprone-sizeof-expression)
  if (size != 0 && query(which..., size, static_cast<void*>(values.data()), nullptr) != CL_SUCCESS)
    return {};
  return values;
}

template <class Query, class... Which>
std::string text_of(Query query, Which... which) {
  std::vector<char> text = list_of<char>(query, which...);
  text.push_back(0);
  return text.data();
}

} // namespace pi::opencl
