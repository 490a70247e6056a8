// Modules, their linking and their logs.
#include "module.hpp"

namespace ze_test {
namespace {

using module_list = std::vector<std::shared_ptr<device_module>>;

struct build_log final : object {
  static constexpr const char* noun = "build log";
  std::string text;
};

/// Runs `job`, and gives a log if one is asked for, whether or not the job fails.
ze_result_t logged(ze_module_build_log_handle_t* out, ze_result_t on_error, auto job) {
  const auto log = std::make_shared<build_log>();
  try {
    job();
  } catch (const build_error& error) {
    log->text = error.log;
  }
  if (out) publish(out, log, nullptr);
  return log->text.empty() ? ZE_RESULT_SUCCESS : on_error;
}

void specialize(device_module& self, const ze_module_constants_t& constants) {
  for (uint32_t i = 0; i < constants.numConstants; ++i) {
    require_pointer(constants.pConstantIds);
    require_pointer(constants.pConstantValues);
    require_pointer(constants.pConstantValues[i]);
    const auto found = self.summary.constants.find(constants.pConstantIds[i]);
    if (found == self.summary.constants.end())
      throw build_error{"the module has no specialization constant with that id"};
    self.code.constants[found->first].assign(static_cast<const char*>(constants.pConstantValues[i]),
                                             found->second);
  }
}

ze_result_t create(ze_context_handle_t handle, ze_device_handle_t target,
                   const ze_module_desc_t* desc, ze_module_handle_t* out,
                   ze_module_build_log_handle_t* log) {
  const auto made = std::make_shared<device_module>();
  made->target = &get<context>(handle).member(target);
  require_at_most(typed(desc, ZE_STRUCTURE_TYPE_MODULE_DESC).format, ZE_MODULE_FORMAT_NATIVE);
  require_pointer(desc->pInputModule);
  require_pointer(out);
  require(desc->inputSize != 0, "the module is empty", ZE_RESULT_ERROR_INVALID_SIZE);
  const std::string_view input(reinterpret_cast<const char*>(desc->pInputModule), desc->inputSize);
  const bool native = desc->format == ZE_MODULE_FORMAT_NATIVE;
  require(!native || !desc->pConstants || desc->pConstants->numConstants == 0,
          "a native binary takes no specialization constants");
  const auto on_error =
      native ? ZE_RESULT_ERROR_INVALID_NATIVE_BINARY : ZE_RESULT_ERROR_MODULE_BUILD_FAILURE;
  return logged(log, on_error, [&] {
    {
      const unlocked building;
      made->code = native ? from_native(input)
                          : module_code{std::string(input), opencl_options(desc->pBuildFlags)};
      made->summary = read_spirv(made->code.spirv);
      if (desc->pConstants) specialize(*made, *desc->pConstants);
      if (made->summary.imports.empty()) made->built = build(made->code);
    }
    publish(out, made, &get<context>(handle));
  });
}

const std::shared_ptr<device_module>& exporter_of(const std::string& name, const module_list& all) {
  const auto exports = [&](const auto& one) { return one->summary.exports.contains(name); };
  const auto count = std::ranges::count_if(all, exports);
  if (count == 0) throw build_error{"unresolved import " + name};
  require(count == 1, "more than one module exports what another imports",
          ZE_RESULT_ERROR_MODULE_LINK_FAILURE);
  return *std::ranges::find_if(all, exports);
}

/// `importer`, and then every module whose code it needs.
module_list closure_of(const std::shared_ptr<device_module>& importer, const module_list& all) {
  module_list parts{importer};
  const auto add = [&](const std::shared_ptr<device_module>& part) {
    require(part && part->alive, "a module that an earlier link used is destroyed");
    if (std::ranges::count(parts, part) == 0) parts.push_back(part);
  };
  for (size_t i = 0; i < parts.size(); ++i) {
    const device_module& part = *parts[i];
    if (part.is_linked())
      for (const auto& provider : part.providers) add(provider.lock());
    else
      for (const auto& name : part.summary.imports) add(exporter_of(name, all));
  }
  return parts;
}

ze_result_t dynamic_link(uint32_t count, ze_module_handle_t* handles,
                         ze_module_build_log_handle_t* log) {
  require_pointer(handles);
  module_list all;
  for (uint32_t i = 0; i < count; ++i) {
    all.push_back(share(get<device_module>(handles[i])));
    require_same_context(*all.front(), *all.back());
  }
  return logged(log, ZE_RESULT_ERROR_MODULE_LINK_FAILURE, [&] {
    std::vector<module_list> jobs;
    for (const auto& one : all)
      if (!one->is_linked()) jobs.push_back(closure_of(one, all));
    for (const auto& parts : jobs) {
      std::vector<const module_code*> code;
      for (const auto& part : parts) code.push_back(&part->code);
      program linked;
      {
        const unlocked linking;
        linked = link(code);
      }
      require(!parts[0]->built, "two threads link one importing module at once");
      parts[0]->built = std::move(linked);
      parts[0]->providers.assign(parts.begin() + 1, parts.end());
    }
  });
}

void get_native(ze_module_handle_t handle, size_t* size, uint8_t* out) {
  auto& self = get<device_module>(handle);
  // A link is no part of the binary.
  if (self.native.empty())
    self.native = to_native(self.code, self.summary.imports.empty() ? self.built.get() : nullptr);
  copy_out(self.native, size, out);
}

void get_kernel_names(ze_module_handle_t handle, uint32_t* count, const char** names) {
  const auto& kernels = get<device_module>(handle).summary.kernels;
  enumerate(count, names, kernels.size(),
            [&](auto& out, size_t i) { out = kernels[i].name.c_str(); });
}

void get_properties(ze_module_handle_t handle, ze_module_properties_t* properties) {
  auto& out = cleared(properties, ZE_STRUCTURE_TYPE_MODULE_PROPERTIES);
  if (!get<device_module>(handle).summary.imports.empty())
    out.flags = ZE_MODULE_PROPERTY_FLAG_IMPORTS;
}

void get_log(ze_module_build_log_handle_t handle, size_t* size, char* out) {
  copy_text_out(get<build_log>(handle).text, size, out);
}

} // namespace

ZE_TABLE(ze, Module, ze_module_dditable_t) {
  ZE_SHARED(zeModule, Create, create);
  ZE_EXCLUSIVE(zeModule, Destroy, (destroy_handle<device_module, ze_module_handle_t>));
  ZE_SHARED(zeModule, DynamicLink, dynamic_link);
  ZE_SHARED(zeModule, GetNativeBinary, get_native);
  ZE_SHARED(zeModule, GetKernelNames, get_kernel_names);
  ZE_SHARED(zeModule, GetProperties, get_properties);
}

ZE_TABLE(ze, ModuleBuildLog, ze_module_build_log_dditable_t) {
  ZE_EXCLUSIVE(zeModuleBuildLog, Destroy,
               (destroy_handle<build_log, ze_module_build_log_handle_t>));
  ZE_SHARED(zeModuleBuildLog, GetString, get_log);
}

} // namespace ze_test
