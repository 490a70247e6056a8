#pragma once

#include <pi/pi.h>

#include <string>

namespace conformance {

/// A kernel of kernels.ll, compiled by PiSYCL's JIT. A `group_size` of 0 is for launches without
/// work-groups. Throws std::runtime_error with the JIT's message.
std::string compile(const char* kernel, pi_binary_format format, const std::string& architecture,
                    std::uint32_t group_size);

} // namespace conformance
