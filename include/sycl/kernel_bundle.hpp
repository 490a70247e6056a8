// Kernel bundles. Each kernel is a device image of its own, in every state.
#pragma once

#include <sycl/kernel.hpp>

namespace sycl {

template <bundle_state State>
class device_image {
public:
  device_image() = delete;
  explicit device_image(kernel_id id) noexcept : id_(id) {}

  bool has_kernel(const kernel_id& id) const noexcept { return id == id_; }
  bool has_kernel(const kernel_id& id, const device& dev) const noexcept {
    return id == id_ && is_compatible({id}, dev);
  }

  friend const void* identity_of(device_image image) noexcept { return identity_of(image.id_); }
  friend bool operator==(device_image a, device_image b) noexcept { return a.id_ == b.id_; }
  friend bool operator!=(device_image a, device_image b) noexcept { return !(a == b); }

private:
  kernel_id id_;
};

template <bundle_state State>
class kernel_bundle : public detail::bundle_base {
  template <bundle_state Actual, bundle_state Wanted>
  using if_state = std::enable_if_t<Actual == Wanted, int>;

public:
  using device_image_iterator = const device_image<State>*;

  kernel_bundle() = delete;
  explicit kernel_bundle(const bundle_base& bundle) : bundle_base(bundle) {}

  template <bundle_state S = State, if_state<S, bundle_state::executable> = 0>
  kernel get_kernel(const kernel_id& id) const {
    return {*this, id};
  }
  template <class KernelName, bundle_state S = State, if_state<S, bundle_state::executable> = 0>
  kernel get_kernel() const {
    return {*this, get_kernel_id<KernelName>()};
  }
  template <auto& SpecName, bundle_state S = State, if_state<S, bundle_state::input> = 0>
  void set_specialization_constant(detail::constant_type<SpecName> value) {
    store_constant(detail::constant_name<SpecName>(), __builtin_addressof(value), sizeof value);
  }

  PISYCL_EXPORT device_image_iterator begin() const;
  PISYCL_EXPORT device_image_iterator end() const;
};

template <bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context& ctx, const std::vector<device>& devices) {
  return kernel_bundle<State>(detail::make_bundle(ctx, devices, nullptr, State));
}
template <bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context& ctx, const std::vector<device>& devices,
                                       const std::vector<kernel_id>& ids) {
  return kernel_bundle<State>(detail::make_bundle(ctx, devices, &ids, State));
}
template <class KernelName, bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context& ctx, const std::vector<device>& devices) {
  return get_kernel_bundle<State>(ctx, devices, {get_kernel_id<KernelName>()});
}
template <bundle_state State, class Selector,
          std::enable_if_t<std::is_invocable_v<Selector&, const device_image<State>&>, int> = 0>
kernel_bundle<State> get_kernel_bundle(const context& ctx, const std::vector<device>& devices,
                                       Selector selector) {
  std::vector<kernel_id> ids;
  for (const kernel_id id : get_kernel_bundle<State>(ctx, devices).get_kernel_ids()) {
    const device_image<State> image(id);
    if (selector(image)) ids.push_back(id);
  }
  return get_kernel_bundle<State>(ctx, devices, ids);
}

template <bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context& ctx) {
  return get_kernel_bundle<State>(ctx, ctx.get_devices());
}
template <bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context& ctx, const std::vector<kernel_id>& ids) {
  return get_kernel_bundle<State>(ctx, ctx.get_devices(), ids);
}
template <class KernelName, bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context& ctx) {
  return get_kernel_bundle<KernelName, State>(ctx, ctx.get_devices());
}
template <bundle_state State, class Selector,
          std::enable_if_t<std::is_invocable_v<Selector&, const device_image<State>&>, int> = 0>
kernel_bundle<State> get_kernel_bundle(const context& ctx, Selector selector) {
  return get_kernel_bundle<State>(ctx, ctx.get_devices(), std::move(selector));
}

template <bundle_state State>
bool has_kernel_bundle(const context& ctx, const std::vector<device>& devices) {
  return detail::can_make_bundle(ctx, devices, nullptr);
}
template <bundle_state State>
bool has_kernel_bundle(const context& ctx, const std::vector<device>& devices,
                       const std::vector<kernel_id>& ids) {
  return detail::can_make_bundle(ctx, devices, &ids);
}
template <class KernelName, bundle_state State>
bool has_kernel_bundle(const context& ctx, const std::vector<device>& devices) {
  return has_kernel_bundle<State>(ctx, devices, {get_kernel_id<KernelName>()});
}
template <bundle_state State>
bool has_kernel_bundle(const context& ctx) {
  return has_kernel_bundle<State>(ctx, ctx.get_devices());
}
template <bundle_state State>
bool has_kernel_bundle(const context& ctx, const std::vector<kernel_id>& ids) {
  return has_kernel_bundle<State>(ctx, ctx.get_devices(), ids);
}
template <class KernelName, bundle_state State>
bool has_kernel_bundle(const context& ctx) {
  return has_kernel_bundle<KernelName, State>(ctx, ctx.get_devices());
}

template <bundle_state State>
kernel_bundle<State> join(const std::vector<kernel_bundle<State>>& bundles) {
  return kernel_bundle<State>(detail::join_bundles({bundles.begin(), bundles.end()}));
}

// A step from one state to a later one, for the given devices or for the source's.
#define PISYCL_STEP(name, Source, to)                                                              \
  PISYCL_EXPORT kernel_bundle<bundle_state::to> name(const Source&, const property_list& = {});    \
  PISYCL_EXPORT kernel_bundle<bundle_state::to> name(const Source&, const std::vector<device>&,    \
                                                     const property_list& = {})
PISYCL_STEP(compile, kernel_bundle<bundle_state::input>, object);
PISYCL_STEP(link, kernel_bundle<bundle_state::object>, executable);
PISYCL_STEP(link, std::vector<kernel_bundle<bundle_state::object>>, executable);
PISYCL_STEP(build, kernel_bundle<bundle_state::input>, executable);
#undef PISYCL_STEP

} // namespace sycl

template <sycl::bundle_state State>
struct std::hash<sycl::kernel_bundle<State>>
    : sycl::detail::identity_hash<sycl::kernel_bundle<State>> {};
template <sycl::bundle_state State>
struct std::hash<sycl::device_image<State>>
    : sycl::detail::identity_hash<sycl::device_image<State>> {};
