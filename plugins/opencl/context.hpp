#pragma once

#include "common/ref_counted.hpp"
#include "common/usm_pool_set.hpp"
#include "opencl/device.hpp"

/// A context of the driver, and its USM: Intel's if all devices have it, and else SVM.
struct pi_context_t : pi::ref_counted<pi_context_t> {
  /// Where an address lies within one of the driver's allocations.
  struct place {
    void* base;
    std::size_t size;
    std::size_t offset;
  };

  pi_context_t(std::vector<pi_device> members, pi::opencl::context_ref handle);

  /// The device of the context that is `device` or its nearest ancestor. Drivers need not take a
  /// sub-device in its place. Throws if there is none.
  pi_device_t& member(pi_device device) const;
  std::vector<cl_device_id> device_ids() const { return pi::opencl::ids_of(devices); }
  /// Null if there is no such memory. `device` is null for host memory.
  pi::common::usm_pool* pool_for(pi_usm_kind kind, pi_device device);
  /// Nothing for memory that is not the context's.
  std::optional<place> locate(const void* pointer);
  /// A buffer whose storage is the whole allocation.
  pi::opencl::mem_ref buffer_over(const place& allocation) const;
  /// Lets `kernel` reach all memory through its closure. `seen` is 0 at first, and the kernel's
  /// own.
  void expose_memory(cl_kernel kernel, std::uint64_t& seen);

  const std::vector<pi_device> devices;
  const pi::opencl::context_ref handle;
  /// Null with SVM.
  const pi::opencl::usm_functions* const usm;

private:
  class source;

  std::mutex mutex_;
  std::map<void*, std::size_t, std::greater<>> allocations_; ///< The driver's, with their sizes.
  std::atomic<std::uint64_t> version_ = 1;

public:
  pi::common::usm_pool_set memory;
};
