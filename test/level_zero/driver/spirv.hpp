// What the driver reads from SPIR-V itself.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace ze_test {

/// A module that cannot be built or linked. That is no breach.
struct build_error {
  std::string log;
};

enum class argument_kind { value, pointer, local };

struct kernel_signature {
  std::string name;
  std::vector<argument_kind> arguments;
  /// Zero where the kernel requires none.
  std::array<uint32_t, 3> group_size{};
  uint32_t sub_group_size = 0;
};

struct spirv_summary {
  std::vector<kernel_signature> kernels;
  /// Built-in functions and variables are not among the imports.
  std::set<std::string> imports, exports;
  /// The size of each specialization constant, by its SpecId.
  std::map<uint32_t, size_t> constants;
};

/// Throws build_error if the module is malformed, or needs what the devices lack.
spirv_summary read_spirv(std::string_view bytes);

} // namespace ze_test
