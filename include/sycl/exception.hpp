#pragma once

#include <sycl/detail/export.hpp>
#include <sycl/detail/ref.hpp>

#include <exception>
#include <functional>
#include <stdexcept>
#include <string>
#include <system_error>
#include <vector>

namespace sycl {

class context;

namespace detail {
class context_impl;
} // namespace detail

enum class errc : int {
  success = 0,
  runtime,
  kernel,
  accessor,
  nd_range,
  event,
  kernel_argument,
  build,
  invalid,
  memory_allocation,
  platform,
  profiling,
  feature_not_supported,
  kernel_not_supported,
  backend_mismatch
};

} // namespace sycl

template <>
struct std::is_error_code_enum<sycl::errc> : std::true_type {};

namespace sycl {

PISYCL_EXPORT const std::error_category& sycl_category() noexcept;

inline std::error_code make_error_code(errc code) noexcept {
  return {static_cast<int>(code), sycl_category()};
}

class PISYCL_EXPORT exception : public virtual std::exception {
public:
  exception(std::error_code code, const std::string& what);
  exception(std::error_code code, const char* what);
  exception(std::error_code code);
  exception(int value, const std::error_category& category, const std::string& what);
  exception(int value, const std::error_category& category, const char* what);
  exception(int value, const std::error_category& category);
  exception(context ctx, std::error_code code, const std::string& what);
  exception(context ctx, std::error_code code, const char* what);
  exception(context ctx, std::error_code code);
  exception(context ctx, int value, const std::error_category& category, const std::string& what);
  exception(context ctx, int value, const std::error_category& category, const char* what);
  exception(context ctx, int value, const std::error_category& category);

  const std::error_code& code() const noexcept { return code_; }
  const std::error_category& category() const noexcept { return code_.category(); }
  const char* what() const noexcept override;
  bool has_context() const noexcept { return static_cast<bool>(context_); }
  context get_context() const;

private:
  std::error_code code_;
  std::runtime_error message_; // A string whose copy cannot throw.
  detail::ref<detail::context_impl> context_;
};

class exception_list {
public:
  using value_type = std::exception_ptr;
  using reference = value_type&;
  using const_reference = const value_type&;
  using size_type = std::size_t;
  using iterator = std::vector<value_type>::const_iterator;
  using const_iterator = iterator;

  exception_list() = default;
  explicit exception_list(std::vector<value_type> errors) : errors_(std::move(errors)) {}

  size_type size() const { return errors_.size(); }
  iterator begin() const { return errors_.begin(); }
  iterator end() const { return errors_.end(); }

private:
  std::vector<value_type> errors_;
};

using async_handler = std::function<void(exception_list)>;

namespace detail {

/// Keeps the code of a throw out of templates.
[[noreturn]] PISYCL_EXPORT void throw_error(errc code, const char* what);

} // namespace detail
} // namespace sycl
