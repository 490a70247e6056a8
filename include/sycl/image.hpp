#pragma once

#include <sycl/buffer.hpp>
#include <sycl/image_accessor.hpp>

namespace sycl {

using image_allocator = buffer_allocator<std::byte>;

namespace property::image {
using use_host_ptr = buffer::use_host_ptr;
using use_mutex = buffer::use_mutex;
using context_bound = buffer::context_bound;
} // namespace property::image

namespace detail {

/// One dimension has no pitch, and nothing converts to this.
class no_pitch {
  explicit no_pitch() = default;
};
template <int Dimensions>
using image_pitch =
    std::conditional_t<Dimensions == 1, no_pitch, range<at_least_1(Dimensions - 1)>>;

/// What an output iterator takes. One that does not say takes bytes.
template <class Iterator>
auto element_of(Iterator*, int) -> typename Iterator::container_type::value_type;
template <class Iterator, class T = typename std::iterator_traits<Iterator>::value_type>
auto element_of(Iterator*, long) -> std::conditional_t<std::is_void_v<T>, std::byte, T>;
std::byte element_of(...);

/// What both kinds of image share: a buffer of bytes, and their layout.
template <int Dimensions, class AllocatorT>
class image_base {
public:
  using allocator_type = AllocatorT;

  range<Dimensions> get_range() const {
    range<Dimensions> extent;
    for (int axis = 0; axis < Dimensions; ++axis) extent[axis] = layout_.extent[axis];
    return extent;
  }
  template <int D = Dimensions, std::enable_if_t<(D > 1), int> = 0>
  range<D - 1> get_pitch() const {
    if constexpr (D == 2)
      return {layout_.row_pitch};
    else
      return {layout_.row_pitch, layout_.slice_pitch};
  }
  std::size_t size() const noexcept { return layout_.size(); }
  std::size_t byte_size() const noexcept { return layout_.byte_size(); }
  AllocatorT get_allocator() const { return bytes_.get_allocator(); }
  PISYCL_PROPERTY_INTERFACE

  friend const ref<buffer_impl>& impl_of(const image_base& a) noexcept { return impl_of(a.bytes_); }
  friend const void* identity_of(const image_base& a) noexcept { return identity_of(a.bytes_); }
  friend bool operator==(const image_base& a, const image_base& b) noexcept {
    return a.bytes_ == b.bytes_;
  }
  friend bool operator!=(const image_base& a, const image_base& b) noexcept { return !(a == b); }

protected:
  /// `data` is a raw or a shared pointer to void, and may be const or null.
  template <class Pointer>
  image_base(const Pointer& data, image_format format, const image_sampler* sampler,
             const range<Dimensions>& size, const image_pitch<Dimensions>* pitch,
             const AllocatorT& allocator, const property_list& props)
      : layout_(layout_of(format, sampler, size, pitch)),
        bytes_(as_bytes(data), layout_.byte_size(), allocator, props) {
    use_as_image(impl_of(bytes_), layout_, Dimensions, sampler != nullptr);
  }

  image_layout layout_;
  buffer<std::byte, 1, AllocatorT> bytes_;

private:
  template <class, int, access_mode, target, bool>
  friend class image_access;

  static image_layout layout_of(image_format format, const image_sampler* sampler,
                                const range<Dimensions>& size,
                                const image_pitch<Dimensions>* pitch) {
    std::size_t extent[3] = {1, 1, 1}, pitches[2] = {};
    for (int axis = 0; axis < Dimensions; ++axis) extent[axis] = size[axis];
    if constexpr (Dimensions > 1) {
      for (int axis = 0; pitch != nullptr && axis < Dimensions - 1; ++axis)
        pitches[axis] = (*pitch)[axis];
    }
    return make_image_layout(format, extent, pitches, sampler);
  }

  static std::byte* as_bytes(void* data) { return static_cast<std::byte*>(data); }
  static const std::byte* as_bytes(const void* data) { return static_cast<const std::byte*>(data); }
  /// Only a sampled image has a const one, and nothing writes to that.
  template <class Void>
  static std::shared_ptr<std::byte> as_bytes(const std::shared_ptr<Void>& data) {
    return {data, const_cast<std::byte*>(as_bytes(data.get()))};
  }

