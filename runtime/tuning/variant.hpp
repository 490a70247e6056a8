// A kernel that is compiled for launches that meet some conditions.
#pragma once

#include "programs/kernel_builder.hpp"
#include "tuning/profile.hpp"

namespace sycl::detail {

struct variant_part {
  const kernel_profile* profile;
  std::uint32_t offset; ///< Of its closure.

  bool operator==(const variant_part&) const = default;
};

/// The conditions, as in pi_jit_tuning.
struct variant_plan {
  std::vector<variant_part> parts;
  std::vector<pi_jit_pointer> pointers;
  std::uint32_t trailer_offset = 0;
  std::uint32_t packing = 1;
  /// Whether it is worth having if it cannot be packed.
  bool pays_unpacked = false;

  bool operator==(const variant_plan& other) const;
};

struct tuned_kernel {
  kernel_handle handle; ///< Null if the general kernels are to run.
  std::uint32_t packing = 1;
  std::uint64_t max_work_group_size = 0;
};

/// Gives nothing if that needs the JIT, and `may_compile` is false. Throws if building fails.
std::optional<tuned_kernel> build_variant(const build_target& target, const variant_plan& plan,
                                          bool may_compile);

/// For people: what became of the plan.
std::string describe(const variant_plan& plan, const tuned_kernel& built);

} // namespace sycl::detail
