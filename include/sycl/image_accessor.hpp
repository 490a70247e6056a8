#pragma once

#include <sycl/accessor.hpp>
#include <sycl/detail/texels.hpp>

namespace sycl {

template <int Dimensions, class AllocatorT>
class unsampled_image;
template <int Dimensions, class AllocatorT>
class sampled_image;

namespace detail {

constexpr target target_of(image_target where) {
  return where == image_target::device ? target::device : target::host_task;
}

/// What the four image accessors share: an accessor to the image's bytes, and their layout.
template <class DataT, int Dimensions, access_mode Mode, target Target, bool IsSampled>
class image_access {
  using color = std::remove_const_t<DataT>;
  using element = typename color::element_type;
  static constexpr bool is_integer = std::is_integral_v<element>;
  using channels = texels<std::conditional_t<is_integer, element, float>, Dimensions, IsSampled>;
  using scalar = std::conditional_t<IsSampled, float, int>;

  static_assert(std::is_same_v<color, vec<element, 4>> &&
                    (sizeof(element) == 4 || std::is_same_v<element, half>),
                "an image accessor's type is int4, uint4, float4 or half4");
  static_assert(!std::is_const_v<DataT> || Mode == access_mode::read,
                "an accessor to const elements must be read-only");

  template <class Allocator>
  using image = std::conditional_t<IsSampled, sampled_image<Dimensions, Allocator>,
                                   unsampled_image<Dimensions, Allocator>>;
  template <class Image, bool IsOnHost>
  using if_source = std::enable_if_t<std::is_same_v<Image, image<typename Image::allocator_type>> &&
                                         IsOnHost == (Target == target::host_buffer),
                                     int>;

public:
  using value_type = std::conditional_t<Mode == access_mode::read, const DataT, DataT>;
  using reference = value_type&;
  using const_reference = const DataT&;

  template <class Image, if_source<Image, false> = 0>
  image_access(Image& source, handler& cgh, const property_list& props = {})
      : layout_(checked(source.layout_, Target == target::device ? &cgh : nullptr)),
        bytes_(source.bytes_, cgh, props) {}
  template <class Image, if_source<Image, true> = 0>
  image_access(Image& source, const property_list& props = {})
      : layout_(checked(source.layout_, nullptr)), bytes_(source.bytes_, props) {}
  /// Read-only accessors convert between `DataT` and `const DataT`.
  template <
      class T,
      std::enable_if_t<std::is_same_v<const T, const DataT> && Mode == access_mode::read, int> = 0>
  image_access(const image_access<T, Dimensions, Mode, Target, IsSampled>& other)
      : layout_(other.layout_), bytes_(other.bytes_) {}

  std::size_t size() const noexcept { return layout_.size(); }

  template <class CoordT, access_mode M = Mode, std::enable_if_t<M != access_mode::write, int> = 0>
  color read(const CoordT& coords) const noexcept {
    scalar at[3] = {};
    spread(coords, at);
    typename channels::color found;
    if constexpr (IsSampled)
      found = view().sample(at);
    else
      found = view().read(at);
    const auto& c = found.channel;
    return color(element(c[0]), element(c[1]), element(c[2]), element(c[3]));
  }

  template <class CoordT, access_mode M = Mode, std::enable_if_t<M != access_mode::read, int> = 0>
  void write(const CoordT& coords, const DataT& value) const {
    int at[3] = {};
    spread(coords, at);
    view().write(at, {{value[0], value[1], value[2], value[3]}});
  }

  template <class Property>
  bool has_property() const noexcept {
    return bytes_.template has_property<Property>();
  }
  template <class Property>
  Property get_property() const {
    return bytes_.template get_property<Property>();
  }

  friend const buffer_slot& slot_of(const image_access& a) noexcept { return slot_of(a.bytes_); }
  friend const void* identity_of(const image_access& a) noexcept { return identity_of(a.bytes_); }
  friend bool operator==(const image_access& a, const image_access& b) noexcept {
    return a.bytes_ == b.bytes_;
  }
  friend bool operator!=(const image_access& a, const image_access& b) noexcept {
    return !(a == b);
  }

private:
  template <class, int, access_mode, target, bool>
  friend class image_access;

  static image_layout checked(const image_layout& layout, handler* cgh) {
    check_image_access(layout, is_integer, cgh);
    return layout;
  }

  static void spread(const std::conditional_t<Dimensions == 1, scalar,
                                              vec<scalar, Dimensions == 2 ? 2 : 4>>& coords,
                     scalar (&at)[3]) {
    if constexpr (Dimensions == 1)
      at[0] = coords;
    else
      for (int axis = 0; axis < Dimensions; ++axis) at[axis] = coords[axis];
  }

  channels view() const { return {layout_, bytes_.begin()}; }

  image_layout layout_;
  accessor<std::byte, 1, Mode, Target> bytes_;
};

} // namespace detail

template <class DataT, int Dimensions, access_mode AccessMode,
          image_target AccessTarget = image_target::device>
class unsampled_image_accessor
    : public detail::image_access<DataT, Dimensions, AccessMode, detail::target_of(AccessTarget),
                                  false> {
  using unsampled_image_accessor::image_access::image_access;
};

template <class DataT, int Dimensions = 1, access_mode AccessMode = detail::default_mode<DataT>>
class host_unsampled_image_accessor
    : public detail::image_access<DataT, Dimensions, AccessMode, target::host_buffer, false> {
  using host_unsampled_image_accessor::image_access::image_access;
};

template <class DataT, int Dimensions, image_target AccessTarget = image_target::device>
class sampled_image_accessor : public detail::image_access<DataT, Dimensions, access_mode::read,
                                                           detail::target_of(AccessTarget), true> {
  using sampled_image_accessor::image_access::image_access;
};

template <class DataT, int Dimensions>
class host_sampled_image_accessor
    : public detail::image_access<DataT, Dimensions, access_mode::read, target::host_buffer, true> {
  using host_sampled_image_accessor::image_access::image_access;
};

template <class T, int D, access_mode Mode, image_target Where>
struct is_property_of<property::no_init, unsampled_image_accessor<T, D, Mode, Where>>
    : std::true_type {};
template <class T, int D, access_mode Mode>
struct is_property_of<property::no_init, host_unsampled_image_accessor<T, D, Mode>>
    : std::true_type {};

} // namespace sycl

template <class T, int D, sycl::access_mode Mode, sycl::image_target Where>
struct std::hash<sycl::unsampled_image_accessor<T, D, Mode, Where>>
    : sycl::detail::identity_hash<sycl::unsampled_image_accessor<T, D, Mode, Where>> {};
template <class T, int D, sycl::access_mode Mode>
struct std::hash<sycl::host_unsampled_image_accessor<T, D, Mode>>
    : sycl::detail::identity_hash<sycl::host_unsampled_image_accessor<T, D, Mode>> {};
template <class T, int D, sycl::image_target Where>
struct std::hash<sycl::sampled_image_accessor<T, D, Where>>
    : sycl::detail::identity_hash<sycl::sampled_image_accessor<T, D, Where>> {};
template <class T, int D>
struct std::hash<sycl::host_sampled_image_accessor<T, D>>
    : sycl::detail::identity_hash<sycl::host_sampled_image_accessor<T, D>> {};
