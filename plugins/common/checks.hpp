// Checks of arguments that are the same for every backend. Each throws pi::error.
#pragma once

#include <pi/pi.h>

#include <cstdint>

namespace pi {

void check_allocation(std::size_t size, std::size_t alignment);
/// Gives the number of work-items.
std::uint64_t check_launch(const pi_launch& launch, std::uint64_t max_work_group_size,
                           std::uint64_t max_local_memory_size);
/// Gives the number of bytes.
std::size_t check_copy(const pi_rect_copy& copy);
/// Gives the number of bytes.
std::size_t check_fill(const void* destination, const void* pattern, std::size_t pattern_size,
                       std::size_t count);

} // namespace pi
