#pragma once

#include <sycl/platform.hpp>
#include <sycl/property_list.hpp>

namespace sycl {

class PISYCL_EXPORT context : public detail::handle<detail::context_impl> {
public:
  using handle::handle;
  explicit context(const property_list& props = {});
  explicit context(async_handler on_error, const property_list& props = {});
  explicit context(const device& dev, const property_list& props = {});
  explicit context(const device& dev, async_handler on_error, const property_list& props = {});
  explicit context(const platform& plt, const property_list& props = {});
  explicit context(const platform& plt, async_handler on_error, const property_list& props = {});
  explicit context(const std::vector<device>& devices, const property_list& props = {});
  explicit context(const std::vector<device>& devices, async_handler on_error,
                   const property_list& props = {});

  backend get_backend() const noexcept;
  platform get_platform() const;
  std::vector<device> get_devices() const;
  /// Has `deleter` called when the context ends, while its native objects still exist. The last to
  /// be added is called first. It must not throw.
  void ext_pisycl_add_deleter(std::function<void()> deleter) const;
  PISYCL_INFO_INTERFACE
  PISYCL_PROPERTY_INTERFACE

private:
  const property_list& properties() const noexcept;
};

} // namespace sycl

template <>
struct std::hash<sycl::context> : sycl::detail::identity_hash<sycl::context> {};
