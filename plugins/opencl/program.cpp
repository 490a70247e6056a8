// Programs from SPIR-V, from OpenCL C, from the driver's own binaries, and from the user's
// programs.
#include "opencl/program.hpp"

#include "common/entry_points.hpp"
#include "common/info.hpp"

using namespace pi::opencl;

namespace {

/// Then follow the module's traits as text, a zero byte and the driver's binary.
constexpr std::string_view compiled_magic = "\177PI-OpenCL ";

/// Adds the logs of `program`, which may be null, to the error.
void check_build(cl_int result, const char* action, cl_program program,
                 std::span<const cl_device_id> devices) {
  if (result == CL_SUCCESS) return;
  std::string logs;
  for (const cl_device_id each : devices)
    if (program) logs += text_of(api.clGetProgramBuildInfo, program, each, CL_PROGRAM_BUILD_LOG);
  fail(result, action, logs);
}

void build(cl_program program, std::span<const cl_device_id> devices, const char* options) {
  check_build(
      api.clBuildProgram(program, devices.size(), devices.data(), options, nullptr, nullptr),
      "build the program", program, devices);
}

program_ref create(cl_context context, cl_device_id device, std::string_view binary) try {
  constexpr const char* action = "load the program";
  if (binary.starts_with(pi::spirv_magic)) {
    std::vector<std::uint32_t> words((binary.size() + 3) / 4); // Drivers want them aligned.
    binary.copy(reinterpret_cast<char*>(words.data()), binary.size());
    return program_ref::make(action, api.clCreateProgramWithIL, context, words.data(),
                             binary.size());
  }
  const bool is_compiled = binary.starts_with(compiled_magic);
  if (is_compiled) binary.remove_prefix(binary.find('\0') + 1);
  const std::size_t size = binary.size();
  const char* text = binary.data();
  const auto* bytes = reinterpret_cast<const unsigned char*>(text);
  return is_compiled
             ? program_ref::make(action, api.clCreateProgramWithBinary, context, 1, &device, &size,
                                 &bytes, nullptr)
             : program_ref::make(action, api.clCreateProgramWithSource, context, 1, &text, &size);
} catch (const pi::error& problem) {
  if (problem.result() != PI_ERROR_INVALID_VALUE) throw;
  throw pi::error(PI_ERROR_INVALID_BINARY, problem.what(), problem.native_code());
}

pi_program_state state_of(cl_program program, cl_device_id device) {
  const auto type = value_of<cl_program_binary_type>(api.clGetProgramBuildInfo, program, device,
                                                     CL_PROGRAM_BINARY_TYPE);
  return type == CL_PROGRAM_BINARY_TYPE_NONE         ? PI_PROGRAM_INPUT
         : type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE ? PI_PROGRAM_EXECUTABLE
                                                     : PI_PROGRAM_OBJECT;
}

std::string compiled_form(const pi_program_t& program) {
  const cl_program handle = program.handle;
  const auto devices = list_of<cl_device_id>(api.clGetProgramInfo, handle, CL_PROGRAM_DEVICES);
  const auto sizes = list_of<std::size_t>(api.clGetProgramInfo, handle, CL_PROGRAM_BINARY_SIZES);
  const std::size_t own = std::ranges::find(devices, program.device->id()) - devices.begin();
  if (own >= sizes.size() || sizes[own] == 0)
    throw pi::error(PI_ERROR_UNSUPPORTED, "the driver gives no binary");
  std::string whole = std::string(compiled_magic) + program.traits.text() + '\0';
  whole.resize(whole.size() + sizes[own]);
  std::vector<char*> places(sizes.size());
  places[own] = whole.data() + whole.size() - sizes[own];
  check(api.clGetProgramInfo(handle, CL_PROGRAM_BINARIES, places.size() * sizeof(char*),
                             static_cast<void*>(places.data()), nullptr),
        "get the program's binary");
  return whole;
}

} // namespace

