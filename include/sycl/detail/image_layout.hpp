// An image is rows of texels in a buffer of bytes. This is all that describes them.
#pragma once

#include <sycl/detail/export.hpp>
#include <sycl/detail/ref.hpp>

#include <cstddef>
#include <cstdint>

namespace sycl {

/// Channels are in the order red, green, blue, alpha in all but b8g8r8a8_unorm, whatever the
/// specification's names suggest.
enum class image_format : std::uint32_t {
  r8g8b8a8_unorm,
  r16g16b16a16_unorm,
  r8g8b8a8_sint,
  r16g16b16a16_sint,
  r32b32g32a32_sint,
  r8g8b8a8_uint,
  r16g16b16a16_uint,
  r32b32g32a32_uint,
  r16b16g16a16_sfloat,
  r32g32b32a32_sfloat,
  b8g8r8a8_unorm
};

enum class addressing_mode : std::uint32_t { mirrored_repeat, repeat, clamp_to_edge, clamp, none };
enum class filtering_mode : std::uint32_t { nearest, linear };
enum class coordinate_normalization_mode : std::uint32_t { normalized, unnormalized };
enum class image_target : int { device, host_task };

struct image_sampler {
  addressing_mode addressing;
  coordinate_normalization_mode coordinate;
  filtering_mode filtering;
};

class handler;

namespace detail {

enum class channel_kind : std::uint32_t { unorm, sint, uint, sfloat };

/// Axis 0 varies fastest, and is the image's first dimension. Unused axes have extent 1.
struct image_layout {
  std::size_t row_pitch;
  std::size_t slice_pitch;
  std::int32_t extent[3];
  channel_kind kind;
  /// Of one of the four channels: 8, 16 or 32. It is also the size of a texel in half-bytes.
  std::uint32_t bits;
  std::uint32_t is_bgra;
  image_sampler sampler;
  /// Only one of the two compilations could reuse padding at the end.
  std::uint32_t unused;

  std::size_t size() const noexcept { return std::size_t{1} * extent[0] * extent[1] * extent[2]; }
  std::size_t byte_size() const noexcept { return slice_pitch * extent[2]; }
};

/// On any axis. A float holds every coordinate up to this, with its half.
inline constexpr std::size_t max_image_extent = std::size_t{1} << 22;

/// A kernel gets this in place of the address of an image that is in the texture units. No address
/// on such a device is odd.
constexpr std::uintptr_t image_address(std::uint64_t handle) { return handle << 1 | 1; }
constexpr bool is_image_address(std::uintptr_t address) { return (address & 1) != 0; }
constexpr std::uint64_t image_handle(std::uintptr_t address) { return address >> 1; }

class buffer_impl;
/// Lets devices keep the buffer in their texture units.
PISYCL_EXPORT void use_as_image(const ref<buffer_impl>& bytes, const image_layout& layout,
                                int dimensions, bool is_sampled);
/// A pitch of 0 means no padding. `sampler` is null for an unsampled image. Throws errc::invalid.
PISYCL_EXPORT image_layout make_image_layout(image_format format, const std::size_t (&extent)[3],
                                             const std::size_t (&pitch)[2],
                                             const image_sampler* sampler);
/// Throws unless the image has that kind of channel, and the device of `cgh`, if given, has images.
PISYCL_EXPORT void check_image_access(const image_layout& layout, bool as_integers, handler* cgh);

} // namespace detail
} // namespace sycl
