#include "spirv.hpp"

#include "object.hpp"

#include <cstring>
#include <span>

namespace ze_test {
namespace {

// The numbers of the SPIR-V specification.
constexpr uint32_t magic = 0x07230203, version_1_2 = 0x00010200, header_words = 5;
enum opcode : uint32_t {
  op_entry_point = 15,
  op_execution_mode = 16,
  op_capability = 17,
  op_type_bool = 20,
  op_type_int = 21,
  op_type_float = 22,
  op_type_pointer = 32,
  op_spec_constant_true = 48,
  op_spec_constant_false = 49,
  op_spec_constant = 50,
  op_function = 54,
  op_function_parameter = 55,
  op_function_end = 56,
  op_decorate = 71
};
constexpr uint32_t capability_float64 = 10, mode_local_size = 17, mode_sub_group_size = 35;
constexpr uint32_t storage_workgroup = 4, storage_function = 7;
constexpr uint32_t decoration_spec_id = 1, decoration_linkage = 41, linkage_import = 1;

void expect(bool holds, const char* problem) {
  if (!holds) throw build_error{problem};
}

struct instruction {
  uint32_t operator[](size_t i) const {
    expect(i < words.size(), "an instruction lacks an operand");
    return words[i];
  }
  std::string text_at(size_t i) const {
    (*this)[i];
    const auto* start = reinterpret_cast<const char*>(&words[i]);
    return {start, strnlen(start, (words.size() - i) * 4)};
  }

  std::span<const uint32_t> words;
};

struct reader {
  void read_mode(instruction in) {
    auto& kernel = kernels[in[1]];
    if (in[2] == mode_local_size) kernel.group_size = {in[3], in[4], in[5]};
    if (in[2] != mode_sub_group_size) return;
    kernel.sub_group_size = in[3];
    expect(std::ranges::count(device::sub_group_sizes, in[3]) != 0,
           "the device lacks the sub-group size that a kernel requires");
  }

  void read_decoration(instruction in) {
    if (in[2] == decoration_spec_id) spec_ids[in[1]] = in[3];
    if (in[2] != decoration_linkage) return;
    const std::string name = in.text_at(3);
    if (in.words.back() != linkage_import)
      summary.exports.insert(name);
    else if (!name.starts_with("__") && name.find("__spirv_") == std::string::npos)
      summary.imports.insert(name);
  }

  void read(instruction in) {
    switch (in[0] & 0xffff) {
    case op_capability:
      return expect(in[1] != capability_float64 || has("fp64"), "the device lacks fp64");
    case op_entry_point:
      kernels[in[2]].name = in.text_at(3);
      return;
    case op_execution_mode:
      return read_mode(in);
    case op_decorate:
      return read_decoration(in);
    case op_type_bool:
      sizes[in[1]] = 1;
      return;
    case op_type_int:
    case op_type_float:
      sizes[in[1]] = in[2] / 8;
      return;
    case op_type_pointer:
      // A pointer to a function's own memory is how a structure is passed by value.
      if (in[2] != storage_function)
        kinds[in[1]] = in[2] == storage_workgroup ? argument_kind::local : argument_kind::pointer;
      return;
    case op_spec_constant_true:
    case op_spec_constant_false:
    case op_spec_constant:
      if (spec_ids.contains(in[2])) summary.constants[spec_ids[in[2]]] = sizes[in[1]];
      return;
    case op_function:
      function = in[2];
      return;
    case op_function_end:
      function = 0;
      return;
    case op_function_parameter:
      if (kernels.contains(function)) kernels[function].arguments.push_back(kinds[in[1]]);
    }
  }

  spirv_summary summary;
  /// These are all by result id.
  std::map<uint32_t, kernel_signature> kernels;
  std::map<uint32_t, argument_kind> kinds;
  std::map<uint32_t, uint32_t> sizes, spec_ids;
  uint32_t function = 0;
};

} // namespace

spirv_summary read_spirv(std::string_view bytes) {
  std::vector<uint32_t> words(bytes.size() / 4);
  expect(words.size() > header_words && bytes.size() % 4 == 0, "the module is not SPIR-V");
  std::memcpy(words.data(), bytes.data(), bytes.size());
  expect(words[0] == magic, "the module is not SPIR-V");
  expect(words[1] <= version_1_2, "the device takes SPIR-V up to version 1.2");
  reader module;
  for (auto rest = std::span(words).subspan(header_words); !rest.empty();) {
    const size_t length = rest[0] >> 16;
    expect(length != 0 && length <= rest.size(), "an instruction has a wrong length");
    module.read({rest.first(length)});
    rest = rest.subspan(length);
  }
  expect(module.function == 0, "the module ends inside a function");
  for (auto& [id, kernel] : module.kernels) {
    module.summary.exports.erase(kernel.name);
    module.summary.kernels.push_back(std::move(kernel));
  }
  return module.summary;
}

} // namespace ze_test
