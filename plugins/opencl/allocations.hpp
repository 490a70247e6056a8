#pragma once

#include "opencl/device.hpp"

namespace pi::opencl {

/// What one context has allocated from the driver: Intel's USM, or else SVM. Thread-safe.
class allocations {
public:
  /// That of the largest vector type, which is the most that a driver must grant.
  static constexpr cl_uint alignment = 128;

  /// Where an address lies within one allocation.
  struct place {
    void* base;
    std::size_t offset;
    pi_usm_kind kind;
  };

  /// `usm` is null for SVM.
  allocations(cl_context context, const usm_functions* usm);
  allocations(const allocations&) = delete;
  allocations& operator=(const allocations&) = delete;
  ~allocations();

  /// Null if memory is exhausted. Waits first if much is released but still in use.
  void* allocate(pi_usm_kind kind, const pi_device_t& device, std::size_t size);
  /// A pending kernel counts as using all memory, so the driver gets it back after `pending`.
  void release(void* base, std::vector<event_ref> pending) noexcept;
  /// Leaves the allocation to end with the driver's context.
  void abandon(void* base) noexcept;
  /// Gives the driver what was released and is no longer in use.
  void collect(bool waits = false) noexcept;

  /// Nothing for other memory.
  std::optional<place> locate(const void* pointer);
  /// The buffer whose storage is the whole allocation, or null if the driver makes none.
  cl_mem buffer_over(void* base);
  /// Lets `kernel` reach all SVM. `seen` is 0 at first, and the kernel's own.
  void list_for(cl_kernel kernel, std::uint64_t& seen);

private:
  struct allocation {
    std::size_t size;
    pi_usm_kind kind;
    mem_ref buffer;
  };
  struct released {
    void* base;
    std::size_t size;
    std::vector<event_ref> pending;
  };

  void* from_driver(pi_usm_kind kind, const pi_device_t& device, std::size_t size) const;

  const cl_context context_;
  const usm_functions* const usm_;
  std::mutex mutex_;
  std::map<void*, allocation, std::greater<>> live_;
  std::atomic<std::uint64_t> version_ = 1;
  std::vector<released> released_;
  std::atomic<std::size_t> released_bytes_ = 0;
};

} // namespace pi::opencl
