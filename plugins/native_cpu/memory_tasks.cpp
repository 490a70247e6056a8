#include "common/checks.hpp"
#include "device.hpp"
#include "tasks.hpp"

#include <algorithm>
#include <cstring>
#include <emmintrin.h>

namespace pi::cpu {
namespace {

constexpr std::size_t tiny_bytes = std::size_t{32} << 10;
constexpr std::size_t granule_bytes = std::size_t{4} << 10;

std::atomic<float> copy_ns_per_byte;
std::atomic<float> fill_ns_per_byte;

/// Whether a task that writes this much would only push everything else out of the cache.
bool exceeds_cache(pi_device device, std::size_t bytes) {
  return bytes > min_cache_size && bytes >= device->cache_size();
}

/// Copies without first reading the destination into the cache. The C library does that only for
/// one large call, and it sees just a chunk of the task. Needs an _mm_sfence afterwards.
void stream(std::byte* to, const std::byte* from, std::size_t size) {
  constexpr std::size_t line = 64;
  std::size_t done = std::min(size, -reinterpret_cast<std::uintptr_t>(to) % line);
  std::memcpy(to, from, done);
  for (; size - done >= line; done += line)
    for (std::size_t part = 0; part < line; part += sizeof(__m128i))
      _mm_stream_si128(reinterpret_cast<__m128i*>(to + done + part),
                       _mm_loadu_si128(reinterpret_cast<const __m128i*>(from + done + part)));
  std::memcpy(to + done, from + done, size - done);
}

void copy_bytes(std::byte* to, const std::byte* from, std::size_t size, bool streams) {
  if (streams)
    stream(to, from, size);
  else
    std::memmove(to, from, size);
}

} // namespace

copy_task::copy_task(pi_device device, const pi_rect_copy& copy) : copy_(copy) {
  units = items = check_copy(copy);
  granule = granule_bytes;
  streams_ = copy.size[0] >= granule_bytes && exceeds_cache(device, items);
  ns_per_item = &copy_ns_per_byte;
  is_tiny = units == 0 || (units <= tiny_bytes && copy.size[1] * copy.size[2] <= 256);
}

void copy_task::run(std::uint64_t begin, std::uint64_t end, scratch&) const noexcept {
  if (begin == end) return;
  const auto& [row_size, rows, slices] = copy_.size;
  std::size_t column = begin % row_size;
  std::size_t row = begin / row_size % rows;
  std::size_t slice = begin / row_size / rows;
  for (std::size_t left = end - begin; left != 0; column = 0) {
    const std::size_t size = std::min(left, row_size - column);
    copy_bytes(static_cast<std::byte*>(copy_.destination) + slice * copy_.destination_slice_pitch +
                   row * copy_.destination_row_pitch + column,
               static_cast<const std::byte*>(copy_.source) + slice * copy_.source_slice_pitch +
                   row * copy_.source_row_pitch + column,
               size, streams_);
    left -= size;
    if (++row == rows) {
      row = 0;
      ++slice;
    }
  }
  if (streams_) _mm_sfence();
}

fill_task::fill_task(pi_device device, void* destination, pi_bytes pattern, std::size_t count,
                     scratch& storage)
    : destination_(static_cast<std::byte*>(destination)), pattern_size_(pattern.size) {
  items = check_fill(destination, pattern.data, pattern.size, count);
  pattern_ = static_cast<const std::byte*>(
      std::memcpy(storage.reserve(pattern.size), pattern.data, pattern.size));
  // A pattern of equal bytes, such as any zero, is a pattern of one byte.
  if (std::memcmp(pattern_, pattern_ + 1, pattern.size - 1) == 0) pattern_size_ = 1;
  units = items / pattern_size_;
  granule = std::max<std::size_t>(1, granule_bytes / pattern_size_);
  streams_ = exceeds_cache(device, items);
  ns_per_item = &fill_ns_per_byte;
  is_tiny = items <= tiny_bytes;
}

void fill_task::run(std::uint64_t begin, std::uint64_t end, scratch&) const noexcept {
  if (begin == end) return;
  std::byte* const start = destination_ + begin * pattern_size_;
  const std::size_t size = (end - begin) * pattern_size_;
  if (pattern_size_ == 1 && !streams_) {
    std::memset(start, std::to_integer<int>(*pattern_), size);
    return;
  }
  // The start doubles until it is a block that fits the first cache, and the rest are copies of it.
  std::memcpy(start, pattern_, pattern_size_);
  std::size_t block = pattern_size_;
  for (; block < size && block < 2 * granule_bytes; block *= 2)
    std::memcpy(start + block, start, std::min(block, size - block));
  for (std::size_t done = block; done < size; done += block)
    copy_bytes(start + done, start, std::min(block, size - done), streams_);
  if (streams_) _mm_sfence();
}

} // namespace pi::cpu
