#pragma once

#include <sycl/accessor.hpp>
#include <sycl/detail/buffer_data.hpp>
#include <sycl/device_copyable.hpp>
#include <sycl/host_accessor.hpp>

namespace sycl {

template <class T, int Dimensions = 1, class AllocatorT = buffer_allocator<std::remove_const_t<T>>>
class buffer : public detail::handle<detail::buffer_impl> {
  static_assert(is_device_copyable_v<T>, "the elements of a buffer must be device copyable");

  using mutable_type = std::remove_const_t<T>;
  using extent = const range<Dimensions>&;
  using props = const property_list&;
  // Only the guides below deduce it, since they tell an allocator from a property.
  using allocator_arg = typename std::enable_if<true, AllocatorT>::type;
  using host_data = detail::host_data;

  template <class Container>
  using if_container = std::enable_if_t<
      Dimensions == 1 &&
          std::is_convertible_v<decltype(std::data(std::declval<Container&>())), const T*>,
      decltype(static_cast<int>(std::size(std::declval<Container&>())))>;
  template <class Iterator>
  using category = typename std::iterator_traits<Iterator>::iterator_category;
  template <class Iterator>
  using if_iterator = std::enable_if_t<Dimensions == 1 && sizeof(category<Iterator>), int>;
  template <class U>
  using if_mutable = std::enable_if_t<!std::is_const_v<U>, int>;
  template <class U, int D>
  using reinterpreted = buffer<
      U, D,
      typename std::allocator_traits<AllocatorT>::template rebind_alloc<std::remove_const_t<U>>>;

public:
  using value_type = T;
  using reference = value_type&;
  using const_reference = const value_type&;
  using allocator_type = AllocatorT;

  buffer(extent size, allocator_arg allocator, props p = {})
      : buffer(host_data(), size, allocator, p) {}
  buffer(extent size, props p = {}) : buffer(size, AllocatorT(), p) {}

  buffer(T* data, extent size, allocator_arg allocator, props p = {})
      : buffer(borrow(data), size, allocator, p) {}
  buffer(T* data, extent size, props p = {}) : buffer(data, size, AllocatorT(), p) {}

  template <class U = T, if_mutable<U> = 0>
  buffer(const T* data, extent size, allocator_arg allocator, props p = {})
      : buffer(borrow(data), size, allocator, p) {}
  template <class U = T, if_mutable<U> = 0>
  buffer(const T* data, extent size, props p = {}) : buffer(data, size, AllocatorT(), p) {}

  template <class Container, if_container<Container> = 0>
  buffer(Container& container, allocator_arg allocator, props p = {})
      : buffer(std::data(container), range<1>(std::size(container)), allocator, p) {}
  template <class Container, if_container<Container> = 0>
  buffer(Container& container, props p = {}) : buffer(container, AllocatorT(), p) {}

  buffer(const std::shared_ptr<T>& data, extent size, allocator_arg allocator, props p = {})
      : buffer(share(data), size, allocator, p) {}
  buffer(const std::shared_ptr<T>& data, extent size, props p = {})
      : buffer(data, size, AllocatorT(), p) {}
  // Templates, so that a std::unique_ptr<T[]>, which converts to both, has a best match.
  template <class = void>
  buffer(const std::shared_ptr<T[]>& data, extent size, allocator_arg allocator, props p = {})
      : buffer(share(data), size, allocator, p) {}
  template <class = void>
  buffer(const std::shared_ptr<T[]>& data, extent size, props p = {})
      : buffer(data, size, AllocatorT(), p) {}

  template <class Iterator, if_iterator<Iterator> = 0>
  buffer(Iterator first, Iterator last, allocator_arg allocator, props p = {})
      : handle(detail::ref<detail::buffer_impl>()), allocator_(allocator) {
    if constexpr (std::is_base_of_v<std::forward_iterator_tag, category<Iterator>>) {
      adopt_copy(first, last, p);
    } else {
      const std::vector<mutable_type> values(first, last);
      adopt_copy(values.begin(), values.end(), p);
    }
  }
  template <class Iterator, if_iterator<Iterator> = 0>
  buffer(Iterator first, Iterator last, props p = {}) : buffer(first, last, AllocatorT(), p) {}

