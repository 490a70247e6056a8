#include "objects/buffer_impl.hpp"
#include "objects/memory_layout.hpp"
#include "support/error.hpp"

#include <unordered_set>

namespace sycl::detail {
namespace {

struct live_buffers {
  std::mutex mutex;
  std::unordered_set<const buffer_impl*> buffers;
};

live_buffers& registry() {
  static auto* const instance = new live_buffers;
  return *instance;
}

void enlist(const buffer_impl* buffer) {
  const std::lock_guard lock(registry().mutex);
  registry().buffers.insert(buffer);
}

void wait_for_commands(buffer_storage& storage) {
  std::unique_lock lock(storage.mutex);
  const auto pending = storage.tracker().outstanding();
  lock.unlock();
  for (const tracked_event& event : pending)
    if (event.get() != event_impl::running_here) event->wait();
}

/// Called while `error` is being handled, in a destructor.
void report_lost_content(buffer_storage& storage, const std::exception& error) {
  std::unique_lock lock(storage.mutex);
  const ref<lane_set> lanes = storage.last_device_queue();
  lock.unlock();
  if (lanes && lanes->errors().has_handler())
    return lanes->errors().report(std::current_exception());
  warn(concat("a buffer could not be written back: ", error.what()));
  // As the default handler does, since the program would go on with wrong results. One that is
  // unwinding learns of a failure anyway.
  if (std::uncaught_exceptions() == 0) std::terminate();
}

} // namespace

std::byte* acquire_on_host(buffer_storage& storage, buffer_use use, std::optional<host_hold>& hold,
                           std::optional<memory_id> memory) {
  std::unique_lock lock(storage.mutex);
  if (use.writes) storage.was_written = true;
  use.memory = memory.value_or(storage.host_memory());
  const buffer_requirement requirements[] = {{&storage, use}};
  node_list<tracked_event> dependencies;
  generate<buffer_storage>(requirements, dependencies, [&](const node_list<tracked_event>& all) {
    return tracked_event(hold.emplace(borrow(all)).event());
  });
  std::byte* const address = storage.address(use.memory);
  lock.unlock();
  hold->wait_for_turn();
  return address;
}

buffer_impl::buffer_impl(ref<buffer_storage> memory, property_list props)
    : storage(std::move(memory)), bytes{0, storage->size()}, properties(std::move(props)) {
  using use_mutex = property::buffer::use_mutex;
  if (properties.has_property<use_mutex>() && has_visible_origin())
    storage->users_mutex = properties.get_property<use_mutex>().get_mutex_ptr();
  enlist(this);
}

buffer_impl::buffer_impl(ref<buffer_impl> whole, region part)
    : storage(whole->storage), parent(std::move(whole)), bytes(part),
      properties(parent->properties) {
  enlist(this);
}

buffer_impl::~buffer_impl() {
  {
    const std::lock_guard lock(registry().mutex);
    registry().buffers.erase(this);
  }
  try {
    write_back();
  } catch (const std::exception& error) {
    report_lost_content(*storage, error);
  }
  if (has_visible_origin() || (!parent && storage->borrowed_memory)) wait_for_commands(*storage);
  if (!parent && (storage->borrowed_memory ||
                  (storage->initial_data().memory != nullptr && !storage->initial_data().owner)))
    storage->is_expired = true;
}

buffer_use buffer_impl::use_of(region part) const {
  return {.ordered = parent ? bytes : storage->whole(),
          .data = {bytes.begin + part.begin, bytes.begin + part.end}};
}

bool buffer_impl::has_visible_origin() const {
  const host_data& data = storage->initial_data();
  return !parent && data.memory != nullptr && (!data.owner || data.owner->is_shared());
}

bool buffer_impl::writes_back_to_origin() const {
  return write_back_ && !is_redirected_ && storage->has_writable_origin() && has_visible_origin();
}

std::optional<memory_id> buffer_impl::final_memory() const {
  if (!storage->was_written) return std::nullopt;
  if (writes_back_to_origin()) return buffer_storage::origin;
  if (writes_back_elsewhere()) return storage->host_memory();
  return !parent && write_back_ && !is_redirected_ ? storage->borrowed_memory : std::nullopt;
}

void buffer_impl::write_back() {
  std::unique_lock lock(storage->mutex);
  const std::optional<memory_id> memory = final_memory();
  lock.unlock();
  if (!memory) return;
  std::optional<host_hold> hold;
  const std::byte* const content =
      acquire_on_host(*storage, use_of({0, bytes.size()}), hold, memory);
  using use_mutex = property::buffer::use_mutex;
  std::unique_lock<std::mutex> users_lock;
  if (properties.has_property<use_mutex>())
    users_lock = std::unique_lock(*properties.get_property<use_mutex>().get_mutex_ptr());
  if (writes_back_elsewhere()) final_data_->write(content + bytes.begin);
}

void buffer_impl::set_final_data(ref<final_data> destination) {
  const std::lock_guard lock(storage->mutex);
  std::swap(final_data_, destination);
  is_redirected_ = true;
  write_back_ = true;
  note_policy();
}

void buffer_impl::set_write_back(bool enabled) {
  const std::lock_guard lock(storage->mutex);
  write_back_ = enabled;
  note_policy();
}

void buffer_impl::note_policy() {
  if (parent) return;
  storage->writes_in_place =
      storage->has_writable_origin() && (writes_back_to_origin() || !has_visible_origin() ||
                                         properties.has_property<property::buffer::use_host_ptr>());
}

void buffer_impl::fetch_all_written_back() noexcept {
  const std::lock_guard lock(registry().mutex);
  for (const buffer_impl* buffer : registry().buffers) {
    buffer_storage& storage = *buffer->storage;
    const std::lock_guard storage_lock(storage.mutex);
    if (!buffer->final_memory() || !storage.last_device_queue()) continue;
    // Into the runtime's own memory: a buffer that is never destroyed may have outlived the user's.
    buffer_use use = buffer->use_of({0, buffer->bytes.size()});
    use.memory = buffer_storage::own_host;
    node_list<tracked_event> arrivals;
    try {
      storage.tracker().prepare(use, storage, arrivals);
    } catch (const std::exception& error) {
      warn(concat("a buffer could not be copied to the host at exit: ", error.what()));
    }
  }
}

std::size_t buffer_byte_size(const element_box& whole) {
  if (std::ranges::count(whole.extent, 0) != 0) return 0;
  std::ptrdiff_t size = 1;
  for (const std::size_t factor :
       {whole.element_size, whole.extent[0], whole.extent[1], whole.extent[2]})
    if (__builtin_mul_overflow(size, factor, &size))
      throw_error(errc::memory_allocation, "the buffer's range is larger than any memory");
  return size;
}

ref<buffer_impl> make_buffer(const element_box& whole, std::size_t alignment, host_data data,
                             const property_list& props) {
  return new buffer_impl(new buffer_storage(buffer_byte_size(whole), alignment, std::move(data)),
                         props);
}

ref<buffer_impl> make_sub_buffer(const ref<buffer_impl>& parent, const element_box& part) {
  if (parent->parent) throw_error(errc::invalid, "a sub-buffer cannot be made from a sub-buffer");
  check_within_array(part, "a sub-buffer");
  const strided_bytes layout(part);
  if (!layout.is_contiguous())
    throw_error(errc::invalid, "a sub-buffer must be a contiguous part of its buffer");
  return new buffer_impl(parent, layout.bounds());
}

void require_alignment(const ref<buffer_impl>& buffer, std::size_t alignment) {
  buffer->storage->require_alignment(alignment);
}

bool is_sub_buffer(const ref<buffer_impl>& buffer) noexcept {
  return static_cast<bool>(buffer->parent);
}

const property_list& buffer_properties(const ref<buffer_impl>& buffer) noexcept {
  return buffer->properties;
}

void set_final_data(const ref<buffer_impl>& buffer, ref<final_data> destination) {
  buffer->set_final_data(std::move(destination));
}

void set_write_back(const ref<buffer_impl>& buffer, bool enabled) {
  buffer->set_write_back(enabled);
}

} // namespace sycl::detail
