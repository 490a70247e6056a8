#pragma once

#include <sycl/backend.hpp>

namespace sycl {
namespace detail {
class command_group;
} // namespace detail

/// What a host task may take as its argument.
class interop_handle {
public:
  interop_handle() = delete;
  backend get_backend() const noexcept { return backend_; }

private:
  friend class detail::command_group;
  explicit interop_handle(backend of_queue) : backend_(of_queue) {}

  backend backend_;
};

} // namespace sycl
