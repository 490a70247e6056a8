#pragma once

#include <utility>

namespace sycl::detail {

/// Calls a function when it goes out of scope.
template <class Action>
class scope_exit {
public:
  explicit scope_exit(Action action) : action_(std::move(action)) {}
  scope_exit(const scope_exit&) = delete;
  scope_exit& operator=(const scope_exit&) = delete;
  ~scope_exit() { action_(); }

private:
  Action action_;
};

} // namespace sycl::detail
