#include "program.hpp"

#include <cstring>
#include <sstream>

namespace ze_test {
namespace {

constexpr std::string_view native_magic = "ze_test_driver 1";

void check_build(cl_int status, cl_program built) {
  if (status == CL_SUCCESS) return;
  size_t size = 0;
  clGetProgramBuildInfo(built, opencl().device, CL_PROGRAM_BUILD_LOG, 0, nullptr, &size);
  std::string log(size, '\0');
  clGetProgramBuildInfo(built, opencl().device, CL_PROGRAM_BUILD_LOG, size, log.data(), nullptr);
  throw build_error{"OpenCL fails with " + std::to_string(status) + ": " + log.c_str()};
}

program load(const module_code& code) {
  cl_int status = CL_SUCCESS;
  program made(
      clCreateProgramWithIL(opencl().context, code.spirv.data(), code.spirv.size(), &status));
  check_build(status, made.get());
  for (const auto& [id, value] : code.constants)
    check_build(clSetProgramSpecializationConstant(made.get(), id, value.size(), value.data()),
                made.get());
  return made;
}

program load_executable(const std::string& executable) {
  const size_t size = executable.size();
  const auto* bytes = reinterpret_cast<const unsigned char*>(executable.data());
  cl_int status = CL_SUCCESS;
  program made(clCreateProgramWithBinary(opencl().context, 1, &opencl().device, &size, &bytes,
                                         nullptr, &status));
  check_build(status, made.get());
  return made;
}

std::string executable_of(cl_program built) {
  size_t size = 0;
  check_opencl(clGetProgramInfo(built, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr),
               "clGetProgramInfo");
  std::string executable(size, '\0');
  char* bytes = executable.data();
  check_opencl(clGetProgramInfo(built, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, nullptr),
               "clGetProgramInfo");
  return executable;
}

void put(std::string& binary, std::string_view field) {
  const size_t size = field.size();
  binary.append(reinterpret_cast<const char*>(&size), sizeof size).append(field);
}

std::string take(std::string_view& binary) {
  size_t size = 0;
  binary.remove_prefix(binary.copy(reinterpret_cast<char*>(&size), sizeof size));
  std::string field(binary.substr(0, size));
  binary.remove_prefix(field.size());
  return field;
}

std::string checksum(std::string_view bytes) {
  return std::string(native_magic) + std::to_string(std::hash<std::string_view>{}(bytes));
}

} // namespace

std::string opencl_options(const char* build_flags) {
  std::istringstream flags(build_flags ? build_flags : "");
  std::string options;
  for (std::string flag; flags >> flag;) {
    if (flag.starts_with("-cl-"))
      options += flag + ' ';
    else if (!flag.starts_with("-ze-") && flag != "-g")
      throw build_error{"unknown build flag " + flag};
  }
  return options;
}

program build(const module_code& code) {
  auto made = code.executable.empty() ? load(code) : load_executable(code.executable);
  check_build(clBuildProgram(made.get(), 0, nullptr, code.options.c_str(), nullptr, nullptr),
              made.get());
  return made;
}

program link(const std::vector<const module_code*>& parts) {
  std::vector<program> owners;
  std::vector<cl_program> objects;
  for (const auto* part : parts) {
    cl_program next = objects.emplace_back(owners.emplace_back(load(*part)).get());
    check_build(clCompileProgram(next, 0, nullptr, part->options.c_str(), 0, nullptr, nullptr,
                                 nullptr, nullptr),
                next);
  }
  cl_int status = CL_SUCCESS;
  program made(clLinkProgram(opencl().context, 0, nullptr, "", objects.size(), objects.data(),
                             nullptr, nullptr, &status));
  check_build(status, made.get());
  return made;
}

std::string to_native(const module_code& code, cl_program built) {
  std::string fields;
  put(fields, code.spirv);
  put(fields, code.options);
  put(fields, built && code.executable.empty() ? executable_of(built) : code.executable);
  for (const auto& [id, value] : code.constants) {
    put(fields, std::to_string(id));
    put(fields, value);
  }
  std::string binary;
  put(binary, checksum(fields));
  return binary + fields;
}

module_code from_native(std::string_view binary) {
  const std::string sum = take(binary);
  if (sum != checksum(binary)) throw build_error{"the binary is not this driver's, or is damaged"};
  module_code code;
  code.spirv = take(binary);
  code.options = take(binary);
  code.executable = take(binary);
  while (!binary.empty()) {
    const uint32_t id = std::stoul(take(binary));
    code.constants[id] = take(binary);
  }
  return code;
}

} // namespace ze_test
