// Kernels and their launch, as pi/spirv_kernel.h lays down.
#include "common/checks.hpp"
#include "common/entry_points.hpp"
#include "common/info.hpp"
#include "opencl/program.hpp"
#include "opencl/queue.hpp"

#include <cstring>

using namespace pi::opencl;

struct pi_kernel_t : pi::ref_counted<pi_kernel_t> {
  pi_kernel_t(pi_program program, kernel_ref made)
      : program(program),
        device(program->device ? *program->device : *program->context->devices[0]),
        handle(std::move(made)),
        limits{static_cast<std::uint32_t>(std::clamp<std::size_t>(
                   get<std::size_t>(CL_KERNEL_WORK_GROUP_SIZE), 1, device.max_work_group_size)),
               program->traits.is_from_jit ? get<cl_ulong>(CL_KERNEL_LOCAL_MEM_SIZE) : 0} {
    // The driver has loaded its compiler by now.
    std::call_once(device.platform.first_kernel, end_before_drivers);
  }

  template <class Value>
  Value get(cl_kernel_work_group_info name) const {
    return value_of<Value>(api.clGetKernelWorkGroupInfo, cl_kernel{handle}, device.id(), name);
  }

  const pi::ref<pi_program_t> program;
  /// The one that queries are about.
  pi_device_t& device;
  const kernel_ref handle;
  const pi::kernel_limits limits;
  /// Held from the first argument of a launch until it is enqueued. It guards `seen_memory` too.
  std::mutex mutex;
  std::uint64_t seen_memory = 0;
};

namespace {

using sizes = std::array<std::size_t, 3>;

void set_argument(cl_kernel kernel, cl_uint index, std::size_t size, const void* value) {
  if (const cl_int result = api.clSetKernelArg(kernel, index, size, value); result != CL_SUCCESS)
    fail(result == CL_INVALID_MEM_OBJECT ? CL_INVALID_ARG_VALUE : result,
         "set the kernel's argument " + std::to_string(index));
}

void set_own_arguments(const pi_kernel_t& kernel, const pi_launch& launch) {
  pi_context_t& context = *kernel.program->context;
  for (std::uint32_t index = 0; index < launch.num_args; ++index) {
    const pi_argument_kind kind = launch.arg_kinds ? launch.arg_kinds[index] : PI_ARGUMENT_VALUE;
    const auto [data, size] = launch.args[index];
    if (kind == PI_ARGUMENT_LOCAL) {
      set_argument(kernel.handle, index, pi::local_argument_size(launch, index), nullptr);
    } else if (void* pointer = nullptr; kind == PI_ARGUMENT_POINTER && size == sizeof pointer) {
      std::memcpy(static_cast<void*>(&pointer), data, size);
      check((context.usm ? context.usm->clSetKernelArgMemPointerINTEL
                         : api.clSetKernelArgSVMPointer)(kernel.handle, index, pointer),
            "set a kernel's pointer argument");
    } else {
      set_argument(kernel.handle, index, size, data);
    }
  }
}

void launch_foreign(command& work, const pi_kernel_t& kernel, const pi_launch& launch) {
  set_own_arguments(kernel, launch);
  const sizes global{launch.global_size[0], launch.global_size[1], launch.global_size[2]};
  const sizes local{launch.local_size[0], launch.local_size[1], launch.local_size[2]};
  const cl_uint dimensions = launch.dimensions == 0 ? 3 : launch.dimensions;
  work.add("launch the kernel", api.clEnqueueNDRangeKernel, cl_kernel{kernel.handle}, dimensions,
           nullptr, global.data(), local[0] == 0 ? nullptr : local.data());
}

void launch_grid(command& work, const pi_kernel_t& kernel, const pi_launch& launch,
                 const pi::launch_plan& plan, const pi::extent& grid) {
  const pi::spirv_traits& traits = kernel.program->traits;
  const pi::spirv_argument argument(plan.argument, launch);
  const auto bytes = argument.bytes();
  mem_ref large;
  if (argument.is_by_value()) {
    set_argument(kernel.handle, 0, bytes.size(), bytes.data());
  } else {
    large = mem_ref::make("copy the kernel's closure", api.clCreateBuffer,
                          cl_context{kernel.program->context->handle},
                          CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, bytes.size(),
                          const_cast<std::byte*>(bytes.data()));
    set_argument(kernel.handle, 0, sizeof(cl_mem), static_cast<const void*>(large.out()));
  }
  if (traits.uses_local)
    set_argument(kernel.handle, 1, std::max<std::size_t>(launch.local_memory_size, 1), nullptr);
  const auto [x, y, z] = driver_group_size(plan, traits);
  const sizes local{x, y, z};
  sizes global{local[0] * grid[0], local[1] * grid[1], local[2] * grid[2]};
  if (kernel.device.cuts_groups_short && launch.local_size[0] == 0)
    for (const int axis : {0, 1, 2})
      global[axis] = std::min(global[axis], launch.global_size[axis] -
                                                plan.argument.first_group[axis] * local[axis]);
  work.add("launch the kernel", api.clEnqueueNDRangeKernel, cl_kernel{kernel.handle}, 3, nullptr,
           global.data(), local.data());
}

} // namespace

