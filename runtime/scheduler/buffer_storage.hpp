#pragma once

#include "scheduler/buffer_tracker.hpp"
#include "scheduler/executor.hpp"

#include <sycl/detail/buffer_data.hpp>

#include <memory>

namespace sycl::detail {

/// The memory of a buffer and its sub-buffers, wherever it is. It executes what the tracker
/// generates. Its memory is given back once it is gone and the commands on it are done.
class buffer_storage final : public counted {
public:
  /// The host memory that the buffer was made with.
  static constexpr memory_id origin{0};
  /// The runtime's own host memory. The devices' memories follow it.
  static constexpr memory_id own_host{1};

  struct allocation {
    std::byte* address = nullptr;
    /// Its context and device hold the memory, if it is USM. For a device's own memory it is the
    /// last queue that used it, and carries its copies.
    ref<lane_set> lanes;
    /// If this is set, `address` is what kernels know it by: see `image_address`.
    mem_handle image;
  };

  buffer_storage(std::size_t size, std::size_t alignment, host_data data);
  ~buffer_storage() override;

  std::size_t size() const { return size_; }
  /// All that can be ordered. A buffer of no elements orders commands too.
  region whole() const { return {0, std::max<std::size_t>(size_, 1)}; }
  const host_data& initial_data() const { return data_; }
  bool has_writable_origin() const {
    return data_.memory != nullptr && data_.how != host_data::use::read_only;
  }

  /// If the origin is not aligned like this, commands use a copy of it.
  void require_alignment(std::size_t alignment) {
    if (reinterpret_cast<std::uintptr_t>(data_.memory) % alignment != 0) is_misaligned_ = true;
  }

  /// Whether commands may write to the origin. If not, the first that writes takes a copy.
  std::atomic<bool> writes_in_place;
  std::atomic<bool> was_written = false;
  /// The origin was borrowed, and is the user's again.
  std::atomic<bool> is_expired = false;

  // These are set before the first command.
  /// That of property::buffer::use_mutex, if the buffer has host memory to share.
  std::mutex* users_mutex = nullptr;
  /// Set if a device may keep the content as an image of its own.
  std::optional<pi_image_desc> image;
  /// Has `lanes` use the program's own device memory, which holds the content after `available`.
  void borrow_device_memory(void* address, lane_set& lanes, event_impl* available);
  /// That memory, if there is one.
  std::optional<memory_id> borrowed_memory;
  /// The driver's buffer or image that the content was copied from, if any.
  mem_handle adopted;

  /// The members below need this.
  std::mutex mutex;

  /// Where the host uses the buffer. `was_written` counts the coming command already.
  memory_id host_memory() const;
  /// Where the commands of `lanes` use it.
  memory_id device_memory(lane_set& lanes);
  /// Null unless a device has memory of its own for the buffer.
  ref<lane_set> last_device_queue() const {
    return is_on_host(memory_id{memories_.size() - 1}) ? nullptr : memories_.back().lanes;
  }
  /// By memory_id.
  std::span<const allocation> allocations() const { return memories_; }
  /// Valid once the memory is allocated.
  std::byte* address(memory_id memory) const { return at(memory).address; }

  // What buffer_tracker.hpp asks of a buffer.
  buffer_tracker<tracked_event>& tracker() { return tracker_; }
  void allocate(memory_id memory);
  bool can_copy(memory_id from, memory_id to) const;
  memory_id staging_memory() const { return host_memory(); }
  tracked_event copy(memory_id from, memory_id to, region where,
                     const node_list<tracked_event>& dependencies);
  static void drop_redundant(std::vector<tracked_event>& events);

private:
  bool try_image(allocation& place) const;
  static bool is_on_host(memory_id memory) { return memory <= own_host; }
  const allocation& at(memory_id memory) const { return memories_[std::size_t(memory)]; }
  allocation& at(memory_id memory) { return memories_[std::size_t(memory)]; }

  const std::size_t size_;
  const std::size_t alignment_;
  const host_data data_;
  std::atomic<bool> is_misaligned_ = false;
  std::vector<allocation> memories_;
  buffer_tracker<tracked_event> tracker_;
};

using buffer_requirement = requirement<buffer_storage>;

/// The same events, for the executor.
std::pmr::vector<event_impl*> borrow(const node_list<tracked_event>& events);

/// Holds the locks of all buffers of a command.
class buffer_locks {
public:
  buffer_locks(std::span<const buffer_requirement> requirements, std::pmr::memory_resource& arena);
  buffer_locks(const buffer_locks&) = delete;
  buffer_locks& operator=(const buffer_locks&) = delete;
  ~buffer_locks();

private:
  std::pmr::vector<std::mutex*> mutexes_;
};

} // namespace sycl::detail
