// Launches, as pi/spirv_kernel.h lays down.
#include "common/entry_points.hpp"
#include "level_zero/event.hpp"
#include "level_zero/program.hpp"

#include <numeric>

using namespace pi::ze;

namespace {

void set_argument(const pi_kernel_t& kernel, std::uint32_t index, std::size_t size,
                  const void* value) {
  const ze_result_t result = api.zeKernelSetArgumentValue(kernel.native, index, size, value);
  if (result != ZE_RESULT_SUCCESS) fail(result, "set kernel argument " + std::to_string(index));
}

void append_grid(stream::command& command, const pi_queue_t& queue, const pi_kernel_t& kernel,
                 const pi::extent& group, const pi::extent& grid) {
  check(api.zeKernelSetGroupSize(kernel.native, group[0], group[1], group[2]),
        "set the work-group size");
  const ze_group_count_t count{grid[0], grid[1], grid[2]};
  command.step(queue.device->compute, "launch a kernel", api.zeCommandListAppendLaunchKernel,
               kernel.native, &count);
}

/// Room for the first argument of each grid, if that is too large to pass by value.
usm::scratch_bytes room_for_arguments(const pi_queue_t& queue, const pi::launch_plan& plan,
                                      const pi_launch& launch) {
  const pi::spirv_argument sample(plan.argument, launch);
  if (sample.is_by_value()) return {};
  std::size_t grids = 1;
  for (int axis = 0; axis < 3; ++axis)
    grids *= (plan.argument.group_count[axis] - 1) / queue.device->limits.max_grid_size[axis] + 1;
  return queue.context->memory.take_scratch(grids * sample.bytes().size());
}

void launch_from_jit(pi_queue queue, pi_kernel_t& kernel, const pi_launch& launch,
                     pi::launch_plan plan, const ordering& order) {
  const pi::spirv_traits& traits = kernel.program->traits;
  if (traits.prints && queue->stream->has_too_many_logs()) queue->stream->drain();
  usm::scratch_bytes room = room_for_arguments(*queue, plan, launch);
  std::byte* next = room.get();

  enqueue(queue, order, {kernel.owner, std::move(room)}, [&](stream::command& command) {
    command.prepare_launch(plan.argument, traits.prints);
    const std::lock_guard lock(kernel.mutex);
    if (traits.uses_local)
      set_argument(kernel, 1, std::max(launch.local_memory_size, 1UL), nullptr);
    pi::for_each_grid(plan.argument, queue->device->limits.max_grid_size, [&](pi::extent grid) {
      const pi::spirv_argument argument(plan.argument, launch);
      const auto bytes = argument.bytes();
      if (argument.is_by_value()) {
        set_argument(kernel, 0, bytes.size(), bytes.data());
      } else {
        set_argument(kernel, 0, sizeof next, &next);
        next = std::ranges::copy(bytes, next).out;
      }
      append_grid(command, *queue, kernel, pi::driver_group_size(plan, traits), grid);
    });
  });
}

/// Such a kernel does not test its ids and knows no offset, so one grid must fit it exactly.
void launch_foreign(pi_queue queue, pi_kernel_t& kernel, const pi_launch& launch, pi::extent group,
                    const ordering& order) {
  if (launch.num_args != kernel.properties.numKernelArgs)
    throw pi::error(PI_ERROR_INVALID_KERNEL_ARGS,
                    "the kernel takes " + std::to_string(kernel.properties.numKernelArgs) +
                        " arguments, not " + std::to_string(launch.num_args));
  pi::extent grid{};
  for (int axis = 0; axis < 3; ++axis) {
    group[axis] = std::gcd(group[axis], launch.global_size[axis]);
    const std::uint64_t count = launch.global_size[axis] / group[axis];
    if (count > queue->device->limits.max_grid_size[axis])
      throw pi::error(PI_ERROR_INVALID_GLOBAL_WORK_SIZE,
                      "the launch has more work-groups than the device takes at once");
    grid[axis] = count;
  }
  enqueue(queue, order, {kernel.owner}, [&](stream::command& command) {
    const std::lock_guard lock(kernel.mutex);
    for (std::uint32_t i = 0; i < launch.num_args; ++i) {
      if (launch.arg_kinds && launch.arg_kinds[i] == PI_ARGUMENT_LOCAL)
        set_argument(kernel, i, pi::local_argument_size(launch, i), nullptr);
      else
        set_argument(kernel, i, launch.args[i].size, launch.args[i].data);
    }
    append_grid(command, *queue, kernel, group, grid);
  });
}

} // namespace

void pi::entry::piEnqueueKernelLaunch(pi_queue queue, pi_kernel kernel, const pi_launch* launch,
                                      uint32_t num_waits, const pi_event* waits, pi_event* event) {
  const pi_program_t& program = *kernel->program;
  if (program.context.get() != queue->context.get() ||
      (program.device && !queue->device->is_within(program.device)))
    throw error(PI_ERROR_INVALID_OPERATION, "the kernel was built for another device or context");
  const launch_plan plan =
      plan_launch(*launch, queue->device->limits, kernel->limits_on(*queue->device));
  const ordering order{num_waits, waits, event};
  if (program.traits.is_from_jit) return launch_from_jit(queue, *kernel, *launch, plan, order);
  launch_foreign(queue, *kernel, *launch, plan.block, order);
}
