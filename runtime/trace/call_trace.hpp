#pragma once

#include "trace/describe.hpp"

#include <string_view>

namespace sycl::detail {

/// Entries that call those of wrapped_tables[slot], and print a record as each returns.
pi_function_table tracing_table(int slot);

/// Writes to standard output at once, never mixed with what another thread writes.
void write_record(std::string_view record) noexcept;

} // namespace sycl::detail
