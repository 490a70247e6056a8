#pragma once

#include "plugin/plugin.hpp"
#include "programs/kernel_cache.hpp"
#include "programs/kernel_code.hpp"

#include <array>
#include <cstdint>

namespace sycl::detail {

/// What a binary of a kernel may assume of its launches, as in pi_jit_request.
struct specialization {
  pi_bool has_groups = 0;
  std::array<std::uint32_t, 3> local_size{};
  pi_bool is_small = 1;

  bool operator==(const specialization&) const = default;
};

/// Makes a kernel from the first of these that the device takes: the image's own binary, the disk
/// cache's, the JIT's. Throws errc::build if none can be had.
kernel_handle build_kernel(const plugin& plugin, pi_context context, pi_device device,
                           const kernel_code& code, const specialization& variant,
                           const constant_values& constants);

} // namespace sycl::detail
