// The arguments and the shape of a launch, as pi/spirv_kernel.h lays down.
#pragma once

#include "common/grid.hpp"

#include <pi/spirv_kernel.h>

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pi {

/// The first bytes of a module.
inline constexpr std::string_view spirv_magic = "\x03\x02\x23\x07";

struct spirv_traits {
  /// Reads the texts in a module. Without one, all are false.
  explicit spirv_traits(std::string_view module = {});
  /// Text from which the same traits are read.
  std::string text() const;
  /// What the module calls the kernel of this name.
  std::string symbol_of(std::string name) const;

  bool is_from_jit;
  bool uses_local;
  bool may_fail;
  bool prints;
  bool has_flat_groups;
};

/// What PI_DEVICE_INFO_ARCHITECTURE says to the JIT.
struct spirv_architecture {
  std::uint32_t max_work_group_size;
  std::uint32_t sub_group_size;
  bool is_cpu;
  bool has_fp16;
  bool has_float_atomics;
  bool is_exact = false;
  bool has_system_scope = true;

  std::string text() const;
};

/// The size of the work-groups that the driver is asked for.
inline extent driver_group_size(const launch_plan& plan, const spirv_traits& traits) {
  const auto [x, y, z] = plan.block;
  return traits.has_flat_groups ? extent{x * y * z, 1, 1} : plan.block;
}

/// The first argument of a kernel from the JIT.
class spirv_argument {
public:
  /// Throws unless the launch has one argument of at most PI_SPIRV_MAX_CLOSURE_SIZE.
  spirv_argument(const pi_gpu_launch& place, const pi_launch& launch);

  /// If not, the kernel takes a pointer to the bytes.
  bool is_by_value() const { return large_.empty(); }
  std::span<const std::byte> bytes() const {
    return {is_by_value() ? small_.data() : large_.data(), size_};
  }

private:
  std::size_t size_;
  std::array<std::byte, PI_SPIRV_MAX_VALUE_SIZE> small_;
  std::vector<std::byte> large_;
};

/// The bytes of local memory of the PI_ARGUMENT_LOCAL at `index`. At least 1.
std::size_t local_argument_size(const pi_launch& launch, std::uint32_t index);

} // namespace pi
