#include "tuning/footprint.hpp"

#include <algorithm>
#include <bit>

namespace sycl::detail {
namespace {

constexpr std::int64_t widest_access = 16;

/// Holds any address, and any stride times any size.
using wide = __int128;

wide magnitude(wide value) { return value < 0 ? -value : value; }

bool conflict(const footprint& a, const footprint& b) {
  return (a.access->writes || b.access->writes) && a.touched.overlaps(b.touched);
}

/// Whether no two work-items meet if each has `width` bytes, and they lie `stride` apart.
bool keeps_items_apart(const std::int64_t (&stride)[3], wide width, launch_size size) {
  std::array axes{0, 1, 2};
  std::ranges::sort(axes, {}, [&](int axis) { return magnitude(stride[axis]); });
  for (const int axis : axes) {
    if (size[axis] == 1) continue;
    if (magnitude(stride[axis]) < width) return false;
    width += magnitude(stride[axis]) * (size[axis] - 1);
  }
  return true;
}

} // namespace

address_range range_of(const pi_jit_access& access, std::uintptr_t pointer, launch_size size) {
  wide begin = wide{pointer} + access.low;
  wide end = wide{pointer} + access.high;
  for (int axis = 0; axis < 3; ++axis)
    (access.stride[axis] < 0 ? begin : end) += wide{access.stride[axis]} * (size[axis] - 1);
  if (begin < 0 || end > UINTPTR_MAX) return {};
  return {static_cast<std::uintptr_t>(begin), static_cast<std::uintptr_t>(end)};
}

address_range
range_of(const pi_jit_access& access, std::uintptr_t pointer,
         const std::function<std::optional<address_range>(std::uintptr_t)>& allocation_at) {
  // Programs shift a pointer out of its array, so that their indices need not start at 0.
  const auto own = allocation_at(pointer);
  if (!own || own->begin != pointer || wide{pointer} + access.least >= own->end) return {};
  // The start of one allocation may be the end of another.
  const auto before = access.least < 0 ? allocation_at(pointer - 1) : std::nullopt;
  return {before ? before->begin : own->begin, own->end};
}

bool can_follow(const footprint& earlier, const footprint& later, launch_size size) {
  if (!conflict(earlier, later)) return true;
  const pi_jit_access& a = *earlier.access;
  const pi_jit_access& b = *later.access;
  if (!a.is_regular || !b.is_regular) return false;
  for (int axis = 0; axis < 3; ++axis)
    if (size[axis] > 1 && a.stride[axis] != b.stride[axis]) return false;
  const wide low = std::min(wide{earlier.pointer} + a.low, wide{later.pointer} + b.low);
  const wide high = std::max(wide{earlier.pointer} + a.high, wide{later.pointer} + b.high);
  return keeps_items_apart(a.stride, high - low, size);
}

void relate(std::span<const footprint> all, bool tells_alignment,
            std::vector<pi_jit_pointer>& pointers) {
  pointers.clear();
  for (const footprint& each : all) {
    const bool is_aligned = tells_alignment && each.pointer % widest_access == 0;
    pi_jit_pointer own{each.offset, each.offset, each.offset,
                       is_aligned ? std::uint32_t{widest_access} : 1};
    for (std::size_t i = 0; i < pointers.size(); ++i) {
      const bool is_same = all[i].pointer == each.pointer;
      if (is_same) own.same_as = pointers[i].same_as;
      const auto [kept, merged] = std::minmax({own.alias_class, pointers[i].alias_class});
      if (kept == merged || !(is_same || conflict(all[i], each))) continue;
      own.alias_class = kept;
      for (pi_jit_pointer& other : pointers)
        if (other.alias_class == merged) other.alias_class = kept;
    }
    pointers.push_back(own);
  }
}

std::uint32_t packing_for(std::span<const footprint> all) {
  std::int64_t largest = 0;
  for (const footprint& each : all) {
    const std::int64_t size = each.access->stride[0];
    if (!each.access->is_regular || size < 0) return 1;
    if (size == 0) continue;
    if (!std::has_single_bit(static_cast<std::uint64_t>(size)) || size > widest_access ||
        each.pointer % widest_access != 0)
      return 1;
    largest = std::max(largest, size);
  }
  return largest == 0 ? 1 : widest_access / largest;
}

} // namespace sycl::detail
