// The part of `kernel_bundle` that does not depend on its state.
#pragma once

#include <sycl/context.hpp>
#include <sycl/kernel_handler.hpp>
#include <sycl/kernel_id.hpp>

namespace sycl {

enum class bundle_state : int { input, object, executable };

template <bundle_state State>
class kernel_bundle;

namespace detail {

class bundle_impl;

template <auto& SpecName>
using constant_type = typename std::remove_reference_t<decltype(SpecName)>::value_type;

/// The value that `source` holds for a specialization constant, or else its default.
template <auto& SpecName, class Source>
constant_type<SpecName> read_constant(const Source& source) {
  auto value = default_of(SpecName);
  source.load_constant(constant_name<SpecName>(), __builtin_addressof(value));
  return value;
}

class PISYCL_EXPORT bundle_base : public handle<bundle_impl> {
public:
  using handle::handle;

  bool empty() const noexcept;
  backend get_backend() const noexcept;
  context get_context() const noexcept;
  std::vector<device> get_devices() const noexcept;
  std::vector<kernel_id> get_kernel_ids() const;

  bool has_kernel(const kernel_id& id) const noexcept;
  bool has_kernel(const kernel_id& id, const device& dev) const noexcept;
  template <class KernelName>
  bool has_kernel() const noexcept {
    return has_named(name_of<KernelName>(), nullptr);
  }
  template <class KernelName>
  bool has_kernel(const device& dev) const noexcept {
    return has_named(name_of<KernelName>(), &dev);
  }

  bool contains_specialization_constants() const noexcept;
  bool native_specialization_constant() const noexcept {
    return contains_specialization_constants();
  }
  template <auto& SpecName>
  bool has_specialization_constant() const noexcept {
    return uses_constant(constant_name<SpecName>());
  }
  template <auto& SpecName>
  constant_type<SpecName> get_specialization_constant() const {
    return read_constant<SpecName>(*this);
  }

protected:
  void store_constant(const char* name, const void* value, std::size_t size);

private:
  template <auto& SpecName, class Source>
  friend constant_type<SpecName> read_constant(const Source&);

  bool has_named(const kernel_name& name, const device* dev) const noexcept;
  bool uses_constant(const char* name) const noexcept;
  /// Leaves `value` alone unless the constant was set.
  void load_constant(const char* name, void* value) const;
};

/// With null `ids`, all kernels that fit one of the devices.
PISYCL_EXPORT bundle_base make_bundle(const context& ctx, const std::vector<device>& devices,
                                      const std::vector<kernel_id>* ids, bundle_state state);
PISYCL_EXPORT bool can_make_bundle(const context& ctx, const std::vector<device>& devices,
                                   const std::vector<kernel_id>* ids);
PISYCL_EXPORT bundle_base join_bundles(const std::vector<bundle_base>& bundles);
/// Joins `bundles` and takes them on to `state`. With null `devices`, for those that all have.
PISYCL_EXPORT bundle_base advance_bundles(const std::vector<bundle_base>& bundles,
                                          const std::vector<device>* devices, bundle_state state);

} // namespace detail
} // namespace sycl
