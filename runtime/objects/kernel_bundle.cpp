#include "objects/bundle_impl.hpp"
#include "support/error.hpp"

#include <algorithm>
#include <cstring>

namespace sycl {
namespace detail {
namespace {

using code_list = std::vector<const kernel_code*>;

code_list in_order(code_list codes, const native_code& adopted) {
  for (const auto& [code, handle] : adopted.kernels) codes.push_back(code);
  std::ranges::sort(codes, {}, &kernel_code::index);
  codes.erase(std::ranges::unique(codes).begin(), codes.end());
  return codes;
}

bool fits_any(const kernel_code& code, const std::vector<device>& devices) {
  return std::ranges::any_of(devices,
                             [&](const device& dev) { return is_compatible(code, *impl_of(dev)); });
}

code_list fitting(code_list codes, const std::vector<device>& devices) {
  std::erase_if(codes, [&](const kernel_code* code) { return !fits_any(*code, devices); });
  return codes;
}

/// `devices` without repeats. Throws errc::invalid unless there are some, all of the context.
std::vector<device> checked(const context_impl& ctx, const std::vector<device>& devices) {
  if (devices.empty()) throw_error(errc::invalid, "a kernel bundle needs at least one device");
  std::vector<device> members;
  for (const device& dev : devices) {
    ctx.index_of(*impl_of(dev));
    if (std::ranges::find(members, dev) == members.end()) members.push_back(dev);
  }
  return members;
}

void build_all(const bundle_impl& bundle) {
  for (const device& dev : bundle.devices)
    for (const kernel_code* code : bundle.kernels)
      if (is_compatible(*code, *impl_of(dev))) bundle.built(*code, *impl_of(dev));
}

const bundle_impl& first_of(const std::vector<bundle_base>& bundles) {
  if (bundles.empty()) throw_error(errc::invalid, "the list of kernel bundles is empty");
  return *impl_of(bundles.front());
}

bool all_have(const std::vector<bundle_base>& bundles, const device& dev) {
  return std::ranges::all_of(bundles,
                             [&](const auto& each) { return impl_of(each)->has(*impl_of(dev)); });
}

/// Also takes native programs on to `state`, if that is given.
ref<bundle_impl> merge(const std::vector<bundle_base>& bundles, const std::vector<device>& devices,
                       std::optional<bundle_state> state = {}) {
  const ref<context_impl>& ctx = first_of(bundles).context;
  code_list codes;
  constant_values constants;
  native_code native;
  for (const bundle_base& each : bundles) {
    const bundle_impl& bundle = *impl_of(each);
    if (bundle.context != ctx)
      throw_error(errc::invalid, "the kernel bundles are of different contexts");
    codes.insert(codes.end(), bundle.kernels.begin(), bundle.kernels.end());
    constants.insert(bundle.constants.begin(), bundle.constants.end());
    native.kernels.insert(bundle.native.kernels.begin(), bundle.native.kernels.end());
    for (const program_handle& program : bundle.native.programs)
      if (std::ranges::count(native.programs, program.get(), &program_handle::get) == 0)
        native.programs.push_back(program);
  }
  if (state) native.advance(*ctx, *state);
  return new bundle_impl(ctx, checked(*ctx, devices), fitting(std::move(codes), devices),
                         std::move(constants), std::move(native));
}

} // namespace

bundle_impl::bundle_impl(ref<context_impl> owner, std::vector<device> members, code_list codes,
                         constant_values values, native_code adopted)
    : context(std::move(owner)), devices(std::move(members)),
      kernels(in_order(std::move(codes), adopted)), native(std::move(adopted)),
      constants(std::move(values)) {
  for (const kernel_code* code : kernels)
    std::apply([&](auto&... lists) { (lists.emplace_back(kernel_id(*code)), ...); }, images);
}

bool bundle_impl::has(const kernel_code& code) const {
  return std::ranges::binary_search(kernels, code.index, {}, &kernel_code::index);
}

bool bundle_impl::has(const device_impl& member) const {
  return std::ranges::any_of(devices,
                             [&](const device& dev) { return impl_of(dev).get() == &member; });
}

compiled_kernel bundle_impl::built(const kernel_code& code, const device_impl& member) const {
  if (code.is_native) return {native.kernels.at(&code).get()};
  launch_shape shape;
  const auto& required = code.required_work_group_size;
  if (!required.empty()) {
    shape.has_groups = true;
    shape.dimensions = static_cast<int>(required.size());
    std::ranges::reverse_copy(required, shape.local_size);
  }
  return context->kernels(member).get(code, shape, constants.empty() ? nullptr : &constants);
}

void load_constant(const constant_values& constants, const char* name, void* value) {
  const auto found = constants.find(name);
  if (found != constants.end()) std::memcpy(value, found->second.data(), found->second.size());
}

bool bundle_base::empty() const noexcept {
  return impl_->kernels.empty() && impl_->native.programs.empty();
}
backend bundle_base::get_backend() const noexcept { return get_context().get_backend(); }
context bundle_base::get_context() const noexcept { return context(impl_->context); }
std::vector<device> bundle_base::get_devices() const noexcept { return impl_->devices; }

std::vector<kernel_id> bundle_base::get_kernel_ids() const { return ids_of(impl_->kernels); }

bool bundle_base::has_kernel(const kernel_id& id) const noexcept {
  return impl_->has(*identity_of(id));
}

bool bundle_base::has_kernel(const kernel_id& id, const device& dev) const noexcept {
  return has_kernel(id) && is_compatible(*identity_of(id), *impl_of(dev));
}

bool bundle_base::has_named(const kernel_name& name, const device* dev) const noexcept {
  try {
    const kernel_id id = find_kernel_id(name);
    return dev != nullptr ? has_kernel(id, *dev) : has_kernel(id);
  } catch (const exception&) {
    return false; // No bundle has a kernel that cannot be found or loaded.
  }
}

bool bundle_base::contains_specialization_constants() const noexcept {
  return std::ranges::any_of(impl_->kernels,
                             [](const auto* code) { return !code->constants.empty(); });
}

bool bundle_base::uses_constant(const char* name) const noexcept {
  return std::ranges::any_of(impl_->kernels, [&](const kernel_code* code) {
    return std::ranges::count(code->constants, std::string_view(name)) != 0;
  });
}

void bundle_base::store_constant(const char* name, const void* value, std::size_t size) {
  impl_->constants[name].assign(static_cast<const char*>(value), size);
}

void bundle_base::load_constant(const char* name, void* value) const {
  detail::load_constant(impl_->constants, name, value);
}

bundle_base make_bundle(const context& ctx, const std::vector<device>& devices,
                        const std::vector<kernel_id>* ids, bundle_state state) {
  std::vector<device> members = checked(*impl_of(ctx), devices);
  // Programs ask for all kernels to get at one, so those are built when they are used.
  if (ids == nullptr)
    return bundle_base(
        new bundle_impl(impl_of(ctx), std::move(members), fitting(all_kernels(), devices), {}));

  code_list codes;
  for (const kernel_id id : *ids) {
    codes.push_back(identity_of(id));
    if (codes.back()->is_native)
      throw_error(errc::invalid, codes.back()->description,
                  " is only in the bundle that it came with");
    if (!fits_any(*codes.back(), devices))
      throw_error(errc::invalid, codes.back()->description, " can run on none of the devices");
  }
  bundle_base bundle(new bundle_impl(impl_of(ctx), std::move(members), std::move(codes), {}));
  if (state == bundle_state::executable) build_all(*impl_of(bundle));
  return bundle;
}

bool can_make_bundle(const context& ctx, const std::vector<device>& devices,
                     const std::vector<kernel_id>* ids) {
  checked(*impl_of(ctx), devices);
  if (ids == nullptr) return !fitting(all_kernels(), devices).empty();
  return std::ranges::all_of(*ids,
                             [&](kernel_id id) { return fits_any(*identity_of(id), devices); });
}

bundle_base join_bundles(const std::vector<bundle_base>& bundles) {
  if (bundles.empty()) {
    const device any;
    return bundle_base(
        new bundle_impl(impl_of(impl_of(any)->platform().default_context()), {any}, {}, {}));
  }
  const std::vector<device>& devices = first_of(bundles).devices;
  for (const bundle_base& each : bundles)
    if (!std::ranges::is_permutation(impl_of(each)->devices, devices))
      throw_error(errc::invalid, "the kernel bundles are for different devices");
  return bundle_base(merge(bundles, devices));
}

bundle_base advance_bundles(const std::vector<bundle_base>& bundles,
                            const std::vector<device>* devices, bundle_state state) {
  std::vector<device> members = devices != nullptr ? *devices : first_of(bundles).devices;
  if (std::erase_if(members, [&](const device& dev) { return !all_have(bundles, dev); }) != 0 &&
      devices != nullptr)
    throw_error(errc::invalid, "a device is not one of the kernel bundle's");
  bundle_base bundle(merge(bundles, members, state));
  if (state == bundle_state::executable) build_all(*impl_of(bundle));
  return bundle;
}

} // namespace detail

template <bundle_state State>
const device_image<State>* kernel_bundle<State>::begin() const {
  return std::get<std::vector<device_image<State>>>(impl_->images).data();
}
template <bundle_state State>
const device_image<State>* kernel_bundle<State>::end() const {
  return begin() + impl_->kernels.size();
}
template class kernel_bundle<bundle_state::input>;
template class kernel_bundle<bundle_state::object>;
template class kernel_bundle<bundle_state::executable>;

// The further arguments initialize the list of bundles from `source`.
#define STEP(name, Source, to, ...)                                                                \
  kernel_bundle<bundle_state::to> name(const Source& source, const property_list& /*props*/) {     \
    return kernel_bundle<bundle_state::to>(                                                        \
        detail::advance_bundles({__VA_ARGS__}, nullptr, bundle_state::to));                        \
  }                                                                                                \
  kernel_bundle<bundle_state::to> name(const Source& source, const std::vector<device>& devices,   \
                                       const property_list& /*props*/) {                           \
    return kernel_bundle<bundle_state::to>(                                                        \
        detail::advance_bundles({__VA_ARGS__}, &devices, bundle_state::to));                       \
  }
STEP(compile, kernel_bundle<bundle_state::input>, object, source)
STEP(link, kernel_bundle<bundle_state::object>, executable, source)
STEP(link, std::vector<kernel_bundle<bundle_state::object>>, executable, source.begin(),
     source.end())
STEP(build, kernel_bundle<bundle_state::input>, executable, source)

} // namespace sycl
