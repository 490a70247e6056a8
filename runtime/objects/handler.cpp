#include "objects/command_group.hpp"
#include "support/error.hpp"

namespace sycl {
namespace {

using detail::accessor_impl;
using detail::command_group;
using detail::device_work;
using detail::node_type;
using detail::throw_error;

void check_pointer(const void* pointer, std::size_t bytes, const char* role) {
  if (pointer == nullptr && bytes != 0) throw_error(errc::invalid, role, " is a null pointer");
}

std::size_t byte_size(std::size_t size, std::size_t count) {
  std::ptrdiff_t bytes = 0;
  if (__builtin_mul_overflow(size, count, &bytes))
    throw_error(errc::invalid, count, " elements of size ", size,
                " are more than any memory holds");
  return bytes;
}

const accessor_impl* required(command_group& group, const detail::buffer_slot& slot) {
  if (slot.state == nullptr) throw_error(errc::invalid, "the accessor has no buffer");
  auto* const accessor = static_cast<accessor_impl*>(slot.state);
  group.require(*accessor);
  return accessor;
}

void set_hint(command_group& group, const detail::memory_hint& hint) {
  group.set_command(hint.advice ? node_type::memadvise : node_type::prefetch,
                    hint.memory == nullptr || hint.size == 0 ? device_work() : device_work{hint});
}

void set_fill(command_group& group, node_type type, void* destination,
              std::span<const std::byte> pattern, std::size_t count) {
  check_pointer(destination, byte_size(pattern.size(), count), "the destination of a fill");
  group.set_command(
      type, count == 0 ? device_work() : device_work{detail::pattern_fill{destination, count}},
      pattern);
}

} // namespace

void handler::depends_on(const event& dependency) { group_.depend_on(impl_of(dependency)); }

void handler::depends_on(const std::vector<event>& dependencies) {
  for (const event& dependency : dependencies) depends_on(dependency);
}

void handler::use_kernel_bundle(const kernel_bundle<bundle_state::executable>& bundle) {
  group_.use_bundle(*impl_of(bundle));
}

void handler::store_constant(const char* name, const void* value, std::size_t size) {
  group_.own_constants()[name].assign(static_cast<const char*>(value), size);
}

void handler::load_constant(const char* name, void* value) const {
  detail::load_constant(group_.own_constants(), name, value);
}

void handler::set_bytes(int index, const void* value, std::size_t size) {
  group_.set_argument(index, {static_cast<const std::byte*>(value), size}, PI_ARGUMENT_VALUE);
}

void handler::set_pointer(int index, const volatile void* pointer) {
  group_.set_argument(index, std::as_bytes(std::span(&pointer, 1)), PI_ARGUMENT_POINTER);
}

void handler::set_local(int index, std::uint32_t offset) {
  group_.set_argument(index, std::as_bytes(std::span(&offset, 1)), PI_ARGUMENT_LOCAL);
}

void handler::set_slot(int index, const detail::buffer_slot& slot) {
  constexpr std::byte null[sizeof(void*)] = {};
  require_slot(slot);
  group_.set_argument(index, null, PI_ARGUMENT_POINTER, static_cast<accessor_impl*>(slot.state));
}

void handler::launch_native(const kernel& object, const detail::launch_shape& shape) {
  group_.set_native_kernel(object, shape);
}

void handler::require_slot(const detail::buffer_slot& slot) {
  if (slot.state != nullptr) required(group_, slot);
}

void handler::set_host_task(detail::ref<detail::host_callable> task, bool takes_interop) {
  group_.set_command(node_type::host_task,
                     command_group::host_task{std::move(task), takes_interop});
}

void handler::copy_elements(const void* source, void* destination, std::size_t size,
                            std::size_t count) {
  const std::size_t bytes = byte_size(size, count);
  check_pointer(source, bytes, "the source of a copy");
  check_pointer(destination, bytes, "the destination of a copy");
  group_.set_command(node_type::memcpy,
                     bytes == 0 ? device_work()
                                : device_work{detail::linear_copy{destination, source, bytes}});
}

void handler::fill_elements(void* destination, const void* pattern, std::size_t size,
                            std::size_t count) {
  set_fill(group_, node_type::memfill, destination, {static_cast<const std::byte*>(pattern), size},
           count);
}

void handler::memset(void* destination, int value, std::size_t bytes) {
  const auto pattern = static_cast<std::byte>(value);
  set_fill(group_, node_type::memset, destination, {&pattern, 1}, bytes);
}

void handler::prefetch(const void* memory, std::size_t bytes) {
  set_hint(group_, {memory, bytes, std::nullopt});
}

void handler::mem_advise(const void* memory, std::size_t bytes, int advice) {
  set_hint(group_, {memory, bytes, advice});
}

void handler::copy_between(copy_side source, copy_side destination) {
  const accessor_impl* const from = source.slot ? required(group_, *source.slot) : nullptr;
  const accessor_impl* const to = destination.slot ? required(group_, *destination.slot) : nullptr;
  if (from != nullptr && to != nullptr) {
    if (to->layout.size() < from->layout.size()) {
      throw_error(errc::invalid, "the source of a copy has ", from->layout.size(),
                  " bytes, but its destination only ", to->layout.size());
    }
  } else if (from != nullptr) {
    check_pointer(destination.memory, from->layout.size(), "the destination of a copy");
  } else {
    check_pointer(source.memory, to->layout.size(), "the source of a copy");
  }
  group_.set_command(
      node_type::memcpy,
      command_group::accessor_copy{from, source.memory, to, const_cast<void*>(destination.memory)});
}

void handler::fill_slot(const detail::buffer_slot& slot, const void* value) {
  const accessor_impl* const accessor = required(group_, slot);
  group_.set_command(node_type::memfill, command_group::accessor_fill{accessor},
                     {static_cast<const std::byte*>(value), accessor->element_size});
}

void handler::update_slot(const detail::buffer_slot& slot) {
  required(group_, slot);
  group_.set_command(node_type::memcpy, command_group::host_update{});
}

void handler::keep_alive(detail::ref<detail::counted> object) {
  group_.keep_alive(std::move(object));
}

} // namespace sycl
