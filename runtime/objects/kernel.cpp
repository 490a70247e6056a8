// Kernels by identity: which there are, where they can run, and the queries about them.
#include "objects/bundle_impl.hpp"
#include "support/error.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace sycl {
namespace detail {
namespace {

/// In the order of the enumerators.
constexpr const char* aspect_names[] = {"cpu",
                                        "gpu",
                                        "accelerator",
                                        "custom",
                                        "emulated",
                                        "host_debuggable",
                                        "fp16",
                                        "fp64",
                                        "atomic64",
                                        "image",
                                        "online_compiler",
                                        "online_linker",
                                        "queue_profiling",
                                        "usm_device_allocations",
                                        "usm_host_allocations",
                                        "usm_atomic_host_allocations",
                                        "usm_shared_allocations",
                                        "usm_atomic_shared_allocations",
                                        "usm_system_allocations",
                                        "ext_intel_pci_address",
                                        "ext_intel_free_memory",
                                        "ext_oneapi_graph",
                                        "ext_oneapi_limited_graph"};

std::string attribute(const char* name, const std::vector<std::uint64_t>& values) {
  std::string text;
  for (const std::uint64_t value : values) text += concat(text.empty() ? "" : ",", value);
  return concat(name, '(', text, ')');
}

std::size_t required_group_size(const kernel_code& code) {
  const auto& sizes = code.required_work_group_size;
  return sizes.empty() ? 0
                       : std::reduce(sizes.begin(), sizes.end(), std::size_t{1}, std::multiplies());
}

bool has_group_size(const kernel_code& code, const device_impl& device) {
  const auto& sizes = code.required_work_group_size;
  for (std::size_t axis = 0; axis < sizes.size(); ++axis)
    if (sizes[sizes.size() - 1 - axis] > device.max_work_item_sizes[axis]) return false;
  return required_group_size(code) <= device.limits.max_work_group_size;
}

bool has_sub_group_size(const kernel_code& code, const device_impl& device) {
  const std::uint64_t size = code.required_sub_group_size;
  return size == 0 || std::ranges::count(device.sub_group_sizes, size) != 0;
}

/// The subject of a query about a kernel on a device.
struct placed_kernel {
  placed_kernel(const kernel& self, const device& dev)
      : bundle(*impl_of(bundle_of(self))), code(*identity_of(self)), device(*impl_of(dev)) {
    if (!is_compatible(code, device))
      throw_error(errc::invalid, code.description, " cannot run on ", device.label());
  }

  std::size_t number(pi_kernel_group_info name) const {
    return device.api().number(bundle.built(code, device).handle, name);
  }
  std::size_t group_size() const {
    const std::size_t required = required_group_size(code);
    return required != 0
               ? required
               : std::min(number(PI_KERNEL_MAX_WORK_GROUP_SIZE), device.limits.max_work_group_size);
  }
  /// The size that a launch with work-groups gets.
  std::size_t sub_group_size() const {
    return code.required_sub_group_size != 0 ? code.required_sub_group_size
                                             : device.limits.sub_group_size;
  }

  const bundle_impl& bundle;
  const kernel_code& code;
  const device_impl& device;
};

} // namespace

std::vector<kernel_id> ids_of(const std::vector<const kernel_code*>& codes) {
  std::vector<kernel_id> ids;
  ids.reserve(codes.size());
  for (const kernel_code* code : codes) ids.emplace_back(*code);
  return ids;
}

bool is_compatible(const kernel_code& code, const device_impl& device) {
  if (code.is_native) return true;
  return device.why_no_kernels.empty() && (code.aspects & ~device.aspects()) == 0 &&
         has_group_size(code, device) && has_sub_group_size(code, device);
}

void check_support(const kernel_code& code, const device_impl& device) {
  const auto refuse = [&](const std::string& what) {
    throw_error(errc::kernel_not_supported, code.description, " needs ", what, ", which ",
                device.label(), " lacks");
  };
  if (!device.why_no_kernels.empty())
    throw_error(errc::kernel_not_supported, device.label(),
                " runs no SYCL kernel: ", device.why_no_kernels);
  if (const std::uint64_t missing = code.aspects == 0 ? 0 : code.aspects & ~device.aspects()) {
    const auto first = static_cast<std::size_t>(std::countr_zero(missing));
    refuse(concat("aspect::",
                  first < std::size(aspect_names) ? aspect_names[first] : std::to_string(first)));
  }
  if (!has_group_size(code, device))
    refuse(attribute("reqd_work_group_size", code.required_work_group_size));
  if (!has_sub_group_size(code, device))
    refuse(concat("sub-groups of ", code.required_sub_group_size));
}

kernel_id find_kernel_id(const kernel_name& name) {
  const kernel_code* const code = find_kernel(name);
  if (code == nullptr)
    throw_error(errc::invalid, "no kernel of the program has the name ", name.mangled);
  return kernel_id(*code);
}

} // namespace detail

