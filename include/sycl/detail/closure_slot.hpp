// How the runtime finds the accessors in a kernel's closure: it has the closure copied, and on the
// host the copy constructor of each slot reports its address. On the device a slot is plain data of
// the same layout.
#pragma once

#include <sycl/detail/export.hpp>
#include <sycl/detail/ref.hpp>

#include <cstdint>

namespace sycl::detail {

struct buffer_slot;

/// These do nothing unless this thread is copying a closure.
PISYCL_EXPORT void note_copy(const buffer_slot* slot);
PISYCL_EXPORT void note_local_copy(const void* slot);

struct buffer_slot {
  /// The accessor's first element. For a kernel, the runtime sets it in the bytes that it passes.
  void* first = nullptr;
  /// An accessor_state, or null. The device only compares it.
  counted* state = nullptr;

  buffer_slot() = default;
  explicit buffer_slot(counted* owned) noexcept : state(owned) {}
#ifndef __SYCL_DEVICE_ONLY__
  buffer_slot(const buffer_slot& other) noexcept : first(other.first), state(other.state) {
    if (state == nullptr) return;
    state->retain();
    note_copy(this);
  }
  buffer_slot& operator=(buffer_slot other) noexcept {
    first = other.first;
    std::swap(state, other.state);
    return *this;
  }
  ~buffer_slot() {
    if (state != nullptr) state->release();
  }
#endif
};

/// Local memory is handed out in multiples of this, which lets the compiler use wide loads.
inline constexpr std::size_t local_memory_unit = 16;

struct local_slot {
  std::uint32_t offset = 0; ///< In units, from the start of the launch's local memory.
  std::uint32_t number = 0; ///< Tells accessors apart. It is 0 for one without memory.

  local_slot() = default;
#ifndef __SYCL_DEVICE_ONLY__
  local_slot(const local_slot& other) noexcept : offset(other.offset), number(other.number) {
    if (number != 0) note_local_copy(this);
  }
  local_slot& operator=(const local_slot&) = default;
#endif
};

} // namespace sycl::detail
