#pragma once

#include "common/spirv_launch.hpp"
#include "level_zero/context.hpp"

/// One module that the plugin made, or the program's own modules.
struct pi_program_t : pi::ref_counted<pi_program_t> {
  pi_program_t(pi_context context, pi_device device, std::string_view binary);
  pi_program_t(pi_context context, std::vector<ze_module_handle_t> given)
      : context(context), modules(std::move(given)) {}

  /// Throws if none has a kernel of that name.
  ze_module_handle_t module_with(const std::string& kernel) const;

  const pi::ref<pi_context_t> context;
  /// Null for the program's modules, which do not tell theirs.
  const pi_device device = nullptr;
  pi::spirv_traits traits;
  std::vector<ze_module_handle_t> modules;
  /// Keeps the plugin's module alive.
  std::shared_ptr<const void> owner;
};

struct pi_kernel_t : pi::ref_counted<pi_kernel_t> {
  /// `module` and `owner` are null for the program's own kernel.
  pi_kernel_t(pi_program program, ze_module_handle_t module, ze_kernel_handle_t native,
              std::shared_ptr<const void> owner);

  pi::kernel_limits limits_on(const pi_device_t& device) const;

  const pi::ref<pi_program_t> program;
  const ze_module_handle_t module;
  const ze_kernel_handle_t native;
  /// Keeps the kernel and its module alive. A pending launch holds a copy.
  const std::shared_ptr<const void> owner;
  ze_kernel_properties_t properties{ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES};
  /// The driver keeps arguments in the kernel, so a launch holds this until it is in a list.
  std::mutex mutex;
};