const char* kernel_id::get_name() const noexcept { return code_->entry.c_str(); }

std::vector<kernel_id> get_kernel_ids() { return detail::ids_of(detail::all_kernels()); }

bool is_compatible(const std::vector<kernel_id>& ids, const device& dev) {
  return std::ranges::all_of(
      ids, [&](kernel_id id) { return detail::is_compatible(*identity_of(id), *impl_of(dev)); });
}

kernel::kernel(const detail::bundle_base& bundle, kernel_id id) : bundle_(bundle), id_(id) {
  if (!bundle.has_kernel(id))
    detail::throw_error(errc::invalid, identity_of(id)->description,
                        " is not in the kernel bundle");
}

kernel_bundle<bundle_state::executable> kernel::get_kernel_bundle() const {
  return kernel_bundle<bundle_state::executable>(bundle_);
}

namespace info {

std::uint32_t kernel::num_args::query(const sycl::kernel& self) {
  if (identity_of(self)->is_native) {
    const auto& native = impl_of(bundle_of(self))->native.kernels.at(identity_of(self));
    return native.owner().number(native.get(), PI_KERNEL_NUM_ARGS);
  }
  detail::throw_error(errc::invalid,
                      "only a built-in or an interop kernel has a number of arguments");
}

std::string kernel::attributes::query(const sycl::kernel& self) {
  const detail::kernel_code& code = *identity_of(self);
  std::string text;
  if (!code.required_work_group_size.empty())
    text = detail::attribute("reqd_work_group_size", code.required_work_group_size);
  if (code.required_sub_group_size != 0) {
    text +=
        detail::concat(text.empty() ? "" : " ",
                       detail::attribute("reqd_sub_group_size", {code.required_sub_group_size}));
  }
  return text;
}

namespace kernel_device_specific {

range<3> global_work_size::query(const sycl::kernel& /*self*/, const sycl::device& /*dev*/) {
  detail::throw_error(errc::invalid,
                      "only a built-in kernel or a custom device has a global work size");
}

range<3> compile_work_group_size::query(const sycl::kernel& self, const sycl::device& dev) {
  const auto& sizes = detail::placed_kernel(self, dev).code.required_work_group_size;
  if (sizes.empty()) return {0, 0, 0};
  range<3> padded(1, 1, 1);
  for (std::size_t d = 0; d < sizes.size(); ++d) padded[static_cast<int>(d)] = sizes[d];
  return padded;
}

// The expression has the kernel on its device as `placed`.
#define ANSWER(descriptor, ...)                                                                    \
  descriptor::return_type descriptor::query(const sycl::kernel& self, const sycl::device& dev) {   \
    [[maybe_unused]] const detail::placed_kernel placed(self, dev);                                \
    return __VA_ARGS__;                                                                            \
  }

ANSWER(work_group_size, placed.group_size())
ANSWER(preferred_work_group_size_multiple, std::min(placed.sub_group_size(), placed.group_size()))
ANSWER(private_mem_size, placed.number(PI_KERNEL_PRIVATE_MEM_SIZE))
ANSWER(max_num_sub_groups,
       (placed.group_size() + placed.sub_group_size() - 1) / placed.sub_group_size())
ANSWER(compile_num_sub_groups, 0)
ANSWER(max_sub_group_size, placed.sub_group_size())
ANSWER(compile_sub_group_size, placed.code.required_sub_group_size)

} // namespace kernel_device_specific
} // namespace info
} // namespace sycl
