#include "common/checks.hpp"

#include "common/error.hpp"

#include <bit>
#include <initializer_list>
#include <optional>

namespace pi {
namespace {

using std::to_string;

/// Nothing if it is 2^63 or more, which leaves room to round any size up.
std::optional<std::uint64_t> product(std::uint64_t x, std::uint64_t y, std::uint64_t z = 1) {
  std::int64_t result = 0;
  if (x == 0 || y == 0 || z == 0) return 0;
  if (__builtin_mul_overflow(x, y, &result) || __builtin_mul_overflow(result, z, &result))
    return std::nullopt;
  return result;
}

/// In SYCL's order of dimensions, without those that are unused.
template <class Size>
std::string shape(const Size (&sizes)[3]) {
  std::string text = to_string(sizes[0]);
  if (sizes[1] != 1 || sizes[2] != 1) text.insert(0, to_string(sizes[1]) + " x ");
  if (sizes[2] != 1) text.insert(0, to_string(sizes[2]) + " x ");
  return text;
}

} // namespace

void check_allocation(std::size_t size, std::size_t alignment) {
  if (size == 0) throw error(PI_ERROR_INVALID_VALUE, "cannot allocate 0 bytes");
  if (alignment != 0 && !std::has_single_bit(alignment))
    throw error(PI_ERROR_INVALID_VALUE,
                "the alignment " + to_string(alignment) + " is not a power of two");
}

std::uint64_t check_launch(const pi_launch& launch, std::uint64_t max_work_group_size,
                           std::uint64_t max_local_memory_size) {
  const auto& global = launch.global_size;
  const auto& local = launch.local_size;
  const auto items = product(global[0], global[1], global[2]);
  if (items.value_or(0) == 0)
    throw error(PI_ERROR_INVALID_GLOBAL_WORK_SIZE,
                "the range " + shape(global) + (items ? " is empty" : " has 2^63 items or more"));
  if (launch.local_memory_size > max_local_memory_size)
    throw error(PI_ERROR_OUT_OF_RESOURCES, "the kernel needs " +
                                               to_string(launch.local_memory_size) +
                                               " bytes of local memory, but the device allows " +
                                               to_string(max_local_memory_size) + " a work-group");
  if ((local[0] | local[1] | local[2]) == 0) return *items;

  for (const int axis : {0, 1, 2})
    if (local[axis] == 0 || (local[axis] != 1 && global[axis] % local[axis] != 0))
      throw error(PI_ERROR_INVALID_WORK_GROUP_SIZE, "the work-group size " + shape(local) +
                                                        " does not divide the range " +
                                                        shape(global));
  if (std::uint64_t{local[0]} * local[1] * local[2] > max_work_group_size)
    throw error(PI_ERROR_INVALID_WORK_GROUP_SIZE, "the work-group size " + shape(local) +
                                                      " is over the limit of " +
                                                      to_string(max_work_group_size) + " items");
  return *items;
}

std::size_t check_copy(const pi_rect_copy& copy) {
  const auto bytes = product(copy.size[0], copy.size[1], copy.size[2]);
  if (!bytes) throw error(PI_ERROR_INVALID_VALUE, "cannot copy " + shape(copy.size) + " bytes");
  if (*bytes != 0 && (!copy.destination || !copy.source))
    throw error(PI_ERROR_INVALID_VALUE, "cannot copy from or to a null pointer");
  return *bytes;
}

std::size_t check_fill(const void* destination, const void* pattern, std::size_t pattern_size,
                       std::size_t count) {
  if (!pattern || pattern_size == 0) throw error(PI_ERROR_INVALID_VALUE, "the pattern is empty");
  const auto bytes = product(pattern_size, count);
  if (!bytes)
    throw error(PI_ERROR_INVALID_VALUE, "cannot fill " + to_string(count) + " elements of " +
                                            to_string(pattern_size) + " bytes");
  if (*bytes != 0 && !destination)
    throw error(PI_ERROR_INVALID_VALUE, "cannot fill a null pointer");
  return *bytes;
}

} // namespace pi
