#pragma once

#include <sycl/access.hpp>
#include <sycl/detail/primitives.hpp>

#include <array> // For the iterator traits and tags: <iterator> is slow to parse.
#include <cstddef>
#include <type_traits>

namespace sycl {

/// No pointer is decorated: the JIT infers address spaces.
template <class T>
struct remove_decoration {
  using type = T;
};
template <class T>
using remove_decoration_t = typename remove_decoration<T>::type;

namespace detail {

constexpr addrspace space_of(target access_target) noexcept {
  if (access_target == target::local) return addrspace::local_space;
  if (access_target == target::constant_buffer) return addrspace::constant_space;
  return addrspace::global_space;
}

/// `address`, or on a device null if it lies outside `Space`. Constant memory is global memory.
template <addrspace Space, class T>
T* if_in(T* address) noexcept {
#ifdef __SYCL_DEVICE_ONLY__
  constexpr memory_space wanted = Space == addrspace_local     ? memory_space::local
                                  : Space == addrspace_private ? memory_space::of_work_item
                                                               : memory_space::global;
  if (Space != addrspace_generic && __pisycl_space_of(address) != wanted) return nullptr;
#endif
  return address;
}

/// Whether a pointer to `From` in `FromSpace` is implicitly one to `To` in `ToSpace`.
template <class From, addrspace FromSpace, class To, addrspace ToSpace>
inline constexpr bool pointer_widens_v =
    (FromSpace == ToSpace ||
     (ToSpace == addrspace::generic_space && FromSpace != addrspace::constant_space)) &&
    std::is_convertible_v<From*, To*> &&
    (std::is_void_v<To> || std::is_same_v<const From, const To>);

/// The conversions that need a cast: out of the generic space, and from void.
template <class From, addrspace FromSpace, class To, addrspace ToSpace>
inline constexpr bool pointer_narrows_v =
    !pointer_widens_v<From, FromSpace, To, ToSpace> &&
    (std::is_const_v<To> || !std::is_const_v<From>) &&
    (FromSpace == ToSpace
         ? std::is_void_v<From>
         : FromSpace == addrspace::generic_space && std::is_same_v<const From, const To>);

} // namespace detail

/// A plain pointer whose type names an address space. This one template also serves void and the
/// legacy interface.
template <class ElementType, addrspace Space,
          access::decorated DecorateAddress = access::decorated::legacy>
class multi_ptr {
  template <class From, addrspace FromSpace>
  using if_widens =
      std::enable_if_t<detail::pointer_widens_v<From, FromSpace, ElementType, Space>, int>;

  /// Constant memory is read-only whatever the element type says.
  template <class T, access_mode Mode, target Target>
  using accessed_t =
      std::conditional_t<Mode == access_mode::read && Target == target::device, const T, T>;

public:
  static constexpr bool is_decorated = DecorateAddress == access::decorated::yes;
  static constexpr access::address_space address_space = Space;

  using value_type = ElementType;
  using element_type = ElementType;
  using pointer = ElementType*;
  using reference = std::add_lvalue_reference_t<ElementType>;
  using iterator_category = std::random_access_iterator_tag;
  using difference_type = std::ptrdiff_t;
  using pointer_t = pointer;
  using const_pointer_t = const ElementType*;
  using reference_t = reference;
  using const_reference_t = std::add_lvalue_reference_t<const ElementType>;

  constexpr multi_ptr() noexcept = default;
  constexpr multi_ptr(std::nullptr_t) noexcept {}
  template <auto Decorated = DecorateAddress,
            std::enable_if_t<Decorated != access::decorated::legacy, int> = 0>
  constexpr explicit multi_ptr(pointer address) noexcept : address_(address) {}
  template <auto Decorated = DecorateAddress,
            std::enable_if_t<Decorated == access::decorated::legacy, int> = 0>
  constexpr multi_ptr(pointer address) noexcept : address_(address) {}

  template <class T, addrspace OtherSpace, access::decorated Decorated,
            if_widens<T, OtherSpace> = 0>
  constexpr multi_ptr(const multi_ptr<T, OtherSpace, Decorated>& other) noexcept
      : address_(other.get()) {}
  template <class T, addrspace OtherSpace, access::decorated Decorated,
            std::enable_if_t<detail::pointer_narrows_v<T, OtherSpace, ElementType, Space>, int> = 0>
  constexpr explicit multi_ptr(const multi_ptr<T, OtherSpace, Decorated>& other) noexcept
      : address_(static_cast<pointer>(OtherSpace == Space ? other.get()
                                                          : detail::if_in<Space>(other.get()))) {}

