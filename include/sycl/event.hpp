#pragma once

#include <sycl/backend.hpp>
#include <sycl/detail/handle.hpp>
#include <sycl/exception.hpp>
#include <sycl/info/descriptors.hpp>

namespace sycl {
namespace detail {
class event_impl;
} // namespace detail

class PISYCL_EXPORT event : public detail::handle<detail::event_impl> {
public:
  using handle::handle;
  /// An event that is complete, and equal only to its copies.
  event();

  backend get_backend() const noexcept;
  std::vector<event> get_wait_list() const;
  void wait() const;
  void wait_and_throw() const;
  static void wait(const std::vector<event>& events);
  static void wait_and_throw(const std::vector<event>& events);
  PISYCL_INFO_INTERFACE

  template <class Param>
  typename Param::return_type get_profiling_info() const {
    return Param::query(*this);
  }

  friend const void* identity_of(const event& e) noexcept { return e.original(); }
  friend bool operator==(const event& a, const event& b) noexcept { return a.is_same_command(b); }
  friend bool operator!=(const event& a, const event& b) noexcept { return !(a == b); }

private:
  const void* original() const noexcept;
  bool is_same_command(const event& other) const noexcept;
};

} // namespace sycl

template <>
struct std::hash<sycl::event> : sycl::detail::identity_hash<sycl::event> {};
