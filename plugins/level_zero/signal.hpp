// The driver's events, which are called signals here to tell them from PI's.
#pragma once

#include "common/ref_counted.hpp"
#include "level_zero/device.hpp"

#include <deque>
#include <mutex>

namespace pi::ze {

/// A timed signal is visible to the host too.
enum class signal_kind : std::uint8_t { device, host, timed };

class signal_pool;

/// Whoever may still signal it or wait for it holds a reference. Without any, it is used again.
class signal : public ref_counted<signal> {
public:
  /// Over the program's own event, which the host must be able to see.
  explicit signal(ze_event_handle_t given) : native_(given) {}
  signal(signal_pool& pool, signal_kind kind, ze_event_pool_handle_t block, std::uint32_t index)
      : pool_(&pool), kind_(kind), block_(block), index_(index) {}

  ze_event_handle_t native() const { return native_; }
  bool is_visible() const { return kind_ != signal_kind::device; }
  // These two are only for a visible one.
  bool is_set() const { return is_ready(api.zeEventQueryStatus(native_)); }
  void wait() const {
    check(api.zeEventHostSynchronize(native_, UINT64_MAX), "wait for a command");
  }

  void destroy() noexcept;

private:
  friend signal_pool;
  /// Gives the first reference to one that comes out of the pool.
  ref<signal> revive();
  void clear();

  signal_pool* pool_ = nullptr;
  signal_kind kind_ = signal_kind::host;
  ze_event_pool_handle_t block_ = nullptr;
  std::uint32_t index_ = 0;
  owned<ze_event_handle_t> owner_;
  ze_event_handle_t native_ = nullptr;
  signal* next_free_ = nullptr;
};

/// The signals of one context. Thread-safe. Destroying it destroys them all.
class signal_pool {
public:
  signal_pool(ze_context_handle_t context, std::span<const pi_device> devices);

  /// One that is not set.
  ref<signal> take(signal_kind kind);
  /// Of the context's devices, the wholes, each once.
  std::size_t root_count() const { return roots_.size(); }

private:
  friend signal;
  struct shelf {
    std::vector<owned<ze_event_pool_handle_t>> blocks;
    std::deque<signal> signals;
    signal* first_free = nullptr;
  };
  signal& add_signal(shelf& to, signal_kind kind);

  ze_context_handle_t context_;
  std::vector<ze_device_handle_t> roots_;
  std::mutex mutex_;
  std::array<shelf, 3> shelves_; ///< By kind.
};

} // namespace pi::ze
