#pragma once

#include <sycl/accessor.hpp>
#include <sycl/detail/primitives.hpp>

namespace sycl {
namespace detail {

/// Reserves the box in the local memory of the handler's kernel.
PISYCL_EXPORT void open_local_access(local_slot& slot, handler& cgh, const element_box& box,
                                     std::size_t alignment);

template <class T, access_mode Mode>
using local_element = element_for<T, Mode, access::address_space::local_space>;

template <class DataT, int Dimensions, access_mode Mode>
class local_access : public element_access<local_access<DataT, Dimensions, Mode>,
                                           local_element<DataT, Mode>, Dimensions> {
  using element = local_element<DataT, Mode>;
  static constexpr int dims = at_least_1(Dimensions);

public:
  local_access() = default;
  template <int D = Dimensions, std::enable_if_t<D == 0, int> = 0>
  local_access(handler& cgh, const property_list& /*props*/ = {}) {
    open(1, cgh);
  }
  template <int D = Dimensions, std::enable_if_t<(D > 0), int> = 0>
  local_access(range<dims> size, handler& cgh, const property_list& /*props*/ = {}) {
    open(size, cgh);
  }
  template <class T, std::enable_if_t<std::is_same_v<const T, DataT>, int> = 0>
  local_access(const local_access<T, Dimensions, Mode>& other) : slot_(other.slot_) {
    for (int d = 0; d < dims; ++d) size_[d] = other.size_[d];
  }

  local_ptr<DataT> get_pointer() const noexcept { return local_ptr<DataT>(first()); }
  PISYCL_PROPERTY_INTERFACE

  friend std::size_t offset_of(const local_access& a) noexcept {
    return a.slot_.offset * local_memory_unit;
  }
  friend std::size_t identity_of(const local_access& a) noexcept { return a.slot_.number; }

protected:
  static constexpr bool is_assignable = !std::is_const_v<DataT> && Mode != access_mode::atomic;

  DataT* first() const noexcept {
#ifdef __SYCL_DEVICE_ONLY__
    void* const address =
        static_cast<char*>(__pisycl_local_memory()) + slot_.offset * local_memory_unit;
    return static_cast<DataT*>(address);
#else
    return nullptr;
#endif
  }

private:
  template <class, int, access_mode>
  friend class local_access;
  friend class element_access<local_access, element, Dimensions>;
  friend class subscripts<local_access, element, Dimensions>;

  void open(range<dims> size, handler& cgh) {
    open_local_access(slot_, cgh, make_box<DataT>(size, size, id<dims>()), alignof(DataT));
    // A size that does not fit here exceeds every device's local memory, so it never runs.
    for (int d = 0; d < dims; ++d) size_[d] = static_cast<std::uint32_t>(size[d]);
  }

  /// No property applies to local memory.
  static property_list properties() { return {}; }

  range<dims> shape() const noexcept {
    return make_index<range<dims>>([this](int d) { return std::size_t{size_[d]}; });
  }
  range<dims> extent() const noexcept { return shape(); }

  local_slot slot_;
  std::uint32_t size_[dims] = {};
};

} // namespace detail

template <class DataT, int Dimensions = 1>
class local_accessor : public detail::local_access<DataT, Dimensions, access_mode::read_write> {
  using base = detail::local_access<DataT, Dimensions, access_mode::read_write>;

public:
  template <access::decorated IsDecorated>
  using accessor_ptr = local_ptr<DataT, IsDecorated>;

  PISYCL_ACCESSOR_MEMBERS(local_accessor)

  template <access::decorated IsDecorated>
  accessor_ptr<IsDecorated> get_multi_ptr() const noexcept {
    return accessor_ptr<IsDecorated>(this->first());
  }
};

/// The local accessor of SYCL 1.2.1.
template <class DataT, int Dimensions, access_mode AccessMode, access::placeholder IsPlaceholder>
class accessor<DataT, Dimensions, AccessMode, target::local, IsPlaceholder>
    : public detail::local_access<DataT, Dimensions, AccessMode> {
  using base = detail::local_access<DataT, Dimensions, AccessMode>;

public:
  PISYCL_ACCESSOR_MEMBERS(accessor)
};

} // namespace sycl

template <class T, int D>
struct std::hash<sycl::local_accessor<T, D>>
    : sycl::detail::identity_hash<sycl::local_accessor<T, D>> {};
