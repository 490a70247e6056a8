// PI values as text.
#pragma once

#include <pi/pi.h>

#include <cstdint>
#include <string>

namespace sycl::detail {

std::string describe(std::uint64_t number);
std::string describe(std::uint32_t number);
std::string describe(std::int32_t number);
/// Also takes handles.
std::string describe(const void* pointer);
std::string describe(const char* text);

std::string describe(pi_result value);
std::string describe(pi_platform_info value);
std::string describe(pi_device_info value);
std::string describe(pi_partition value);
std::string describe(pi_queue_flags value);
std::string describe(pi_event_info value);
std::string describe(pi_profiling_info value);
std::string describe(pi_kernel_group_info value);
std::string describe(pi_program_info value);
std::string describe(pi_program_state value);
std::string describe(pi_argument_kind value);
std::string describe(pi_native_kind value);

std::string describe(const pi_launch* launch);
inline std::string describe(const pi_launch& launch) { return describe(&launch); }
std::string describe(const pi_rect_copy* copy);
std::string describe(const pi_image_desc* desc);
inline std::string describe(const pi_image_desc& desc) { return describe(&desc); }
std::string describe(const pi_usm_allocation& allocation);
/// The size and the first bytes.
std::string describe(pi_bytes bytes);

// The answer to an info query.
std::string describe_answer(pi_platform_info name, pi_bytes answer);
std::string describe_answer(pi_device_info name, pi_bytes answer);
std::string describe_answer(pi_program_info name, pi_bytes answer);
std::string describe_answer(pi_event_info name, pi_bytes answer);
std::string describe_answer(pi_profiling_info name, pi_bytes answer);
std::string describe_answer(pi_kernel_group_info name, pi_bytes answer);

} // namespace sycl::detail
