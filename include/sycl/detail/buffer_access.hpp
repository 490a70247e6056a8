// What `accessor` and `host_accessor` share: all that ties them to a buffer.
#pragma once

#include <sycl/detail/closure_slot.hpp>
#include <sycl/detail/element_access.hpp>
#include <sycl/detail/target.hpp>
#include <sycl/properties.hpp>

namespace sycl {

class handler;
template <class T, int Dimensions, class AllocatorT>
class buffer;

template <access_mode Mode>
struct mode_tag_t {
  explicit mode_tag_t() = default;
};
template <access_mode Mode, target Target>
struct mode_target_tag_t : mode_tag_t<Mode> {
  explicit mode_target_tag_t() = default;
};

inline constexpr mode_tag_t<access_mode::read> read_only{};
inline constexpr mode_tag_t<access_mode::write> write_only{};
inline constexpr mode_tag_t<access_mode::read_write> read_write{};
inline constexpr mode_target_tag_t<access_mode::read, target::host_task> read_only_host_task{};
inline constexpr mode_target_tag_t<access_mode::write, target::host_task> write_only_host_task{};
inline constexpr mode_target_tag_t<access_mode::read_write, target::host_task>
    read_write_host_task{};

namespace detail {

class buffer_impl;

/// What the copies of an accessor share, as far as the headers need it.
struct accessor_state : counted {
  explicit accessor_state(property_list props) : properties(std::move(props)) {}

  property_list properties;
  /// The first element on the host, once a host accessor or a host task has it.
  void* host_first = nullptr;
};

/// Checks an access and, given a handler, makes it a requirement. For target::host_buffer it blocks
/// until the data is on the host.
PISYCL_EXPORT ref<accessor_state> open_access(const ref<buffer_impl>& source,
                                              const element_box& box, access_mode mode,
                                              target where, handler* cgh,
                                              const property_list& props);

// For deduction guides. Nothing is deduced from these, so a number or a braced list will do.
template <int Dimensions>
using range_like = range<at_least_1(Dimensions)>;
template <int Dimensions>
using id_like = id<at_least_1(Dimensions)>;

template <class T>
inline constexpr access_mode default_mode =
    std::is_const_v<T> ? access_mode::read : access_mode::read_write;

template <class T, access_mode Mode>
using global_element = element_for<T, Mode, access::address_space::global_space>;

template <class DataT, int Dimensions, access_mode Mode, target Target>
class buffer_access : public element_access<buffer_access<DataT, Dimensions, Mode, Target>,
                                            global_element<DataT, Mode>, Dimensions> {
  static_assert(!std::is_const_v<DataT> || Mode == access_mode::read,
                "an accessor to const elements must be read-only");

  using element = global_element<DataT, Mode>;
  static constexpr int dims = at_least_1(Dimensions);
  using range_type = range<dims>;
  using tag = mode_tag_t<Mode>;
  using props = const property_list&;

  template <class T, class Allocator>
  using source = buffer<T, dims, Allocator>&;
  template <class T, bool Allowed = true>
  using if_views =
      std::enable_if_t<Allowed && (std::is_same_v<T, DataT> || std::is_same_v<const T, DataT>),
                       int>;
  static constexpr bool ranged = Dimensions > 0;
  static constexpr bool grouped = Target != target::host_buffer;

public:
  buffer_access() = default;

  // Each form comes with and without a tag, which only serves deduction.
#define PISYCL_FORM(allowed, arguments, ...)                                                       \
  template <class T, class A, if_views<T, allowed> = 0>                                            \
  buffer_access(__VA_ARGS__, props p = {}) : buffer_access(p, PISYCL_LIST arguments) {}            \
  template <class T, class A, if_views<T, allowed> = 0>                                            \
  buffer_access(__VA_ARGS__, tag, props p = {}) : buffer_access(p, PISYCL_LIST arguments) {}
#define PISYCL_LIST(...) __VA_ARGS__
  PISYCL_FORM(true, (b, nullptr, whole(b), {}), source<T, A> b)
  PISYCL_FORM(ranged, (b, nullptr, size, {}), source<T, A> b, range_type size)
  PISYCL_FORM(ranged, (b, nullptr, size, at), source<T, A> b, range_type size, id<dims> at)
  PISYCL_FORM(grouped, (b, &cgh, whole(b), {}), source<T, A> b, handler& cgh)
  PISYCL_FORM((grouped && ranged), (b, &cgh, size, {}), source<T, A> b, handler& cgh,
              range_type size)
  PISYCL_FORM((grouped && ranged), (b, &cgh, size, at), source<T, A> b, handler& cgh,
              range_type size, id<dims> at)
#undef PISYCL_LIST
#undef PISYCL_FORM

  /// Any accessor that can read converts to a read-only one.
  template <class T, access_mode OtherMode,
            std::enable_if_t<std::is_same_v<const T, const DataT> &&
                                 (OtherMode == Mode || (OtherMode == access_mode::read_write &&
                                                        Mode == access_mode::read)),
                             int> = 0>
  buffer_access(const buffer_access<T, Dimensions, OtherMode, Target>& other)
      : slot_(other.slot_), extent_(other.extent_), size_(other.size_), offset_(other.offset_),
        is_placeholder_(other.is_placeholder_) {}

  bool is_placeholder() const noexcept { return is_placeholder_ != 0; }
  id<dims> get_offset() const noexcept { return offset_; }
  PISYCL_PROPERTY_INTERFACE

  friend const buffer_slot& slot_of(const buffer_access& a) noexcept { return a.slot_; }
  friend const void* identity_of(const buffer_access& a) noexcept { return a.slot_.state; }

protected:
  static constexpr bool is_assignable = Mode != access_mode::read && Mode != access_mode::atomic;

  typename element::value_type* buffer_start() const noexcept {
    __pisycl_take_buffer_pointer();
    return first() - row_major(offset_, extent_);
  }

private:
  template <class, int, access_mode, target>
  friend class buffer_access;
  friend class element_access<buffer_access, element, Dimensions>;
  friend class subscripts<buffer_access, element, Dimensions>;

  template <class Buffer>
  buffer_access(props p, Buffer& b, handler* cgh, range_type size, id<dims> offset)
      : slot_(open_access(impl_of(b), make_box<DataT>(b.get_range(), size, offset), Mode, Target,
                          cgh, p)
                  .detach()),
        extent_(b.get_range()), size_(size), offset_(offset),
        is_placeholder_(grouped && cgh == nullptr) {
    if constexpr (!grouped) slot_.first = state().host_first;
  }

  template <class Buffer>
  static range_type whole(const Buffer& b) {
    if constexpr (ranged) {
      return b.get_range();
    } else {
      return b.size() == 0 ? 0 : 1;
    }
  }

  const accessor_state& state() const noexcept {
    return *static_cast<accessor_state*>(slot_.state);
  }
  property_list properties() const {
    return slot_.state != nullptr ? state().properties : property_list();
  }

  typename element::value_type* first() const noexcept {
    void* address = slot_.first;
#ifndef __SYCL_DEVICE_ONLY__
    if (grouped && slot_.state != nullptr) address = state().host_first;
#endif
    return static_cast<typename element::value_type*>(address);
  }
  const range_type& extent() const noexcept { return extent_; }
  const range_type& shape() const noexcept { return size_; }

  buffer_slot slot_;
  range_type extent_;
  range_type size_;
  id<dims> offset_;
  // A whole word: only one of the two compilations could reuse padding at the end.
  std::size_t is_placeholder_ = 0;
};

} // namespace detail
} // namespace sycl
