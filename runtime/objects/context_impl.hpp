#pragma once

#include "objects/device_impl.hpp"
#include "programs/kernel_cache.hpp"

#include <atomic>
#include <memory>
#include <unordered_set>

namespace sycl::detail {

class context_impl final : public counted {
public:
  /// Throws errc::invalid unless there are devices, all of one platform. Makes the plugin's
  /// context, unless it is `adopted`.
  context_impl(const std::vector<device>& members, async_handler handler, property_list props,
               context_handle adopted = {});
  ~context_impl() override;

  pi_context native() const { return handle_.get(); }
  platform_impl& platform() const { return impl_of(devices.front())->platform(); }
  const plugin& api() const { return platform().api(); }
  /// The place in `devices` of `member`, or of its nearest ancestor. Throws errc::invalid if it has
  /// none.
  std::size_t index_of(const device_impl& member) const;
  kernel_cache& kernels(const device_impl& member) const { return *kernels_[index_of(member)]; }

  /// Null if there is not enough memory. `owner` is null for host memory.
  void* allocate(pi_usm_kind kind, const device_impl* owner, std::size_t size,
                 std::size_t alignment, bool is_read_only = false);
  /// As sycl::free.
  void free(void* pointer);
  /// The kind is unknown outside of the live allocations.
  pi_usm_allocation find(const void* pointer);
  void add_deleter(std::function<void()> deleter);

  const std::vector<device> devices;
  const async_handler on_error;
  const property_list properties;

private:
  /// Frees once all is done that is enqueued, or was held up to `serial`.
  void free_later(const pi_usm_allocation& allocation, std::uint64_t serial);

  context_handle handle_;
  std::vector<std::unique_ptr<kernel_cache>> kernels_;

  std::mutex mutex_;
  std::vector<std::function<void()>> deleters_;
  /// Allocations that the user has freed while commands were pending.
  std::unordered_set<const void*> deferred_;
  std::atomic<bool> has_deferred_ = false;
};

} // namespace sycl::detail
