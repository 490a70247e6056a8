#include "level_zero/program.hpp"

#include "common/entry_points.hpp"
#include "common/info.hpp"

#include <bit>
#include <cstdlib>

using namespace pi::ze;

namespace {

/// A native binary is this, its traits, a new line, and the driver's bytes.
constexpr std::string_view native_magic = "PiSYCL Level Zero binary: ";

constinit std::atomic<bool> has_compiler_ended = false;

/// Intel's compilers make static objects as they build, and crash once those are destroyed. A
/// handler that is registered after a build runs just before that.
void watch_for_compilers_end() {
  if (std::atexit([] { has_compiler_ended = true; }) != 0) throw std::bad_alloc();
}

/// Destroys the log, which may be null, and throws its text on failure.
void check_build(ze_result_t result, ze_module_build_log_handle_t log, const char* action) {
  const auto owner = log ? own(log, api.zeModuleBuildLogDestroy) : nullptr;
  if (result == ZE_RESULT_SUCCESS) return;
  std::string text;
  std::size_t size = 0;
  if (log && api.zeModuleBuildLogGetString(log, &size, nullptr) == ZE_RESULT_SUCCESS) {
    text.resize(size);
    api.zeModuleBuildLogGetString(log, &size, text.data());
  }
  fail(result, action, text.c_str());
}

std::vector<const char*> kernel_names(ze_module_handle_t module) {
  return list_of<const char*>("list a module's kernels",
                              std::bind_front(api.zeModuleGetKernelNames, module));
}

std::string native_binary(const pi_program_t& program) {
  if (!program.owner)
    throw pi::error(PI_ERROR_UNSUPPORTED, "a native module has no binary of ours");
  constexpr const char* action = "read a module's binary";
  std::string all = std::string(native_magic) + program.traits.text() + '\n';
  const std::size_t start = all.size();
  std::size_t size = 0;
  check(api.zeModuleGetNativeBinary(program.modules.front(), &size, nullptr), action);
  all.resize(start + size);
  check(api.zeModuleGetNativeBinary(program.modules.front(), &size,
                                    reinterpret_cast<std::uint8_t*>(all.data() + start)),
        action);
  return all;
}

bool has_imports(ze_module_handle_t module) {
  ze_module_properties_t properties{ZE_STRUCTURE_TYPE_MODULE_PROPERTIES};
  check(api.zeModuleGetProperties(module, &properties), "query a module");
  return (properties.flags & ZE_MODULE_PROPERTY_FLAG_IMPORTS) != 0;
}

} // namespace

pi_program_t::pi_program_t(pi_context context, pi_device device, std::string_view binary)
    : context(context), device(device) {
  ze_module_desc_t desc{ZE_STRUCTURE_TYPE_MODULE_DESC, nullptr, ZE_MODULE_FORMAT_IL_SPIRV};
  const std::size_t line_end = binary.find('\n');
  if (binary.starts_with(pi::spirv_magic)) {
    if (has_compiler_ended)
      throw pi::error(PI_ERROR_INVALID_OPERATION,
                      "the program is exiting, and the driver's compiler has already shut down");
    traits = pi::spirv_traits(binary);
  } else if (binary.starts_with(native_magic) && line_end < binary.size() - 1) {
    traits = pi::spirv_traits(binary.substr(0, line_end));
    binary.remove_prefix(line_end + 1);
    desc.format = ZE_MODULE_FORMAT_NATIVE;
  } else {
    throw pi::error(PI_ERROR_INVALID_BINARY, "the binary is neither SPIR-V nor from this plugin");
  }
  // A copy is aligned, as a driver's readers of words and of ELF expect.
  const std::vector<std::uint8_t> aligned(binary.begin(), binary.end());
  desc.inputSize = aligned.size();
  desc.pInputModule = aligned.data();
  desc.pBuildFlags = "";
  ze_module_handle_t made = nullptr;
  ze_module_build_log_handle_t log = nullptr;
  const ze_result_t result =
      api.zeModuleCreate(context->native, device->native, &desc, &made, &log);
  check_build(result, log, "build a module");
  owner = own(made, api.zeModuleDestroy);
  modules = {made};
  if (desc.format == ZE_MODULE_FORMAT_IL_SPIRV) watch_for_compilers_end();
}

ze_module_handle_t pi_program_t::module_with(const std::string& kernel) const {
  for (const ze_module_handle_t each : modules)
    if (std::ranges::count(kernel_names(each), kernel) != 0) return each;
  throw pi::error(PI_ERROR_INVALID_KERNEL_NAME, "the module has no kernel '" + kernel + '\'');
}

void pi::entry::piProgramCreateWithBinary(pi_context context, pi_device device, const void* binary,
                                          size_t size, pi_program* program) {
  context->check_member(device);
  *program = new pi_program_t(context, device, {static_cast<const char*>(binary), size});
}

void pi::entry::piextProgramCreateWithNativeHandles(pi_context context, uint32_t num_handles,
                                                    const uintptr_t* handles,
                                                    pi_program_state state, pi_program* program) {
  if (state == PI_PROGRAM_INPUT)
    throw error(PI_ERROR_INVALID_VALUE, "a Level Zero module is already compiled");
  if (num_handles == 0 || (num_handles > 1 && state != PI_PROGRAM_EXECUTABLE))
    throw error(PI_ERROR_INVALID_VALUE, "an object is one module, and an executable one or more");
  std::vector<ze_module_handle_t> modules;
  for (const uintptr_t each : std::span(handles, num_handles)) {
    if (each == 0) throw error(PI_ERROR_INVALID_VALUE, "a native module is null");
    modules.push_back(std::bit_cast<ze_module_handle_t>(each));
  }
  if (state == PI_PROGRAM_EXECUTABLE && std::ranges::any_of(modules, has_imports)) {
    ze_module_build_log_handle_t log = nullptr;
    const ze_result_t result = api.zeModuleDynamicLink(num_handles, modules.data(), &log);
    check_build(result, log, "link the modules");
  }
  *program = new pi_program_t(context, std::move(modules));
}

void pi::entry::piProgramGetInfo(pi_program program, pi_program_info name, size_t size, void* value,
                                 size_t* size_ret) {
  const info_result answer{size, value, size_ret};
  if (name == PI_PROGRAM_INFO_BINARY) {
    const std::string binary = native_binary(*program);
    return answer(std::as_bytes(std::span(binary)));
  }
  if (name != PI_PROGRAM_INFO_KERNEL_NAMES) info_result::unknown(name);
  std::string names;
  for (const ze_module_handle_t module : program->modules)
    for (const char* each : kernel_names(module)) names.append(names.empty() ? "" : ";") += each;
  answer(names);
}

PI_DEFINE_REFERENCE_COUNTING(Program, pi_program)
