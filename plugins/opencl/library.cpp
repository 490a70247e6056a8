#include "opencl/library.hpp"

#include <dlfcn.h>

#include <algorithm>

namespace pi::opencl {
namespace {

struct meaning {
  cl_int code;
  const char* name;
  pi_result result;
};
#define MEANS(code, result) {code, #code, PI_ERROR_##result}
constexpr meaning meanings[] = {
    MEANS(CL_DEVICE_NOT_FOUND, UNKNOWN),
    MEANS(CL_DEVICE_NOT_AVAILABLE, UNKNOWN),
    MEANS(CL_COMPILER_NOT_AVAILABLE, UNSUPPORTED),
    MEANS(CL_MEM_OBJECT_ALLOCATION_FAILURE, OUT_OF_DEVICE_MEMORY),
    MEANS(CL_OUT_OF_RESOURCES, OUT_OF_RESOURCES),
    MEANS(CL_OUT_OF_HOST_MEMORY, OUT_OF_HOST_MEMORY),
    MEANS(CL_PROFILING_INFO_NOT_AVAILABLE, PROFILING_INFO_NOT_AVAILABLE),
    MEANS(CL_MEM_COPY_OVERLAP, INVALID_VALUE),
    MEANS(CL_BUILD_PROGRAM_FAILURE, INVALID_BINARY),
    MEANS(CL_MISALIGNED_SUB_BUFFER_OFFSET, INVALID_VALUE),
    MEANS(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, EXECUTION_FAILED),
    MEANS(CL_COMPILE_PROGRAM_FAILURE, INVALID_BINARY),
    MEANS(CL_LINKER_NOT_AVAILABLE, UNSUPPORTED),
    MEANS(CL_LINK_PROGRAM_FAILURE, INVALID_BINARY),
    MEANS(CL_DEVICE_PARTITION_FAILED, INVALID_VALUE),
    MEANS(CL_INVALID_VALUE, INVALID_VALUE),
    MEANS(CL_INVALID_DEVICE, INVALID_VALUE),
    MEANS(CL_INVALID_CONTEXT, INVALID_VALUE),
    MEANS(CL_INVALID_QUEUE_PROPERTIES, UNSUPPORTED),
    MEANS(CL_INVALID_COMMAND_QUEUE, INVALID_VALUE),
    MEANS(CL_INVALID_MEM_OBJECT, INVALID_VALUE),
    MEANS(CL_INVALID_BINARY, INVALID_BINARY),
    MEANS(CL_INVALID_PROGRAM, INVALID_VALUE),
    MEANS(CL_INVALID_PROGRAM_EXECUTABLE, INVALID_OPERATION),
    MEANS(CL_INVALID_KERNEL_NAME, INVALID_KERNEL_NAME),
    MEANS(CL_INVALID_KERNEL, INVALID_VALUE),
    MEANS(CL_INVALID_ARG_INDEX, INVALID_KERNEL_ARGS),
    MEANS(CL_INVALID_ARG_VALUE, INVALID_KERNEL_ARGS),
    MEANS(CL_INVALID_ARG_SIZE, INVALID_KERNEL_ARGS),
    MEANS(CL_INVALID_KERNEL_ARGS, INVALID_KERNEL_ARGS),
    MEANS(CL_INVALID_WORK_GROUP_SIZE, INVALID_WORK_GROUP_SIZE),
    MEANS(CL_INVALID_WORK_ITEM_SIZE, INVALID_WORK_GROUP_SIZE),
    MEANS(CL_INVALID_EVENT_WAIT_LIST, INVALID_VALUE),
    MEANS(CL_INVALID_EVENT, INVALID_VALUE),
    MEANS(CL_INVALID_OPERATION, INVALID_OPERATION),
    MEANS(CL_INVALID_GLOBAL_WORK_SIZE, INVALID_GLOBAL_WORK_SIZE),
    MEANS(CL_INVALID_DEVICE_PARTITION_COUNT, INVALID_VALUE),
};

} // namespace

constinit functions api{};
constinit std::atomic<bool> has_ended = false;

void open_library() {
  void* const library = dlopen("libOpenCL.so.1", RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
  if (!library)
    throw error(PI_ERROR_DEVICE_NOT_FOUND, std::string("no OpenCL ICD loader: ") + dlerror());
  const auto require = [&]<class Pointer>(Pointer& slot, const char* symbol) {
    slot = reinterpret_cast<Pointer>(dlsym(library, symbol));
    if (!slot)
      throw error(PI_ERROR_DEVICE_NOT_FOUND,
                  std::string("the ICD loader is older than OpenCL 2.1: it has no ") + symbol);
  };
#define PI_OPENCL_REQUIRE(name) require(api.name, #name);
  PI_OPENCL_FUNCTIONS(PI_OPENCL_REQUIRE)
}

void require_driver() {
  if (has_ended.load(std::memory_order_relaxed)) [[unlikely]]
    throw error(PI_ERROR_INVALID_OPERATION,
                "the program is exiting, and the OpenCL driver may have shut down");
}

void fail(cl_int result, const std::string& action, const std::string& details) {
  const auto* const known = std::ranges::find(meanings, result, &meaning::code);
  const bool is_known = known != std::end(meanings);
  throw error(is_known ? known->result : PI_ERROR_UNKNOWN,
              "cannot " + action + ": " +
                  (is_known ? known->name : "OpenCL error " + std::to_string(result)) +
                  (details.empty() ? "" : '\n' + details),
              result);
}

} // namespace pi::opencl
