// The command that runs a kernel.
#include "command_list.hpp"
#include "kernel.hpp"

#include <cstring>

namespace ze_test {
namespace {

/// The state of a kernel when its launch was appended.
struct launch {
  void operator()() const {
    cl_kernel native = code->native.get();
    {
      const std::lock_guard lock(code->native_lock);
      for (cl_uint i = 0; const argument& next : arguments) {
        const bool is_local = next.kind == argument_kind::local;
        check_opencl(next.kind == argument_kind::pointer
                         ? opencl().set_pointer_argument(native, i, next.pointer)
                         : clSetKernelArg(native, i, std::max<size_t>(next.size, 1),
                                          is_local ? nullptr : next.value.data()),
                     "clSetKernelArg");
        ++i;
      }
      check_opencl(clEnqueueNDRangeKernel(thread_queue(), native, 3, nullptr, global, local, 0,
                                          nullptr, nullptr),
                   "clEnqueueNDRangeKernel");
    }
    check_opencl(clFinish(thread_queue()), "clFinish");
  }

  /// The command's `uses` keep it alive.
  kernel* code;
  std::vector<argument> arguments;
  size_t global[3], local[3];
};

ze_kernel_indirect_access_flags_t flag_for(const allocation& memory) {
  if (memory.type == ZE_MEMORY_TYPE_HOST) return ZE_KERNEL_INDIRECT_ACCESS_FLAG_HOST;
  return memory.type == ZE_MEMORY_TYPE_DEVICE ? ZE_KERNEL_INDIRECT_ACCESS_FLAG_DEVICE
                                              : ZE_KERNEL_INDIRECT_ACCESS_FLAG_SHARED;
}

/// A driver does not see a pointer inside a structure, and so does not make its memory resident.
void check_hidden_pointers(const kernel& code, const std::string& value) {
  for (size_t at = 0; at + sizeof(void*) <= value.size(); at += sizeof(void*)) {
    const void* pointer = nullptr;
    std::memcpy(&pointer, &value[at], sizeof pointer);
    const auto* memory = find_allocation(pointer);
    require(!memory || !memory->alive || memory->resident ||
                (code.indirect_access & flag_for(*memory)),
            "an argument holds a pointer, but the kernel lacks indirect access to its memory");
  }
}

std::vector<argument> checked_arguments(const command_list& list, const kernel& code,
                                        command& user) {
  std::vector<argument> arguments;
  size_t local_memory = code.static_local_memory, total_size = 0;
  for (const auto& slot : code.arguments) {
    require(slot.has_value(), "an argument of the kernel is not set");
    const bool is_local = slot->kind == argument_kind::local;
    if (is_local) local_memory += std::min<size_t>(slot->size, UINT32_MAX);
    total_size += is_local ? sizeof(void*) : slot->size;
    if (slot->pointer) require_usm(list.use(user, slot->pointer, 0));
    check_hidden_pointers(code, slot->value);
    arguments.push_back(*slot);
  }
  require(local_memory <= device::local_memory, "the local memory is over maxSharedLocalMemory");
  require(total_size <= device::max_arguments_size, "the arguments are over maxArgumentsSize");
  return arguments;
}

void append_launch(ze_command_list_handle_t handle, ze_kernel_handle_t kernel_handle,
                   const ze_group_count_t* groups, ze_event_handle_t signal, uint32_t count,
                   ze_event_handle_t* waits) {
  auto& list = get<command_list>(handle);
  auto& code = get<kernel>(kernel_handle);
  require(list.group->computes, "a kernel is appended to a list of a copy engine",
          ZE_RESULT_ERROR_INVALID_COMMAND_LIST_TYPE);
  require_same_context(list, code);
  require(code.source().target->covers(*list.target), "the module is for another device");
  require(code.group_size[0] != 0, "the group size is not set");

  command next{.uses = {code.shared_from_this()},
               .indirect = code.indirect_access != 0 ? list.home : nullptr};
  for (const auto& weak : code.source().providers) {
    const auto provider = weak.lock();
    require(provider && provider->alive, "a module that the kernel is linked with is destroyed");
    next.uses.push_back(provider);
  }
  launch run{&code, checked_arguments(list, code, next)};
  require_pointer(groups);
  const uint32_t counts[] = {groups->groupCountX, groups->groupCountY, groups->groupCountZ};
  for (int axis = 0; axis < 3; ++axis) {
    require(counts[axis] != 0, "the group count is zero");
    require(counts[axis] <= device::max_group_count[axis],
            "the group count is over the device's limit");
    run.local[axis] = code.group_size[axis];
    run.global[axis] = run.local[axis] * counts[axis];
  }
  next.work = std::move(run);
  list.append(std::move(next), signal, count, waits);
}

} // namespace

void add_launches(ze_command_list_dditable_t& table) {
  ZE_EXCLUSIVE(zeCommandList, AppendLaunchKernel, append_launch);
}

} // namespace ze_test
