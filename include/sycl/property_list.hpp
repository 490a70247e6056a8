#pragma once

#include <sycl/exception.hpp>

#include <type_traits>

namespace sycl {
namespace detail {

enum class property_id : unsigned {
  in_order,
  enable_profiling,
  use_host_ptr,
  use_mutex,
  context_bound,
  no_init,
  initialize_to_identity,
  device_read_only,
  no_cycle_check,
  assume_buffer_outlives_graph,
  updatable,
  enable_graph_profiling,
  depends_on,
  depends_on_all_leaves
};

/// What the properties of a list hold beyond their presence.
struct property_values {
  void* mutex = nullptr;
  /// The context of `context_bound`, or the nodes of `depends_on`.
  ref<counted> object;
};

inline constexpr unsigned properties_with_object =
    1U << static_cast<unsigned>(property_id::context_bound) |
    1U << static_cast<unsigned>(property_id::depends_on);

struct property_tag {};

/// The base of every property. One that has a value hides both functions.
template <class Property, property_id Id>
struct property_base : property_tag {
  static constexpr unsigned bit = 1U << static_cast<unsigned>(Id);

  void store(property_values& /*values*/) const {}
  static Property load(const property_values& /*values*/) { return {}; }
};

} // namespace detail

template <class Property>
struct is_property : std::is_base_of<detail::property_tag, Property> {};
template <class Property>
inline constexpr bool is_property_v = is_property<Property>::value;

template <class Property, class SyclObject>
struct is_property_of : std::false_type {};
template <class Property, class SyclObject>
inline constexpr bool is_property_of_v = is_property_of<Property, SyclObject>::value;

class property_list {
public:
  template <class... Properties, std::enable_if_t<(is_property_v<Properties> && ...), int> = 0>
  property_list(Properties... properties) : present_((Properties::bit | ... | 0U)) {
    static_assert(((Properties::bit | ... | 0U) & detail::properties_with_object) !=
                      detail::properties_with_object,
                  "no object takes both context_bound and depends_on");
    (properties.store(values_), ...);
  }

  template <class Property>
  bool has_property() const noexcept {
    return (present_ & Property::bit) != 0;
  }

  template <class Property>
  Property get_property() const {
    if (!has_property<Property>())
      detail::throw_error(errc::invalid, "the object was not constructed with this property");
    return Property::load(values_);
  }

private:
  unsigned present_;
  detail::property_values values_;
};

} // namespace sycl