  buffer(buffer& parent, const id<Dimensions>& offset, extent size)
      : handle(detail::make_sub_buffer(parent.impl_,
                                       detail::make_box<T>(parent.range_, size, offset))),
        range_(size), allocator_(parent.allocator_) {}

  range<Dimensions> get_range() const { return range_; }
  std::size_t size() const noexcept { return range_.size(); }
  std::size_t byte_size() const noexcept { return size() * sizeof(T); }
  std::size_t get_count() const { return size(); }
  std::size_t get_size() const { return byte_size(); }
  AllocatorT get_allocator() const { return allocator_; }
  bool is_sub_buffer() const { return detail::is_sub_buffer(impl_); }
  PISYCL_PROPERTY_INTERFACE

  template <access_mode Mode = detail::default_mode<T>, target Target = target::device>
  accessor<T, Dimensions, Mode, Target> get_access(handler& cgh) {
    return {*this, cgh};
  }
  template <access_mode Mode = detail::default_mode<T>, target Target = target::device>
  accessor<T, Dimensions, Mode, Target> get_access(handler& cgh, range<Dimensions> size,
                                                   id<Dimensions> offset = {}) {
    return {*this, cgh, size, offset};
  }
  template <access_mode Mode>
  accessor<T, Dimensions, Mode, target::host_buffer> get_access() {
    return {*this};
  }
  template <access_mode Mode>
  accessor<T, Dimensions, Mode, target::host_buffer> get_access(range<Dimensions> size,
                                                                id<Dimensions> offset = {}) {
    return {*this, size, offset};
  }
  template <class... Args>
  auto get_access(Args&&... args) {
    return accessor(*this, std::forward<Args>(args)...);
  }
  template <class... Args>
  auto get_host_access(Args&&... args) {
    return host_accessor(*this, std::forward<Args>(args)...);
  }

  template <class Destination = std::nullptr_t>
  void set_final_data(Destination destination = nullptr) {
    if constexpr (std::is_null_pointer_v<Destination>) {
      detail::set_final_data(impl_, {});
    } else if constexpr (detail::is_shared_pointer<Destination>) {
      set_final_data(typename Destination::weak_type(destination));
    } else {
      detail::set_final_data(
          impl_, new detail::final_destination<T, Destination>(std::move(destination), size()));
    }
  }
  void set_write_back(bool flag = true) { detail::set_write_back(impl_, flag); }

  template <class ReinterpretT, int ReinterpretDim>
  reinterpreted<ReinterpretT, ReinterpretDim> reinterpret(range<ReinterpretDim> size) const {
    using result = reinterpreted<ReinterpretT, ReinterpretDim>;
    if (detail::buffer_byte_size(result::whole(size)) != byte_size())
      detail::throw_error(errc::invalid, "a reinterpreted buffer must keep its size in bytes");
    detail::require_alignment(impl_, alignof(ReinterpretT));
    return result(impl_, size, typename result::allocator_type(allocator_));
  }
  template <class ReinterpretT, int ReinterpretDim = Dimensions,
            std::enable_if_t<ReinterpretDim == 1 || (ReinterpretDim == Dimensions &&
                                                     sizeof(ReinterpretT) == sizeof(T)),
                             int> = 0>
  reinterpreted<ReinterpretT, ReinterpretDim> reinterpret() const {
    if constexpr (ReinterpretDim == 1) {
      return reinterpret<ReinterpretT>(range<1>(byte_size() / sizeof(ReinterpretT)));
    } else {
      return reinterpret<ReinterpretT>(range_);
    }
  }

private:
  template <class, int, class>
  friend class buffer;
  friend struct detail::builder;

  buffer(const detail::ref<detail::buffer_impl>& impl, extent size, AllocatorT allocator)
      : handle(impl), range_(size), allocator_(allocator) {}

