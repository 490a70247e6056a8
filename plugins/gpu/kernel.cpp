// Programs, kernels and their launch, as pi/gpu_kernel.h lays down.
#include "common/entry_points.hpp"
#include "common/grid.hpp"
#include "common/info.hpp"
#include "gpu/event.hpp"

#include <bit>

using namespace pi::gpu;

constexpr const char* wide_suffix = "$wide";

struct pi_program_t : pi::ref_counted<pi_program_t> {
  pi_program_t(pi_context context, pi_device target, std::string_view binary)
      : context(context), device(context->member(target)),
        waits_itself(binary.starts_with(PI_GPU_WAITS_ITSELF)),
        prints(binary.find(PI_GPU_PRINTS) != std::string_view::npos), binary_(binary) {
    std::string_view first = binary_;
    if (target->platform.binary_format != PI_BINARY_PTX) {
      holds_both_forms_ = first.find(wide_suffix) != std::string_view::npos;
    } else if (const std::size_t gap = first.find('\0'); gap != std::string_view::npos) {
      wide_binary_ = first.substr(gap + 1);
      first = first.substr(0, gap);
    }
    const auto current = device.make_current();
    narrow = driver::load(first);
  }

  /// Over the program's own module, which is null if only a kernel of it is known.
  pi_program_t(pi_context context, driver::module given)
      : context(context), device(context->member(context->only_device("module or kernel"))),
        narrow(given), is_borrowed_(true) {}

  ~pi_program_t() {
    device.finish(); // Launches hold no reference, so one may be pending.
    const auto current = device.make_current();
    if (!is_borrowed_) driver::unload(narrow);
    if (wide_) driver::unload(wide_);
  }

  /// A second module is loaded only now, since the driver's compiler is slow and few launches need
  /// it.
  driver::function find_wide(const std::string& symbol) {
    if (holds_both_forms_) return driver::find_function(narrow, symbol + wide_suffix);
    const std::lock_guard lock(mutex_);
    if (wide_binary_.empty())
      throw pi::error(PI_ERROR_INVALID_GLOBAL_WORK_SIZE,
                      "the launch exceeds one grid, and the kernel has no form for that");
    if (!wide_) wide_ = driver::load(wide_binary_);
    return driver::find_function(wide_, symbol);
  }

  const pi::ref<pi_context_t> context;
  device_context& device;
  const bool waits_itself = false;
  const bool prints = false;
  driver::module narrow = nullptr;

private:
  bool is_borrowed_ = false;
  const std::string binary_;
  bool holds_both_forms_ = false;
  std::string_view wide_binary_;
  std::mutex mutex_;
  driver::module wide_ = nullptr;
};

struct pi_kernel_t : pi::ref_counted<pi_kernel_t> {
  /// Needs the device current, as does `wide`.
  pi_kernel_t(pi_program program, driver::function function, std::string symbol = {})
      : program(program), narrow(prepare(function)), properties(driver::describe(function)),
        parameter_sizes(driver::parameter_sizes(function)), symbol_(std::move(symbol)) {}

  driver::function wide() {
    const std::lock_guard lock(mutex_);
    if (!wide_) wide_ = prepare(program->find_wide(symbol_));
    return wide_;
  }

  const pi::ref<pi_program_t> program;
  driver::function narrow;
  driver::function_properties properties;
  std::optional<std::vector<std::size_t>> parameter_sizes;

private:
  driver::function prepare(driver::function found) const {
    driver::allow_local_memory(found, program->device.properties.local_memory_size -
                                          driver::describe(found).local_memory_size);
    return found;
  }

  std::string symbol_;
  std::mutex mutex_;
  driver::function wide_ = nullptr;
};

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
  if (&kernel->program->device != &queue->device)
    throw error(PI_ERROR_INVALID_OPERATION, "the kernel was built for another device");
  const std::span given(launch->args, launch->num_args);
  launch_plan plan =
      plan_launch(*launch, queue->device.properties.limits(),
                  {kernel->properties.max_block_size, kernel->properties.local_memory_size});
  check_arguments(*kernel, given);

  std::array<void*, max_arguments + 1> arguments;
  arguments[given.size()] = &plan.argument;
  for (std::size_t i = 0; i < given.size(); ++i) arguments[i] = const_cast<void*>(given[i].data);

  enqueue(queue, {num_waits, waits, event}, [&](driver::stream stream) {
    const driver::function form = plan.is_narrow ? kernel->narrow : kernel->wide();
    plan.argument.failure = queue->lane.failure;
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
