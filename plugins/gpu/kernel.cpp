#include "gpu/kernel.hpp"

#include "common/entry_points.hpp"
#include "common/grid.hpp"
#include "common/info.hpp"
#include "gpu/event.hpp"

#include <bit>

using namespace pi::gpu;

namespace {

constexpr std::size_t max_arguments = 1024;

/// The driver reads as many arguments and bytes as the kernel declares, whatever it was given.
void check_arguments(const pi_kernel_t& kernel, std::span<const pi_bytes> arguments) {
  if (arguments.size() > max_arguments)
    throw pi::error(PI_ERROR_INVALID_KERNEL_ARGS,
                    "a kernel takes at most " + std::to_string(max_arguments) + " arguments");
  if (!kernel.parameter_sizes) return;
  std::span<const std::size_t> sizes = *kernel.parameter_sizes;
  if (sizes.size() == arguments.size() + 1 && sizes.back() == sizeof(pi_gpu_launch))
    sizes = sizes.first(arguments.size());
  if (!std::ranges::equal(sizes, arguments, {}, {}, &pi_bytes::size))
    throw pi::error(PI_ERROR_INVALID_KERNEL_ARGS,
                    "the arguments differ in number or size from the kernel's parameters");
}

/// The most blocks in one grid. AMD's devices count a grid's threads in 32 bits on each axis.
driver::extent grid_limit(const pi::launch_plan& plan, driver::extent limit) {
  if (!plan.is_narrow)
    for (int axis = 0; axis < 3; ++axis)
      limit[axis] = std::min(limit[axis], UINT32_MAX / plan.block[axis]);
  return limit;
}

} // namespace

pi::launch_plan pi::gpu::checked_plan(const pi_queue_t& queue, const pi_kernel_t& kernel,
                                      const pi_launch& launch) {
  if (&kernel.program->device != &queue.device)
    throw error(PI_ERROR_INVALID_OPERATION, "the kernel was built for another device");
  launch_plan plan =
      plan_launch(launch, queue.device.properties.limits(),
                  {kernel.properties.max_block_size, kernel.properties.local_memory_size});
  check_arguments(kernel, {launch.args, launch.num_args});
  plan.argument.failure = queue.lane.failure;
  return plan;
}

void pi::entry::piProgramCreateWithBinary(pi_context context, pi_device device, const void* binary,
                                          size_t size, pi_program* program) {
  *program = new pi_program_t(context, device, {static_cast<const char*>(binary), size});
}

void pi::entry::piextProgramCreateWithNativeHandles(pi_context context, uint32_t num_handles,
                                                    const uintptr_t* handles,
                                                    pi_program_state state, pi_program* program) {
  if (num_handles != 1 || handles[0] == 0 || state != PI_PROGRAM_EXECUTABLE)
    throw error(PI_ERROR_INVALID_VALUE, "a native module must be one, not null, and executable");
  *program = new pi_program_t(context, std::bit_cast<driver::module>(handles[0]));
}

void pi::entry::piextProgramGetNativeHandle(pi_program program, uintptr_t* handle) {
  *handle = std::bit_cast<uintptr_t>(program->narrow);
}

void pi::entry::piProgramGetInfo(pi_program program, pi_program_info name, size_t size, void* value,
                                 size_t* size_ret) {
  if (name != PI_PROGRAM_INFO_KERNEL_NAMES)
    throw error(PI_ERROR_UNSUPPORTED, "the driver does not tell this about a module");
  const auto current = program->device.make_current();
  std::string names;
  for (const std::string& each : driver::function_names(program->narrow)) names += each + ';';
  info_result{size, value, size_ret}(names);
}

PI_DEFINE_REFERENCE_COUNTING(Program, pi_program)

void pi::entry::piKernelCreate(pi_program program, const char* name, pi_kernel* kernel) {
  const auto current = program->device.make_current();
  std::string symbol = name;
  std::ranges::transform(symbol, symbol.begin(), pi_gpu_symbol_character);
  *kernel = new pi_kernel_t(program, driver::find_function(program->narrow, symbol), symbol);
}

void pi::entry::piextKernelCreateWithNativeHandle(pi_context context, uintptr_t handle,
                                                  pi_kernel* kernel) {
  if (handle == 0) throw error(PI_ERROR_INVALID_VALUE, "the native kernel is null");
  const auto program = ref<pi_program_t>::adopt(new pi_program_t(context, nullptr));
  const auto current = program->device.make_current();
  *kernel = new pi_kernel_t(program.get(), std::bit_cast<driver::function>(handle));
}

void pi::entry::piextKernelGetNativeProgram(pi_kernel kernel, uintptr_t* handle) {
  if (!kernel->program->narrow)
    throw error(PI_ERROR_UNSUPPORTED, "the module of a kernel from make_kernel is not known");
  piextProgramGetNativeHandle(kernel->program.get(), handle);
}

void pi::entry::piextKernelGetNativeHandle(pi_kernel kernel, uintptr_t* handle) {
  *handle = std::bit_cast<uintptr_t>(kernel->narrow);
}

PI_DEFINE_REFERENCE_COUNTING(Kernel, pi_kernel)

void pi::entry::piKernelGetGroupInfo(pi_kernel kernel, pi_kernel_group_info name, size_t size,
                                     void* value, size_t* size_ret) {
  const info_result answer{size, value, size_ret};
  switch (name) {
  case PI_KERNEL_MAX_WORK_GROUP_SIZE:
    return answer(kernel->properties.max_block_size);
  case PI_KERNEL_SUB_GROUP_SIZE:
    return answer(kernel->program->device.properties.warp_size);
  case PI_KERNEL_LOCAL_MEM_SIZE:
    return answer(kernel->properties.local_memory_size);
  case PI_KERNEL_PRIVATE_MEM_SIZE:
    return answer(kernel->properties.private_memory_size);
  case PI_KERNEL_NUM_ARGS:
    if (!kernel->parameter_sizes)
      throw error(PI_ERROR_UNSUPPORTED, "the driver does not tell a kernel's parameters");
    return answer(kernel->parameter_sizes->size());
  default:
    info_result::unknown(name);
  }
}

void pi::entry::piEnqueueKernelLaunch(pi_queue queue, pi_kernel kernel, const pi_launch* launch,
                                      uint32_t num_waits, const pi_event* waits, pi_event* event) {
  launch_plan plan = checked_plan(*queue, *kernel, *launch);
  const std::span given(launch->args, launch->num_args);
  std::array<void*, max_arguments + 1> arguments;
  arguments[given.size()] = &plan.argument;
  for (std::size_t i = 0; i < given.size(); ++i) arguments[i] = const_cast<void*>(given[i].data);

  enqueue(queue, {num_waits, waits, event}, [&](driver::stream stream) {
    // An idle device starts a graph sooner than a launch, but a busy one leaves a longer gap.
    if (try_replay != nullptr && queue->is_known_idle() && try_replay(*queue, {&kernel, 1}, launch))
      return;
    const driver::function form = plan.is_narrow ? kernel->narrow : kernel->wide();
    plan.argument.number = queue->launch_count.fetch_add(1, std::memory_order_relaxed) + 1;
    const auto run = [&](pi_gpu_print_log* log) {
      plan.argument.print_log = log;
      for_each_grid(plan.argument, grid_limit(plan, queue->device.properties.max_grid_size),
                    [&](const driver::extent& grid) {
                      driver::launch(stream, form, grid, plan.block, launch->local_memory_size,
                                     arguments.data(), kernel->program->waits_itself);
                    });
    };
    if (kernel->program->prints) return queue->launch_with_log(run);
    run(nullptr);
  });
}
