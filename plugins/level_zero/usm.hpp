#pragma once

#include "common/usm_pool_set.hpp"
#include "level_zero/device.hpp"
#include "level_zero/settings.hpp"

#include <atomic>

namespace pi::ze {

/// Gives memory back to the driver only while no command of the context is pending. A kernel with
/// indirect access refers to every allocation, whatever it reads. Thread-safe.
class deferred_frees {
public:
  void release(owned<void*> memory, std::size_t size);
  /// A stream calls these before its first pending command, and after its last.
  void begin_work();
  void end_work();
  /// Of what waits to be freed.
  std::size_t bytes() const { return bytes_.load(std::memory_order_relaxed); }
  /// Frees what waits now, once `finish` has waited for the commands that are pending now. This
  /// makes progress even if other threads never let the context rest.
  void force(const std::function<void()>& finish);

private:
  struct block {
    owned<void*> memory;
    std::size_t size;
    std::uint64_t number;
  };
  void free_up_to(std::uint64_t number);

  std::mutex mutex_;
  std::size_t busy_streams_ = 0;
  std::uint64_t count_ = 0;
  std::vector<block> waiting_;
  std::atomic<std::size_t> bytes_ = 0;
};

/// The memory of one context. Thread-safe.
class usm {
public:
  struct scratch_releaser {
    void operator()(std::byte* memory) const { pool->free(memory); }
    common::usm_pool* pool;
  };
  using scratch_bytes = std::unique_ptr<std::byte, scratch_releaser>;

  usm(ze_context_handle_t context, std::span<const pi_device> devices, const settings& chosen);

  /// Makes it on first use. `device` is null for host memory. Throws if the device has no memory of
  /// that kind.
  common::usm_pool& pool_for(memory_kind kind, pi_device device);
  bool free(void* pointer) const { return writable_.free(pointer) || read_only_.free(pointer); }
  pi_usm_allocation find(const void* pointer) const;

  /// Host memory for the plugin's own use, which the devices reach. The settings do not affect it.
  common::usm_pool& scratch() { return scratch_; }
  scratch_bytes take_scratch(std::size_t size);

  deferred_frees frees;

private:
  common::pool_options options_for(memory_kind kind, pi_device device) const;

  ze_context_handle_t context_;
  const settings& settings_;
  const std::size_t max_host_size_;
  common::usm_pool scratch_;
  common::usm_pool_set writable_;
  /// Apart, since it is PI_USM_SHARED too.
  common::usm_pool_set read_only_;
};

} // namespace pi::ze
