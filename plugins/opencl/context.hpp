#pragma once

#include "common/ref_counted.hpp"
#include "common/usm_pool_set.hpp"
#include "opencl/allocations.hpp"

#include <shared_mutex>

/// A context of the driver, and its USM: Intel's if all devices have it, and else SVM.
struct pi_context_t : pi::ref_counted<pi_context_t> {
  pi_context_t(std::vector<pi_device> members, pi::opencl::context_ref handle);
  ~pi_context_t();

  /// The device of the context that is `device` or its nearest ancestor. Drivers need not take a
  /// sub-device in its place. Throws if there is none.
  pi_device_t& member(pi_device device) const;
  std::vector<cl_device_id> device_ids() const { return pi::opencl::ids_of(devices); }
  /// Null if there is no such memory. `device` is null for host memory.
  pi::common::usm_pool* pool_for(pi_usm_kind kind, pi_device device);
  /// Keeps the block that holds `pointer` from other use until the driver has destroyed `view`.
  void keep_for(cl_mem view, const void* pointer);
  /// Gives false unless `pointer` is the start of a live block.
  bool free(void* pointer);
  /// Lets `kernel` reach all memory through its closure. `seen` is 0 at first, and the kernel's
  /// own.
  void expose_memory(cl_kernel kernel, std::uint64_t& seen);

  const std::vector<pi_device> devices;
  const pi::opencl::context_ref handle;
  /// Null with SVM.
  const pi::opencl::usm_functions* const usm;
  /// With SVM, a launch shares it from listing the allocations until it is enqueued.
  std::shared_mutex releasing;
  pi::opencl::allocations allocations;
  pi::common::usm_pool_set memory;

private:
  struct viewed_block {
    std::weak_ptr<void> views;
    bool is_freed = false;
  };

  std::mutex mutex_;
  std::map<void*, viewed_block> viewed_;
  std::atomic<bool> has_viewed_ = false;
};
