#pragma once

#include "objects/context_impl.hpp"
#include "programs/kernel_code.hpp"

#include <sycl/kernel_bundle.hpp>

#include <tuple>

namespace sycl::detail {

/// The part of a bundle that came from the driver's own programs and kernels.
struct native_code {
  /// Holds `program` and, if it is executable, its kernels.
  void add(program_handle program, bundle_state state);
  /// Gives the kernel an identity, by its name.
  void add(const std::string& name, kernel_handle kernel);
  /// Compiles or links the programs.
  void advance(const context_impl& owner, bundle_state state);

  std::vector<program_handle> programs;
  std::map<const kernel_code*, kernel_handle> kernels;
};

/// A set of kernels and values of specialization constants. The code itself is in the context's
/// kernel caches, which key it by those values.
class bundle_impl final : public counted {
public:
  bundle_impl(ref<context_impl> owner, std::vector<device> members,
              std::vector<const kernel_code*> codes, constant_values values,
              native_code adopted = {});

  bool has(const kernel_code& code) const;
  bool has(const device_impl& member) const;
  /// The kernel without work-groups, with this bundle's constants. Builds it if need be.
  compiled_kernel built(const kernel_code& code, const device_impl& member) const;

  const ref<context_impl> context;
  const std::vector<device> devices;
  /// Each once, ordered by `index`.
  const std::vector<const kernel_code*> kernels;
  const native_code native;
  /// Only an input bundle's change.
  constant_values constants;
  /// `kernels` as the elements that each state's iterators point to.
  std::tuple<std::vector<device_image<bundle_state::input>>,
             std::vector<device_image<bundle_state::object>>,
             std::vector<device_image<bundle_state::executable>>>
      images;
};

/// Copies the value of the constant `name` to `value`, if it has one.
void load_constant(const constant_values& constants, const char* name, void* value);

std::vector<kernel_id> ids_of(const std::vector<const kernel_code*>& codes);
bool is_compatible(const kernel_code& code, const device_impl& device);
/// Throws errc::kernel_not_supported, naming the cause, unless they are compatible.
void check_support(const kernel_code& code, const device_impl& device);

} // namespace sycl::detail