  buffer(host_data data, extent size, const AllocatorT& allocator, props p)
      : handle(detail::ref<detail::buffer_impl>()), range_(size), allocator_(allocator) {
    // With the default allocator the runtime allocates, and only if it needs host memory.
    if constexpr (!std::is_same_v<AllocatorT, buffer_allocator<mutable_type>>) {
      if (data.memory == nullptr) data = allocate(host_data::use::uninitialized);
    }
    impl_ = detail::make_buffer(whole(size), alignof(T), std::move(data), p);
  }

  static detail::element_box whole(extent size) {
    return detail::make_box<T>(size, size, id<Dimensions>());
  }
  template <class U>
  static host_data borrow(U* data) {
    return {data, std::is_const_v<U> ? host_data::use::read_only : host_data::use::read_write, {}};
  }
  template <class Pointer>
  static host_data share(const Pointer& data) {
    host_data shared = borrow(data.get());
    shared.owner = new detail::shared_owner<Pointer>(data);
    return shared;
  }
  host_data allocate(host_data::use how) const {
    const std::size_t count = detail::buffer_byte_size(whole(range_)) / sizeof(T);
    auto* const owner = new detail::allocated_owner<mutable_type, AllocatorT>(allocator_, count);
    return {owner->memory, how, owner};
  }
  template <class Iterator>
  void adopt_copy(Iterator first, Iterator last, props p) {
    range_[0] = static_cast<std::size_t>(std::distance(first, last));
    host_data data = allocate(host_data::use::read_write);
    std::uninitialized_copy(first, last,
                            static_cast<mutable_type*>(const_cast<void*>(data.memory)));
    impl_ = detail::make_buffer(whole(range_), alignof(T), std::move(data), p);
  }

  const property_list& properties() const noexcept { return detail::buffer_properties(impl_); }

  range<Dimensions> range_;
  AllocatorT allocator_;
};

namespace detail {
template <class Allocator>
using if_allocator = decltype(std::declval<Allocator&>().allocate(0));
template <class Iterator>
using iterated = typename std::iterator_traits<Iterator>::value_type;
} // namespace detail

template <class Iterator, class AllocatorT, class = detail::if_allocator<AllocatorT>>
buffer(Iterator, Iterator, AllocatorT, const property_list& = {})
    -> buffer<detail::iterated<Iterator>, 1, AllocatorT>;
template <class Iterator>
buffer(Iterator, Iterator, const property_list& = {}) -> buffer<detail::iterated<Iterator>, 1>;
template <class T, int Dimensions, class AllocatorT, class = detail::if_allocator<AllocatorT>>
buffer(const T*, const range<Dimensions>&, AllocatorT, const property_list& = {})
    -> buffer<T, Dimensions, AllocatorT>;
template <class T, int Dimensions>
buffer(const T*, const range<Dimensions>&, const property_list& = {}) -> buffer<T, Dimensions>;
template <class T, int Dimensions, class AllocatorT, class = detail::if_allocator<AllocatorT>>
buffer(const std::shared_ptr<T>&, const range<Dimensions>&, AllocatorT, const property_list& = {})
    -> buffer<std::remove_extent_t<T>, Dimensions, AllocatorT>;
template <class Container, class AllocatorT, class = detail::if_allocator<AllocatorT>>
buffer(Container&, AllocatorT, const property_list& = {})
    -> buffer<typename Container::value_type, 1, AllocatorT>;
template <class Container, class = decltype(std::data(std::declval<Container&>()))>
buffer(Container&, const property_list& = {}) -> buffer<typename Container::value_type, 1>;

template <class T, int D, class A>
struct is_property_of<property::buffer::use_host_ptr, buffer<T, D, A>> : std::true_type {};
template <class T, int D, class A>
struct is_property_of<property::buffer::use_mutex, buffer<T, D, A>> : std::true_type {};
template <class T, int D, class A>
struct is_property_of<property::buffer::context_bound, buffer<T, D, A>> : std::true_type {};

} // namespace sycl

template <class T, int D, class A>
struct std::hash<sycl::buffer<T, D, A>> : sycl::detail::identity_hash<sycl::buffer<T, D, A>> {};
