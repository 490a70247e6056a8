// Specialization constants, and how a kernel reads them.
#pragma once

#include <cstddef>
#include <type_traits>

/// On the device only. If the launch gives the constant `name` a value, the JIT replaces this call
/// with a store of that value, and otherwise with nothing. `name` and `size` are constant.
extern "C" void __pisycl_specialize(const char* name, void* value, std::size_t size) noexcept;

namespace sycl {

template <class T>
class specialization_id;
class kernel_handler;

namespace detail {

template <class T>
constexpr const T& default_of(const specialization_id<T>& id) {
  return id.default_;
}

template <auto& Id>
struct constant_key;

/// The same text on the host and the device.
template <auto& Id>
constexpr const char* constant_name() {
#ifdef __PISYCL__
  return __builtin_sycl_unique_stable_name(constant_key<Id>);
#else
  return __PRETTY_FUNCTION__;
#endif
}

template <class Kernel, class... Arguments>
void call_kernel(const Kernel& kernel, Arguments&&... arguments);

} // namespace detail

template <class T>
class specialization_id {
public:
  using value_type = T;

  template <class... Args>
  explicit constexpr specialization_id(Args&&... args)
      : default_(make(static_cast<Args&&>(args)...)) {}
  specialization_id(const specialization_id&) = delete;
  specialization_id(specialization_id&&) = delete;
  specialization_id& operator=(const specialization_id&) = delete;
  specialization_id& operator=(specialization_id&&) = delete;

private:
  friend constexpr const T& detail::default_of<>(const specialization_id&);

  /// Before C++20 an aggregate takes only braces.
  template <class... Args>
  static constexpr T make(Args&&... args) {
    if constexpr (std::is_constructible_v<T, Args...>)
      return T(static_cast<Args&&>(args)...);
    else
      return T{static_cast<Args&&>(args)...};
  }

  T default_;
};

class kernel_handler {
public:
  template <auto& SpecName>
  typename std::remove_reference_t<decltype(SpecName)>::value_type
  get_specialization_constant() const {
    auto value = detail::default_of(SpecName);
    constexpr const char* name = detail::constant_name<SpecName>();
    __pisycl_specialize(name, __builtin_addressof(value), sizeof value);
    return value;
  }

private:
  template <class Kernel, class... Arguments>
  friend void detail::call_kernel(const Kernel&, Arguments&&...);

  explicit kernel_handler() = default;
};

/// Calls the user's function, adding a kernel_handler if it needs one.
template <class Kernel, class... Arguments>
void detail::call_kernel(const Kernel& kernel, Arguments&&... arguments) {
  if constexpr (std::conjunction_v<std::negation<std::is_invocable<const Kernel&, Arguments...>>,
                                   std::is_invocable<const Kernel&, Arguments..., kernel_handler>>)
    kernel(static_cast<Arguments&&>(arguments)..., kernel_handler());
  else
    kernel(static_cast<Arguments&&>(arguments)...);
}

} // namespace sycl
