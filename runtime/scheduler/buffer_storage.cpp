#include "scheduler/buffer_storage.hpp"

#include "objects/memory_layout.hpp"
#include "scheduler/reclaimer.hpp"
#include "support/error.hpp"

#include <sycl/detail/image_layout.hpp>

#include <cstring>

namespace sycl::detail {
namespace {

std::optional<memory_id> initial_memory(const host_data& data) {
  if (data.memory == nullptr || data.how == host_data::use::uninitialized) return std::nullopt;
  return buffer_storage::origin;
}

} // namespace

buffer_storage::buffer_storage(std::size_t size, std::size_t alignment, host_data data)
    : size_(size), alignment_(std::max(alignment, base_alignment)), data_(std::move(data)),
      memories_(2), tracker_(whole().end, initial_memory(data_)) {
  require_alignment(alignment);
  writes_in_place = has_writable_origin();
  at(origin).address = static_cast<std::byte*>(const_cast<void*>(data_.memory));
}

buffer_storage::~buffer_storage() {
  std::vector<ref<event_impl>> pending;
  for (const tracked_event& event : tracker_.outstanding()) pending.emplace_back(event.get());
  if (borrowed_memory) at(*borrowed_memory).address = nullptr;
  auto release = [memories = std::move(memories_), owner = data_.owner, alignment = alignment_] {
    for (const allocation& each : std::span(memories).subspan(1)) {
      if (each.address == nullptr || each.image) continue;
      if (each.lanes) {
        each.lanes->api().table().piextUSMFree(each.lanes->context().native(), each.address);
      } else {
        ::operator delete(each.address, std::align_val_t{alignment});
      }
    }
  };
  reclaimer::run_after(std::move(pending), std::move(release), size_);
}

memory_id buffer_storage::host_memory() const {
  if (data_.memory == nullptr || is_misaligned_) return own_host;
  return writes_in_place || !was_written ? origin : own_host;
}

memory_id buffer_storage::device_memory(lane_set& lanes) {
  if (lanes.device().has(PI_FEATURE_HOST_MEMORY)) {
    const memory_id memory = host_memory();
    // The device's allocator has a pool, and knows which pages suit it.
    if (memory == own_host && at(memory).address == nullptr) at(memory).lanes = &lanes;
    return memory;
  }
  for (std::size_t i = std::size_t(own_host) + 1; i < memories_.size(); ++i) {
    ref<lane_set>& last = memories_[i].lanes;
    if (&last->context() != &lanes.context() || &last->device() != &lanes.device()) continue;
    if (last.get() != &lanes) last = &lanes;
    return memory_id{i};
  }
  memories_.push_back({nullptr, &lanes});
  return memory_id{memories_.size() - 1};
}

void buffer_storage::borrow_device_memory(void* address, lane_set& lanes, event_impl* available) {
  borrowed_memory = memory_id{memories_.size()};
  memories_.push_back({static_cast<std::byte*>(address), &lanes});
  tracker_.record({whole(), {0, size_}, true, true, *borrowed_memory}, *this,
                  tracked_event(available));
}

bool buffer_storage::try_image(allocation& place) const {
  const plugin& api = place.lanes->api();
  std::uint64_t handle = 0;
  const pi_result result =
      api.table().piMemImageCreate(place.lanes->context().native(), place.lanes->device().native(),
                                   &*image, place.image.out(api), &handle);
  // Plain memory may still be had, from the pools or from what waits to be freed.
  if (result == PI_ERROR_UNSUPPORTED || result == PI_ERROR_OUT_OF_DEVICE_MEMORY) return false;
  api.check(result, "piMemImageCreate");
  place.address = std::bit_cast<std::byte*>(image_address(handle));
  return true;
}

void buffer_storage::allocate(memory_id memory) {
  allocation& place = at(memory);
  if (place.address != nullptr || (image && !is_on_host(memory) && try_image(place))) return;
  const std::size_t size = whole().end;
  void* const address =
      place.lanes
          ? place.lanes->context().allocate(PI_USM_DEVICE, &place.lanes->device(), size, alignment_)
          : ::operator new(size, std::align_val_t{alignment_}, std::nothrow);
  if (address == nullptr) {
    throw_error(errc::memory_allocation, "a buffer needs ", describe_size(size), ", but ",
                place.lanes ? place.lanes->device().label() : "the host",
                " has not that much memory free");
  }
  place.address = static_cast<std::byte*>(address);
}

bool buffer_storage::can_copy(memory_id from, memory_id to) const {
  return is_on_host(from) || is_on_host(to) ||
         (!image && &at(from).lanes->context() == &at(to).lanes->context());
}

tracked_event buffer_storage::copy(memory_id from, memory_id to, region where,
                                   const node_list<tracked_event>& dependencies) {
  auto events = borrow(dependencies);
  // For a further host accessor of this thread, which would otherwise wait for the first.
  if (is_on_host(to))
    std::erase_if(events, [](event_impl* each) { return is_own_host_access(*each); });
  const linear_copy bytes{address(to) + where.begin, address(from) + where.begin, where.size()};
  // A device that works in host memory copies it on all its cores, and in line with its kernels.
  if (is_on_host(from) && is_on_host(to) && !at(own_host).lanes) {
    return tracked_event(submit_host(
        nullptr, [bytes] { std::memcpy(bytes.destination, bytes.source, bytes.size); }, events));
  }
  const allocation& on_device = at(is_on_host(to) ? std::max(from, to) : to);
  device_work work{.action = bytes, .is_implicit = true};
  // Every access to an image is to the whole of it.
  if (on_device.image)
    work.action =
        image_copy{on_device.image.get(), address(is_on_host(to) ? to : from), is_on_host(to)};
  return tracked_event(submit(*on_device.lanes, work, events));
}

void buffer_storage::drop_redundant(std::vector<tracked_event>& events) {
  const auto is_enqueued = [](const tracked_event& event) {
    return event->current_stage() == event_impl::stage::enqueued;
  };
  std::erase_if(events, [](const tracked_event& event) { return event->is_known_done(); });
  // Of those on one lane, only the last matters. A held one may be enqueued meanwhile, and stays.
  const auto enqueued = std::ranges::partition(events, std::not_fn(is_enqueued));
  const auto lane_of = [](const tracked_event& event) { return event->on_lane; };
  std::ranges::sort(enqueued, std::greater(), [](const tracked_event& event) {
    return std::pair(reinterpret_cast<std::uintptr_t>(event->on_lane), event->number);
  });
  events.erase(std::ranges::unique(enqueued, {}, lane_of).begin(), events.end());
}

std::pmr::vector<event_impl*> borrow(const node_list<tracked_event>& events) {
  std::pmr::vector<event_impl*> borrowed(events.size(), events.get_allocator());
  std::ranges::transform(events, borrowed.begin(), &tracked_event::get);
  return borrowed;
}

buffer_locks::buffer_locks(std::span<const buffer_requirement> requirements,
                           std::pmr::memory_resource& arena)
    : mutexes_(&arena) {
  mutexes_.reserve(requirements.size());
  for (const buffer_requirement& each : requirements) mutexes_.push_back(&each.buffer->mutex);
  // All threads lock in the order of the addresses.
  std::ranges::sort(mutexes_);
  mutexes_.erase(std::ranges::unique(mutexes_).begin(), mutexes_.end());
  for (std::mutex* mutex : mutexes_) mutex->lock();
}

buffer_locks::~buffer_locks() {
  for (std::mutex* mutex : mutexes_) mutex->unlock();
}

} // namespace sycl::detail