  template <class T, int Dimensions, access_mode Mode, target Target,
            access::placeholder Placeholder,
            if_widens<accessed_t<T, Mode, Target>, detail::space_of(Target)> = 0>
  multi_ptr(const accessor<T, Dimensions, Mode, Target, Placeholder>& source) noexcept {
    if constexpr (Target == target::device) {
      address_ = source.template get_multi_ptr<access::decorated::no>().get();
    } else {
      address_ = const_cast<T*>(source.get_pointer().get());
    }
  }
  template <class T, int Dimensions, if_widens<T, addrspace::local_space> = 0>
  multi_ptr(const local_accessor<T, Dimensions>& source) noexcept
      : address_(source.template get_multi_ptr<access::decorated::no>().get()) {}

  constexpr reference operator[](difference_type index) const { return address_[index]; }
  constexpr reference operator*() const { return *address_; }
  constexpr pointer operator->() const noexcept { return address_; }
  constexpr pointer get() const noexcept { return address_; }
  constexpr pointer get_raw() const noexcept { return address_; }
  constexpr pointer get_decorated() const noexcept { return address_; }
  constexpr operator pointer() const noexcept { return address_; }

  /// A hint, which no target acts on.
  void prefetch(std::size_t /*num_elements*/) const noexcept {}

  constexpr multi_ptr& operator+=(difference_type n) { return *this = *this + n; }
  constexpr multi_ptr& operator-=(difference_type n) { return *this = *this - n; }
  constexpr multi_ptr& operator++() { return *this += 1; }
  constexpr multi_ptr& operator--() { return *this -= 1; }
  constexpr multi_ptr operator++(int) { return multi_ptr(address_++); }
  constexpr multi_ptr operator--(int) { return multi_ptr(address_--); }
  constexpr multi_ptr operator+(difference_type n) const { return multi_ptr(address_ + n); }
  constexpr multi_ptr operator-(difference_type n) const { return multi_ptr(address_ - n); }

private:
  pointer address_ = nullptr;
};

// The conversion to a pointer gives every other comparison, and the difference of two.
#define PISYCL_ORDER_WITH_NULL(op)                                                                 \
  template <class T, addrspace OtherSpace, access::decorated Decorated>                            \
  bool operator op(const multi_ptr<T, OtherSpace, Decorated>& lhs, std::nullptr_t) noexcept {      \
    return static_cast<bool>(lhs.get()) op false;                                                  \
  }                                                                                                \
  template <class T, addrspace OtherSpace, access::decorated Decorated>                            \
  bool operator op(std::nullptr_t, const multi_ptr<T, OtherSpace, Decorated>& rhs) noexcept {      \
    return false op static_cast<bool>(rhs.get());                                                  \
  }
PISYCL_ORDER_WITH_NULL(<)
PISYCL_ORDER_WITH_NULL(>)
PISYCL_ORDER_WITH_NULL(<=)
PISYCL_ORDER_WITH_NULL(>=)
#undef PISYCL_ORDER_WITH_NULL

template <class T, int Dimensions, access_mode Mode, target Target, access::placeholder Placeholder>
multi_ptr(accessor<T, Dimensions, Mode, Target, Placeholder>)
    -> multi_ptr<std::conditional_t<Mode == access_mode::read, const T, T>,
                 detail::space_of(Target), access::decorated::no>;
template <class T, int Dimensions>
multi_ptr(local_accessor<T, Dimensions>)
    -> multi_ptr<T, addrspace::local_space, access::decorated::no>;

/// Gives null if `address` lies outside `Space`.
template <addrspace Space, access::decorated DecorateAddress, class ElementType>
multi_ptr<ElementType, Space, DecorateAddress> address_space_cast(ElementType* address) noexcept {
  return multi_ptr<ElementType, Space, DecorateAddress>(detail::if_in<Space>(address));
}
template <class ElementType, addrspace Space,
          access::decorated DecorateAddress = access::decorated::legacy>
multi_ptr<ElementType, Space, DecorateAddress> make_ptr(ElementType* address) noexcept {
  return address_space_cast<Space, DecorateAddress>(address);
}

#define PISYCL_POINTER_ALIASES(name)                                                               \
  template <class ElementType, access::decorated IsDecorated = access::decorated::legacy>          \
  using name##_ptr = multi_ptr<ElementType, addrspace::name##_space, IsDecorated>;                 \
  template <class ElementType>                                                                     \
  using raw_##name##_ptr = name##_ptr<ElementType, access::decorated::no>;                         \
  template <class ElementType>                                                                     \
  using decorated_##name##_ptr = name##_ptr<ElementType, access::decorated::yes>;
PISYCL_POINTER_ALIASES(global)
PISYCL_POINTER_ALIASES(local)
PISYCL_POINTER_ALIASES(private)
PISYCL_POINTER_ALIASES(generic)
#undef PISYCL_POINTER_ALIASES

template <class ElementType>
using constant_ptr = multi_ptr<ElementType, addrspace::constant_space>;

} // namespace sycl
