// SYCL's common reference semantics, written once.
#pragma once

#include <sycl/detail/ref.hpp>

#include <type_traits>

namespace sycl::detail {

/// The base of a class whose copies all stand for one object of the runtime.
template <class Impl>
class handle {
public:
  explicit handle(ref<Impl> impl) noexcept : impl_(std::move(impl)) {}

  friend const ref<Impl>& impl_of(const handle& object) noexcept { return object.impl_; }
  friend const void* identity_of(const handle& object) noexcept { return object.impl_.base(); }
  friend bool operator==(const handle& a, const handle& b) noexcept { return a.impl_ == b.impl_; }
  friend bool operator!=(const handle& a, const handle& b) noexcept { return !(a == b); }

protected:
  ref<Impl> impl_;
};

/// The base of each std::hash.
template <class T>
struct identity_hash {
  std::size_t operator()(const T& object) const noexcept {
    return reinterpret_cast<std::size_t>(identity_of(object));
  }
};

/// Lends a function object to the runtime for the length of one call.
template <class Result, class Argument>
class callback {
public:
  template <class F, std::enable_if_t<!std::is_same_v<std::remove_cv_t<F>, callback>, int> = 0>
  explicit callback(F& function) noexcept
      : function_(const_cast<std::remove_cv_t<F>*>(&function)),
        call_([](void* erased, Argument argument) {
          return static_cast<Result>((*static_cast<F*>(erased))(argument));
        }) {}

  Result operator()(Argument argument) const { return call_(function_, argument); }

private:
  void* function_;
  Result (*call_)(void*, Argument);
};

} // namespace sycl::detail

/// The property interface of a class that has a member function `properties()`.
#define PISYCL_PROPERTY_INTERFACE                                                                  \
  template <class Property>                                                                        \
  bool has_property() const noexcept {                                                             \
    return properties().template has_property<Property>();                                         \
  }                                                                                                \
  template <class Property>                                                                        \
  Property get_property() const {                                                                  \
    return properties().template get_property<Property>();                                         \
  }
