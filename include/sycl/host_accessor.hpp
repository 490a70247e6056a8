#pragma once

#include <sycl/detail/buffer_access.hpp>

namespace sycl {

/// Its constructor waits for the data, and conflicting commands wait until its last copy is gone.
template <class DataT, int Dimensions = 1, access_mode AccessMode = detail::default_mode<DataT>>
class host_accessor
    : public detail::buffer_access<DataT, Dimensions, AccessMode, target::host_buffer> {
  using base = detail::buffer_access<DataT, Dimensions, AccessMode, target::host_buffer>;

public:
  PISYCL_ACCESSOR_MEMBERS(host_accessor)

  /// The start of the buffer, whatever the accessor's offset.
  typename base::value_type* get_pointer() const noexcept { return this->buffer_start(); }
};

#define PISYCL_GUIDES(...)                                                                         \
  template <class T, int D, class A>                                                               \
  host_accessor(__VA_ARGS__, const property_list& = {}) -> host_accessor<T, D>;                    \
  template <class T, int D, class A, access_mode Mode>                                             \
  host_accessor(__VA_ARGS__, mode_tag_t<Mode>, const property_list& = {})                          \
      ->host_accessor<T, D, Mode>
PISYCL_GUIDES(buffer<T, D, A>&);
PISYCL_GUIDES(buffer<T, D, A>&, detail::range_like<D>);
PISYCL_GUIDES(buffer<T, D, A>&, detail::range_like<D>, detail::id_like<D>);
#undef PISYCL_GUIDES

template <class T, int D, access_mode Mode>
struct is_property_of<property::no_init, host_accessor<T, D, Mode>> : std::true_type {};

} // namespace sycl

template <class T, int D, sycl::access_mode Mode>
struct std::hash<sycl::host_accessor<T, D, Mode>>
    : sycl::detail::identity_hash<sycl::host_accessor<T, D, Mode>> {};
