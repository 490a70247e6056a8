#pragma once

#include <sycl/detail/buffer_access.hpp>

namespace sycl {

template <class DataT, int Dimensions = 1, access_mode AccessMode = detail::default_mode<DataT>,
          target AccessTarget = target::device,
          access::placeholder IsPlaceholder = access::placeholder::false_t>
class accessor : public detail::buffer_access<DataT, Dimensions, AccessMode, AccessTarget> {
  using base = detail::buffer_access<DataT, Dimensions, AccessMode, AccessTarget>;

public:
  using typename base::value_type;
  template <access::decorated IsDecorated>
  using accessor_ptr = global_ptr<value_type, IsDecorated>;

  PISYCL_ACCESSOR_MEMBERS(accessor)

  /// The start of the buffer, whatever the accessor's offset.
  auto get_pointer() const noexcept {
    if constexpr (AccessTarget == target::device) {
      return global_ptr<value_type>(this->buffer_start());
    } else if constexpr (AccessTarget == target::constant_buffer) {
      return constant_ptr<DataT>(const_cast<DataT*>(this->buffer_start()));
    } else {
      return this->buffer_start();
    }
  }

  template <access::decorated IsDecorated, target T = AccessTarget,
            std::enable_if_t<T == target::device, int> = 0>
  accessor_ptr<IsDecorated> get_multi_ptr() const noexcept {
    return accessor_ptr<IsDecorated>(this->buffer_start());
  }
};

// The guides of one list of parameters: alone, with a mode's tag, and with a host task's.
#define PISYCL_GUIDES(...)                                                                         \
  template <class T, int D, class A>                                                               \
  accessor(__VA_ARGS__, const property_list& = {}) -> accessor<T, D>;                              \
  template <class T, int D, class A, access_mode Mode>                                             \
  accessor(__VA_ARGS__, mode_tag_t<Mode>, const property_list& = {}) -> accessor<T, D, Mode>;      \
  template <class T, int D, class A, access_mode Mode, target Where>                               \
  accessor(__VA_ARGS__, mode_target_tag_t<Mode, Where>, const property_list& = {})                 \
      ->accessor<T, D, Mode, Where>
PISYCL_GUIDES(buffer<T, D, A>&);
PISYCL_GUIDES(buffer<T, D, A>&, detail::range_like<D>);
PISYCL_GUIDES(buffer<T, D, A>&, detail::range_like<D>, detail::id_like<D>);
PISYCL_GUIDES(buffer<T, D, A>&, handler&);
PISYCL_GUIDES(buffer<T, D, A>&, handler&, detail::range_like<D>);
PISYCL_GUIDES(buffer<T, D, A>&, handler&, detail::range_like<D>, detail::id_like<D>);
#undef PISYCL_GUIDES

template <class T, int D, access_mode Mode, target Where, access::placeholder P>
struct is_property_of<property::no_init, accessor<T, D, Mode, Where, P>> : std::true_type {};

} // namespace sycl

template <class T, int D, sycl::access_mode Mode, sycl::target Where, sycl::access::placeholder P>
struct std::hash<sycl::accessor<T, D, Mode, Where, P>>
    : sycl::detail::identity_hash<sycl::accessor<T, D, Mode, Where, P>> {};