  const property_list& properties() const noexcept { return buffer_properties(impl_of(bytes_)); }
};

} // namespace detail

// The four constructors that start with some parameters: with and without a pitch and an allocator.
#define PISYCL_CONSTRUCTORS(name, data, sampler, ...)                                              \
  name(__VA_ARGS__, const range<Dimensions>& size, const property_list& props = {})                \
      : base(data, format, sampler, size, nullptr, AllocatorT(), props) {}                         \
  name(__VA_ARGS__, const range<Dimensions>& size, AllocatorT allocator,                           \
       const property_list& props = {})                                                            \
      : base(data, format, sampler, size, nullptr, allocator, props) {}                            \
  name(__VA_ARGS__, const range<Dimensions>& size, const detail::image_pitch<Dimensions>& pitch,   \
       const property_list& props = {})                                                            \
      : base(data, format, sampler, size, &pitch, AllocatorT(), props) {}                          \
  name(__VA_ARGS__, const range<Dimensions>& size, const detail::image_pitch<Dimensions>& pitch,   \
       AllocatorT allocator, const property_list& props = {})                                      \
      : base(data, format, sampler, size, &pitch, allocator, props) {}

template <int Dimensions = 1, class AllocatorT = image_allocator>
class unsampled_image : public detail::image_base<Dimensions, AllocatorT> {
  using base = detail::image_base<Dimensions, AllocatorT>;

public:
  PISYCL_CONSTRUCTORS(unsampled_image, static_cast<void*>(nullptr), nullptr, image_format format)
  PISYCL_CONSTRUCTORS(unsampled_image, data, nullptr, void* data, image_format format)
  PISYCL_CONSTRUCTORS(unsampled_image, data, nullptr, const std::shared_ptr<void>& data,
                      image_format format)

  template <class DataT, access_mode Mode = detail::default_mode<DataT>,
            image_target Target = image_target::device>
  unsampled_image_accessor<DataT, Dimensions, Mode, Target>
  get_access(handler& cgh, const property_list& props = {}) {
    return {*this, cgh, props};
  }
  template <class DataT, access_mode Mode = detail::default_mode<DataT>>
  host_unsampled_image_accessor<DataT, Dimensions, Mode>
  get_host_access(const property_list& props = {}) {
    return {*this, props};
  }

  /// The destination gets the image's bytes, padding included, as elements of its own type.
  template <class Destination = std::nullptr_t>
  void set_final_data(Destination destination = nullptr) {
    if constexpr (std::is_null_pointer_v<Destination> || std::is_pointer_v<Destination>) {
      this->bytes_.set_final_data(static_cast<void*>(destination));
    } else if constexpr (detail::is_weak_pointer<Destination> ||
                         detail::is_shared_pointer<Destination>) {
      this->bytes_.set_final_data(std::weak_ptr<void>(destination));
    } else {
      using element = decltype(detail::element_of(&destination, 0));
      detail::set_final_data(impl_of(this->bytes_),
                             new detail::final_destination<element, Destination>(
                                 std::move(destination), this->byte_size() / sizeof(element)));
    }
  }
  void set_write_back(bool flag = true) { this->bytes_.set_write_back(flag); }
};

template <int Dimensions = 1, class AllocatorT = image_allocator>
class sampled_image : public detail::image_base<Dimensions, AllocatorT> {
  using base = detail::image_base<Dimensions, AllocatorT>;

public:
  PISYCL_CONSTRUCTORS(sampled_image, data, &sampler, const void* data, image_format format,
                      image_sampler sampler)
  PISYCL_CONSTRUCTORS(sampled_image, data, &sampler, const std::shared_ptr<const void>& data,
                      image_format format, image_sampler sampler)

  template <class DataT, image_target Target = image_target::device>
  sampled_image_accessor<DataT, Dimensions, Target> get_access(handler& cgh,
                                                               const property_list& props = {}) {
    return {*this, cgh, props};
  }
  template <class DataT>
  host_sampled_image_accessor<DataT, Dimensions> get_host_access(const property_list& props = {}) {
    return {*this, props};
  }
};

#undef PISYCL_CONSTRUCTORS

// An image has the properties of its buffer.
template <class Property, int D, class A>
struct is_property_of<Property, unsampled_image<D, A>>
    : is_property_of<Property, buffer<std::byte, 1, A>> {};
template <class Property, int D, class A>
struct is_property_of<Property, sampled_image<D, A>>
    : is_property_of<Property, buffer<std::byte, 1, A>> {};

} // namespace sycl

template <int D, class A>
struct std::hash<sycl::unsampled_image<D, A>>
    : sycl::detail::identity_hash<sycl::unsampled_image<D, A>> {};
template <int D, class A>
struct std::hash<sycl::sampled_image<D, A>>
    : sycl::detail::identity_hash<sycl::sampled_image<D, A>> {};
