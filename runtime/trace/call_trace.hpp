#pragma once

#include "trace/describe.hpp"

#include <string_view>

namespace sycl::detail {

struct call;

/// Writes the record of a call that has returned. A lock held over a call that waits would stop the
/// thread that it waits for, so nothing is written before.
void trace_call(const call& made, pi_result result) noexcept;

/// Writes to standard output at once, never mixed with what another thread writes.
void write_record(std::string_view record) noexcept;

} // namespace sycl::detail