void pi::entry::piProgramCreateWithBinary(pi_context context, pi_device device, const void* binary,
                                          size_t size, pi_program* program) {
  if (size == 0) throw error(PI_ERROR_INVALID_BINARY, "the program is empty");
  pi_device_t& member = context->member(device);
  const cl_device_id id = member.id();
  const std::string_view bytes(static_cast<const char*>(binary), size);
  const spirv_traits traits(bytes.starts_with(pi::spirv_magic)  ? bytes
                            : bytes.starts_with(compiled_magic) ? bytes.substr(0, bytes.find('\0'))
                                                                : "");
  program_ref made = create(context->handle, id, bytes);
  const bool is_exact =
      traits.is_from_jit && member.get<cl_device_fp_config>(CL_DEVICE_SINGLE_FP_CONFIG) &
                                CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
  build(made, {&id, 1}, is_exact ? "-cl-fp32-correctly-rounded-divide-sqrt" : "");
  *program = new pi_program_t(context, &member, std::move(made), traits);
}

void pi::entry::piextProgramCreateWithNativeHandles(pi_context context, uint32_t num_handles,
                                                    const uintptr_t* handles,
                                                    pi_program_state state, pi_program* program) {
  if (num_handles == 0 || (num_handles > 1 && state != PI_PROGRAM_EXECUTABLE))
    throw error(PI_ERROR_INVALID_VALUE, "only an executable is made of several programs");
  const std::vector<cl_device_id> ids = context->device_ids();
  std::vector<program_ref> given;
  for (const uintptr_t handle : std::span(handles, num_handles)) {
    const cl_program each = given.emplace_back(program_ref::shared(handle));
    require_owner(*context, value_of<cl_context>(api.clGetProgramInfo, each, CL_PROGRAM_CONTEXT));
    const pi_program_state wanted = num_handles == 1 ? state : PI_PROGRAM_OBJECT;
    const auto furthest =
        std::ranges::max(ids, {}, [&](cl_device_id id) { return state_of(each, id); });
    const pi_program_state now = state_of(each, furthest);
    if (now > wanted)
      throw error(PI_ERROR_INVALID_VALUE,
                  "the native program is already past the state that it needs");
    if (now != PI_PROGRAM_INPUT || wanted == PI_PROGRAM_INPUT) continue;
    if (wanted == PI_PROGRAM_EXECUTABLE)
      build(each, ids, "");
    else
      check_build(api.clCompileProgram(each, ids.size(), ids.data(), "", 0, nullptr, nullptr,
                                       nullptr, nullptr),
                  "compile the program", each, ids);
  }
  if (state == PI_PROGRAM_EXECUTABLE && state_of(given[0], ids[0]) == PI_PROGRAM_OBJECT) {
    const std::vector<cl_program> objects(given.begin(), given.end());
    cl_int result = CL_SUCCESS;
    program_ref linked(api.clLinkProgram(context->handle, ids.size(), ids.data(), "",
                                         objects.size(), objects.data(), nullptr, nullptr,
                                         &result));
    check_build(result, "link the programs", linked, ids);
    *program = new pi_program_t(context, nullptr, std::move(linked));
    (*program)->parts = std::move(given);
    return;
  }
  *program = new pi_program_t(context, nullptr, std::move(given[0]));
}

void pi::entry::piextProgramGetNativeHandle(pi_program program, uintptr_t* handle) {
  *handle = program->handle.number();
}

void pi::entry::piProgramGetInfo(pi_program program, pi_program_info name, size_t size, void* value,
                                 size_t* size_ret) {
  const info_result answer{size, value, size_ret};
  if (name == PI_PROGRAM_INFO_KERNEL_NAMES)
    return answer(opencl::text_of(api.clGetProgramInfo, cl_program{program->handle},
                                  CL_PROGRAM_KERNEL_NAMES));
  if (name != PI_PROGRAM_INFO_BINARY) info_result::unknown(name);
  // PoCL would compile once more for this, and has a cache of its own.
  if (!program->device || program->device->platform.is_pocl())
    throw error(PI_ERROR_UNSUPPORTED, "the driver's binary would load no faster");
  const std::string whole = compiled_form(*program);
  answer(std::as_bytes(std::span(whole)));
}

PI_DEFINE_REFERENCE_COUNTING(Program, pi_program)
