// The ways to name a reduction. detail/reduction_kernel.hpp runs them.
#pragma once

#include <sycl/access.hpp>
#include <sycl/detail/reduction_variable.hpp>
#include <sycl/exception.hpp>
#include <sycl/property_list.hpp>
#include <sycl/span.hpp>

namespace sycl {

class handler;

namespace property::reduction {

/// Leaves the variable's old value out of the result.
struct initialize_to_identity
    : detail::property_base<initialize_to_identity, detail::property_id::initialize_to_identity> {};

} // namespace property::reduction

namespace detail {

/// Keeps a parameter from taking part in deduction.
template <class T>
using as_given_t = typename std::enable_if<true, T>::type;

/// Tells an operation from the property that may stand in its place in another overload.
template <class Op>
using if_operation = std::enable_if_t<!std::is_convertible_v<Op, property_list>, int>;

template <int Dimensions, std::size_t Size, class Target, class T, class Op, bool HasIdentity>
reduction_variable<T, Op, HasIdentity, Target, Dimensions, Size>
make_reduction(const Target& target, const monoid<T, Op, HasIdentity>& combine,
               const property_list& properties) {
  static_assert(Size != dynamic_extent, "a reduction needs a span of static extent");
  if constexpr (std::is_pointer_v<Target>) {
    if (target == nullptr && Size > 0)
      throw_error(errc::invalid, "the variable of a reduction is a null pointer");
  }
  const bool initializes = properties.has_property<property::reduction::initialize_to_identity>();
  if (initializes && !HasIdentity) {
    throw_error(errc::invalid, "initialize_to_identity needs an identity, and none is known for "
                               "this operation and type: pass one to sycl::reduction");
  }
  return {target, combine, initializes};
}

template <class Buffer>
auto access_reduction_variable(Buffer& variable, handler& cgh) {
  if (variable.size() != 1)
    throw_error(errc::invalid, "the buffer of a reduction must have exactly one element");
  return variable.template get_access<access_mode::read_write>(cgh);
}

} // namespace detail

template <class T, class BinaryOperation>
auto reduction(T* variable, BinaryOperation combiner, const property_list& properties = {}) {
  return detail::make_reduction<0, 1>(variable, detail::make_monoid<T>(combiner), properties);
}
template <class T, class BinaryOperation, detail::if_operation<BinaryOperation> = 0>
auto reduction(T* variable, const detail::as_given_t<T>& identity, BinaryOperation combiner,
               const property_list& properties = {}) {
  return detail::make_reduction<0, 1>(
      variable, detail::monoid<T, BinaryOperation, true>{combiner, identity}, properties);
}

template <class T, std::size_t Extent, class BinaryOperation>
auto reduction(span<T, Extent> variables, BinaryOperation combiner,
               const property_list& properties = {}) {
  return detail::make_reduction<1, Extent>(variables.data(), detail::make_monoid<T>(combiner),
                                           properties);
}
template <class T, std::size_t Extent, class BinaryOperation,
          detail::if_operation<BinaryOperation> = 0>
auto reduction(span<T, Extent> variables, const detail::as_given_t<T>& identity,
               BinaryOperation combiner, const property_list& properties = {}) {
  return detail::make_reduction<1, Extent>(
      variables.data(), detail::monoid<T, BinaryOperation, true>{combiner, identity}, properties);
}

template <class BufferT, class BinaryOperation>
auto reduction(BufferT variable, handler& cgh, BinaryOperation combiner,
               const property_list& properties = {}) {
  return detail::make_reduction<0, 1>(detail::access_reduction_variable(variable, cgh),
                                      detail::make_monoid<typename BufferT::value_type>(combiner),
                                      properties);
}
template <class BufferT, class BinaryOperation, class T = typename BufferT::value_type,
          detail::if_operation<BinaryOperation> = 0>
auto reduction(BufferT variable, handler& cgh, const detail::as_given_t<T>& identity,
               BinaryOperation combiner, const property_list& properties = {}) {
  return detail::make_reduction<0, 1>(detail::access_reduction_variable(variable, cgh),
                                      detail::monoid<T, BinaryOperation, true>{combiner, identity},
                                      properties);
}

} // namespace sycl
