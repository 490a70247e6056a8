#pragma once

#include <sycl/detail/stream_log.hpp>

#include <span>
#include <string>

namespace sycl::detail {

/// What a work-item wrote between two flushes stays together, at the place of its first record.
std::string text_of(std::span<const stream_record> records);

} // namespace sycl::detail