void pi::entry::piKernelCreate(pi_program program, const char* name, pi_kernel* kernel) {
  const std::string symbol = program->traits.symbol_of(name);
  const std::string action = "find the kernel '" + symbol + '\'';
  *kernel = new pi_kernel_t(program, kernel_ref::make(action.c_str(), api.clCreateKernel,
                                                      cl_program{program->handle}, symbol.c_str()));
}

void pi::entry::piextKernelCreateWithNativeHandle(pi_context context, uintptr_t handle,
                                                  pi_kernel* kernel) {
  kernel_ref given = kernel_ref::shared(handle);
  require_owner(*context,
                value_of<cl_context>(api.clGetKernelInfo, cl_kernel{given}, CL_KERNEL_CONTEXT));
  const auto holder = value_of<uintptr_t>(api.clGetKernelInfo, cl_kernel{given}, CL_KERNEL_PROGRAM);
  const auto program =
      ref<pi_program_t>::adopt(new pi_program_t(context, nullptr, program_ref::shared(holder)));
  *kernel = new pi_kernel_t(program.get(), std::move(given));
}

void pi::entry::piextKernelGetNativeHandle(pi_kernel kernel, uintptr_t* handle) {
  *handle = kernel->handle.number();
}

void pi::entry::piextKernelGetNativeProgram(pi_kernel kernel, uintptr_t* handle) {
  *handle = kernel->program->handle.number();
}

PI_DEFINE_REFERENCE_COUNTING(Kernel, pi_kernel)

void pi::entry::piKernelGetGroupInfo(pi_kernel kernel, pi_kernel_group_info name, size_t size,
                                     void* value, size_t* size_ret) {
  const info_result answer{size, value, size_ret};
  const cl_kernel handle = kernel->handle;
  switch (name) {
  case PI_KERNEL_MAX_WORK_GROUP_SIZE:
    return answer(kernel->limits.max_block_size);
  case PI_KERNEL_SUB_GROUP_SIZE: {
    const std::uint64_t usual = kernel->device.sub_group_sizes.front();
    const std::size_t required =
        usual == 1 ? 0
                   : value_of<std::size_t>(api.clGetKernelSubGroupInfo, handle, kernel->device.id(),
                                           CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL, 0, nullptr);
    return answer(required != 0 ? required : usual);
  }
  case PI_KERNEL_LOCAL_MEM_SIZE:
    return answer(kernel->limits.local_memory_size);
  case PI_KERNEL_PRIVATE_MEM_SIZE:
    return answer(kernel->get<cl_ulong>(CL_KERNEL_PRIVATE_MEM_SIZE));
  case PI_KERNEL_NUM_ARGS:
    return answer(value_of<cl_uint>(api.clGetKernelInfo, handle, CL_KERNEL_NUM_ARGS));
  default:
    info_result::unknown(name);
  }
}

void pi::entry::piEnqueueKernelLaunch(pi_queue queue, pi_kernel kernel, const pi_launch* launch,
                                      uint32_t num_waits, const pi_event* waits, pi_event* event) {
  const pi_program_t& program = *kernel->program;
  if (program.device && program.device != &queue->device)
    throw error(PI_ERROR_INVALID_OPERATION, "the kernel was built for another device");
  launch_plan plan = plan_launch(*launch, queue->device.limits, kernel->limits);
  command work(queue, num_waits, waits, event);
  std::unique_lock reporting(queue->reporting_mutex, std::defer_lock);
  if (program.traits.may_fail || program.traits.prints) {
    reporting.lock();
    queue->open_reports(plan.argument, program.traits.prints, work);
  }
  {
    const std::lock_guard lock(kernel->mutex);
    std::shared_lock listing(queue->context->releasing, std::defer_lock);
    if (!queue->context->usm) listing.lock();
    queue->context->expose_memory(kernel->handle, kernel->seen_memory);
    if (program.traits.is_from_jit)
      for_each_grid(plan.argument, queue->device.limits.max_grid_size,
                    [&](const extent& grid) { launch_grid(work, *kernel, *launch, plan, grid); });
    else
      launch_foreign(work, *kernel, *launch);
  }
  if (reporting) {
    queue->reports.close(plan.argument, work);
    queue->launch_count = plan.argument.number;
  }
  work.submit();
}
