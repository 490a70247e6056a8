// The part of `buffer` that does not depend on its element type.
#pragma once

#include <sycl/detail/element_box.hpp>
#include <sycl/properties.hpp>

#include <memory>
#include <new>

namespace sycl {

/// Aligns to a cache line at least, so that kernels on the CPU use whole ones.
template <class T>
class buffer_allocator {
public:
  using value_type = T;

  buffer_allocator() = default;
  template <class U>
  buffer_allocator(const buffer_allocator<U>& /*other*/) noexcept {}

  T* allocate(std::size_t count) {
    if (count > __PTRDIFF_MAX__ / sizeof(T)) throw std::bad_array_new_length();
    return static_cast<T*>(::operator new(count * sizeof(T), alignment()));
  }
  void deallocate(T* memory, std::size_t /*count*/) noexcept {
    ::operator delete(const_cast<std::remove_const_t<T>*>(memory), alignment());
  }

  friend bool operator==(buffer_allocator /*a*/, buffer_allocator /*b*/) noexcept { return true; }
  friend bool operator!=(buffer_allocator /*a*/, buffer_allocator /*b*/) noexcept { return false; }

private:
  static std::align_val_t alignment() {
    return std::align_val_t{alignof(T) > 64 ? alignof(T) : 64};
  }
};

namespace detail {

class buffer_impl;

/// The owner of a buffer's host memory.
struct host_owner : counted {
  /// Whether the program can still see the memory.
  virtual bool is_shared() const noexcept { return false; }
};

template <class Pointer>
struct shared_owner final : host_owner {
  explicit shared_owner(Pointer shared) : pointer(std::move(shared)) {}
  bool is_shared() const noexcept override { return pointer.use_count() > 1; }
  Pointer pointer;
};

/// Memory from the user's allocator.
template <class T, class Allocator>
struct allocated_owner final : host_owner {
  allocated_owner(const Allocator& source, std::size_t elements)
      : allocator(source), count(elements), memory(allocator.allocate(count)) {}
  ~allocated_owner() override { allocator.deallocate(memory, count); }

  typename std::allocator_traits<Allocator>::template rebind_alloc<T> allocator;
  std::size_t count;
  T* memory;
};

/// The host memory that a buffer starts with, if any.
struct host_data {
  enum class use { read_write, read_only, uninitialized };

  const void* memory = nullptr;
  use how = use::read_write;
  /// Null if the memory is borrowed until the buffer is destroyed.
  ref<host_owner> owner;
};

/// Where a buffer's content goes when it is destroyed.
struct final_data : counted {
  virtual void write(const void* content) = 0;
};

template <class T>
inline constexpr bool is_weak_pointer = false;
template <class T>
inline constexpr bool is_weak_pointer<std::weak_ptr<T>> = true;
template <class T>
inline constexpr bool is_shared_pointer = false;
template <class T>
inline constexpr bool is_shared_pointer<std::shared_ptr<T>> = true;

template <class T, class Destination>
class final_destination final : public final_data {
public:
  final_destination(Destination destination, std::size_t count)
      : destination_(std::move(destination)), count_(count) {}

  void write(const void* content) override {
    if constexpr (is_weak_pointer<Destination>) {
      if (const auto locked = destination_.lock()) write_to(locked.get(), content);
    } else {
      write_to(destination_, content);
    }
  }

private:
  template <class Output>
  void write_to(Output output, const void* content) const {
    if constexpr (std::is_pointer_v<Output>) {
      if (output == nullptr || static_cast<const void*>(output) == content) return;
    }
    if constexpr (std::is_same_v<Output, void*>) {
      write_to(static_cast<std::remove_const_t<T>*>(output), content);
    } else {
      const T* const values = static_cast<const T*>(content);
      for (std::size_t i = 0; i < count_; ++i, ++output) *output = values[i];
    }
  }

  Destination destination_;
  std::size_t count_;
};

/// Throws errc::memory_allocation if the number overflows.
PISYCL_EXPORT std::size_t buffer_byte_size(const element_box& whole);
PISYCL_EXPORT ref<buffer_impl> make_buffer(const element_box& whole, std::size_t alignment,
                                           host_data data, const property_list& props);
PISYCL_EXPORT ref<buffer_impl> make_sub_buffer(const ref<buffer_impl>& parent,
                                               const element_box& part);
/// The buffer is from now on also used with elements of this alignment.
PISYCL_EXPORT void require_alignment(const ref<buffer_impl>& buffer, std::size_t alignment);
PISYCL_EXPORT bool is_sub_buffer(const ref<buffer_impl>& buffer) noexcept;
PISYCL_EXPORT const property_list& buffer_properties(const ref<buffer_impl>& buffer) noexcept;
/// A null `destination` turns the write-back off.
PISYCL_EXPORT void set_final_data(const ref<buffer_impl>& buffer, ref<final_data> destination);
PISYCL_EXPORT void set_write_back(const ref<buffer_impl>& buffer, bool enabled);

} // namespace detail
} // namespace sycl
