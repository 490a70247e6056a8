// A command group's kernel: its shape, its local memory and the accessors in its closure.
#include "objects/command_group.hpp"
#include "support/error.hpp"
#include "tuning/kernel_tuner.hpp"

namespace sycl::detail {
namespace {

/// The group whose closure this thread is copying.
thread_local command_group* watching = nullptr;

template <class... Parts>
[[noreturn]] void refuse_groups(const std::string& what, const launch_shape& shape,
                                const Parts&... why) {
  throw_error(errc::nd_range, what, " has work-groups of ",
              describe_range(shape.local_size, shape.dimensions), " work-items, ", why...);
}

/// Gives a hierarchical kernel's shape in work-items.
launch_shape in_work_items(kernel_record& record, launch_shape shape) {
  if (shape.counts == launch_shape::unit::groups_of_any_size) {
    const auto& required = code_of(record).required_work_group_size;
    // Otherwise it stays 1, on which programs written for DPC++ rely.
    if (std::ssize(required) == shape.dimensions)
      std::ranges::reverse_copy(required, shape.local_size);
  }
  for (int axis = 0; axis < 3; ++axis) {
    std::size_t& size = shape.global_size[axis];
    if (shape.local_size[axis] == 0)
      refuse_groups(describe(record), shape, "but they cannot be empty");
    if (__builtin_mul_overflow(size, shape.local_size[axis], &size))
      refuse_groups(describe(record), shape, "and so many that its range overflows size_t");
  }
  shape.counts = launch_shape::unit::work_items;
  return shape;
}

std::size_t saturated_sum(std::size_t a, std::size_t b) {
  return b > SIZE_MAX - a ? SIZE_MAX : a + b;
}

} // namespace

std::string describe_range(const std::size_t (&sizes)[3], int dimensions) {
  std::string text;
  for (int axis = dimensions - 1; axis >= 0; --axis)
    text += concat(sizes[axis], axis > 0 ? "x" : "");
  return text;
}

std::size_t check_shape(const std::string& what, const launch_shape& shape,
                        const device_impl& device) {
  std::size_t total = 1;
  for (const std::size_t size : shape.global_size) {
    if (__builtin_mul_overflow(total, size, &total)) {
      throw_error(errc::nd_range, what, " has a range of ",
                  describe_range(shape.global_size, shape.dimensions),
                  ", whose size overflows size_t");
    }
  }
  if (!shape.has_groups) return 0;

  std::size_t group_size = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const std::size_t local = shape.local_size[axis];
    if (local == 0 || shape.global_size[axis] % local != 0) {
      refuse_groups(what, shape, "which do not divide its global range of ",
                    describe_range(shape.global_size, shape.dimensions));
    }
    group_size *= local;
  }
  if (group_size > device.limits.max_work_group_size)
    refuse_groups(what, shape, "but ", device.label(), " allows ",
                  device.limits.max_work_group_size);
  for (int axis = 0; axis < 3; ++axis) {
    if (shape.local_size[axis] > device.max_work_item_sizes[axis]) {
      refuse_groups(what, shape, "but ", device.label(), " allows ",
                    device.max_work_item_sizes[axis], " in dimension ",
                    shape.dimensions - 1 - axis);
    }
  }
  return group_size;
}

std::size_t command_group::reserve_local_memory(std::size_t size, std::size_t alignment) {
  alignment = std::max(alignment, local_memory_unit);
  const std::size_t offset = saturated_sum(local_memory_, -local_memory_ & (alignment - 1));
  local_memory_ = saturated_sum(offset, size);
  return offset;
}

void command_group::set_kernel(kernel_record& record, const launch_shape& shape,
                               std::span<const std::byte> closure, bool user_has_groups) {
  captured_.reserve(copied_slots_.size());
  for (const auto& [address, is_local] : copied_slots_) {
    // The others are in temporaries, or behind pointers.
    const std::size_t offset = reinterpret_cast<std::uintptr_t>(address) -
                               reinterpret_cast<std::uintptr_t>(closure.data());
    if (offset >= closure.size()) continue;
    if (!is_local) {
      auto* const accessor =
          static_cast<accessor_impl*>(static_cast<const buffer_slot*>(address)->state);
      if (accessor == nullptr) continue;
      captured_.push_back({offset, accessor});
      if (!is_required(*accessor)) unrequired_.emplace_back(accessor);
    } else if (!user_has_groups) {
      throw_error(errc::kernel_argument, describe(record),
                  " uses a local accessor, which only a kernel with work-groups can");
    }
  }
  if (closure.size() > device().max_parameter_size) {
    throw_error(errc::kernel_argument, describe(record), " captures ",
                describe_size(closure.size()), ", but ", device().label(), " allows ",
                describe_size(device().max_parameter_size));
  }
  set_command(node_type::kernel, device_work{kernel_launch{nullptr, {}, shape.scratch_size}},
              closure);
  kernel_ = &record;
  shape_ = shape;
}

