// Kernel bundles and kernels from the driver's.
#include "interop/native_handles.hpp"
#include "objects/bundle_impl.hpp"
#include "support/error.hpp"

namespace sycl::detail {
namespace {

/// Like that of any kernel, it is never freed.
const kernel_code* identity_for(const std::string& name) {
  static std::mutex mutex;
  static auto* const known = new std::map<std::string, kernel_code>;
  const std::lock_guard lock(mutex);
  const kernel_code fresh{.index = SIZE_MAX / 2 + known->size(),
                          .entry = name,
                          .description = concat("the native kernel '", name, '\''),
                          .is_native = true};
  return &known->try_emplace(name, fresh).first->second;
}

native_code code_from(const context_impl& owner, std::span<const native_handle> programs,
                      bundle_state state) {
  static_assert(PI_PROGRAM_EXECUTABLE == static_cast<int>(bundle_state::executable));
  const auto adopt = [&](std::span<const native_handle> some, bundle_state as) {
    program_handle made;
    owner.api().piextProgramCreateWithNativeHandles(
        owner.native(), static_cast<std::uint32_t>(some.size()), some.data(),
        static_cast<pi_program_state>(as), made.out(owner.api()));
    return made;
  };
  const auto can_be_linked = [&](const native_handle& each) {
    try {
      adopt({&each, 1}, bundle_state::object);
      return true;
    } catch (const exception& refusal) {
      if (refusal.code() != errc::invalid) throw;
      return false;
    }
  };
  native_code code;
  native_handles objects;
  for (const native_handle& each : programs) {
    if (state == bundle_state::executable && programs.size() > 1 && can_be_linked(each))
      objects.push_back(each);
    else
      code.add(adopt({&each, 1}, state), state);
  }
  if (!objects.empty()) code.add(adopt(objects, state), state);
  return code;
}

bundle_base bundle_of(const context& target, const std::vector<device>& devices, native_code code) {
  if (devices.empty()) throw_error(errc::invalid, "a kernel bundle needs at least one device");
  for (const device& each : devices) impl_of(target)->index_of(*impl_of(each));
  return bundle_base(new bundle_impl(impl_of(target), devices, {}, {}, std::move(code)));
}

} // namespace

void native_code::add(program_handle program, bundle_state state) {
  const plugin& api = program.owner();
  if (state == bundle_state::executable) {
    for (const std::string& name : api.kernel_names(program.get())) {
      kernel_handle made;
      api.piKernelCreate(program.get(), name.c_str(), made.out(api));
      add(name, std::move(made));
    }
  }
  programs.push_back(std::move(program));
}

void native_code::add(const std::string& name, kernel_handle kernel) {
  kernels.emplace(identity_for(name), std::move(kernel));
}

void native_code::advance(const context_impl& owner, bundle_state state) {
  native_handles handles;
  for (const program_handle& each : programs)
    handles.push_back(PISYCL_NATIVE(owner.api(), piextProgramGetNativeHandle, each.get()));
  *this = code_from(owner, handles, state);
}

bundle_base bundle_from(backend of, const native_handles& programs, bundle_state state,
                        const context& target, const std::vector<device>& devices) {
  require_backend(of, target.get_backend());
  return bundle_of(target, devices, code_from(*impl_of(target), programs, state));
}

bundle_base bundle_from_kernels(backend of, const native_handles& kernels, const context& target,
                                const std::vector<device>& devices) {
  require_backend(of, target.get_backend());
  const context_impl& owner = *impl_of(target);
  native_code code;
  for (const native_handle each : kernels) {
    kernel_handle made;
    owner.api().piextKernelCreateWithNativeHandle(owner.native(), each, made.out(owner.api()));
    code.add(concat('#', code.kernels.size()), std::move(made));
  }
  return bundle_of(target, devices, std::move(code));
}

} // namespace sycl::detail