void command_group::use_bundle(bundle_impl& bundle) {
  if (!constants_.empty())
    throw_error(errc::invalid,
                "a command group that sets a specialization constant cannot use a kernel bundle");
  if (bundle.context.get() != &queue_.lanes->context())
    throw_error(errc::invalid, "the kernel bundle is of another context than the queue's");
  bundle_ = &bundle;
}

constant_values& command_group::own_constants() {
  if (bundle_)
    throw_error(
        errc::invalid,
        "the specialization constants of this command group are those of its kernel bundle");
  return constants_;
}

const compiled_kernel& command_group::find_compiled_kernel() const {
  const kernel_code& code = code_of(*kernel_);
  if (bundle_ && !(bundle_->has(code) && bundle_->has(device()))) {
    throw_error(errc::kernel_not_supported, code.description,
                " is not in the command group's kernel bundle for ", device().label());
  }
  const constant_values& constants = bundle_ ? bundle_->constants : constants_;
  return queue_.kernels.get(code, shape_, constants.empty() ? nullptr : &constants);
}

bool command_group::drop_empty_kernel() {
  if (std::ranges::count(shape_.global_size, 0) == 0) return false;
  kernel_ = nullptr;
  command_ = device_work();
  captured_.clear();
  streams_.clear();
  return true;
}

void command_group::complete_kernel() {
  if (drop_empty_kernel()) return;
  if (shape_.counts != launch_shape::unit::work_items) shape_ = in_work_items(*kernel_, shape_);
  for (const auto& [offset, accessor] : captured_) {
    if (is_required(*accessor)) continue;
    throw_error(errc::kernel_argument, describe(*kernel_),
                " uses an accessor that is not of its command group; pass a placeholder accessor "
                "to handler::require");
  }

  const kernel_code& code = code_of(*kernel_);
  check_support(code, device());
  const std::size_t group_size = check_shape(code.description, shape_, device());
  const compiled_kernel& kernel = find_compiled_kernel();
  auto& work = std::get<kernel_launch>(std::get<device_work>(command_).action);
  work.kernel = kernel.handle;
  std::ranges::copy(shape_.global_size, work.launch.global_size);
  const bool is_watched =
      kernel.tuner != nullptr && items_of(work.launch) >= kernel.tuner->policy.fewest_watched;
  work.tuner = is_watched ? kernel.tuner : nullptr;
  if (!shape_.has_groups) return;

  if (group_size > kernel.max_work_group_size) {
    refuse_groups(code.description, shape_, "but ", device().label(),
                  " has the resources for only ", kernel.max_work_group_size, " of this kernel");
  }
  std::ranges::copy(shape_.local_size, work.launch.local_size);
  work.launch.local_memory_size = local_memory_;
  const std::size_t needed = saturated_sum(local_memory_, kernel.local_memory_size);
  if (needed > device().limits.local_memory_size) {
    throw_error(errc::memory_allocation, describe(*kernel_), " needs ", describe_size(needed),
                " of local memory, but ", device().label(), " allows ",
                describe_size(device().limits.local_memory_size), " a work-group");
  }
}

void note_copy(const buffer_slot* slot) {
  if (watching != nullptr) watching->note_slot(slot, false);
}

void note_local_copy(const void* slot) {
  if (watching != nullptr) watching->note_slot(slot, true);
}

launcher::copy_watch::copy_watch(command_group& group) noexcept { watching = &group; }
launcher::copy_watch::~copy_watch() { watching = nullptr; }

const launch_limits& launcher::limits() { return group_.device().limits; }

std::size_t launcher::reserve_local_memory(std::size_t size, std::size_t alignment) {
  return group_.reserve_local_memory(size, alignment);
}

void launcher::set_kernel(kernel_record& record, const launch_shape& shape, const void* closure,
                          std::size_t size) {
  group_.set_kernel(record, shape, {static_cast<const std::byte*>(closure), size},
                    user_has_groups_);
}

} // namespace sycl::detail
