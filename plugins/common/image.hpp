#pragma once

#include <pi/pi.h>

#include <cstdint>

namespace pi {

/// Completes the description of a native image, whose unused axes may have the extent 0.
inline pi_image_desc without_padding(pi_image_desc desc) {
  for (std::uint32_t axis = 0; axis < 3; ++axis)
    desc.extent[axis] = axis < desc.dimensions ? desc.extent[axis] : 1;
  desc.row_pitch = std::size_t{desc.extent[0]} * desc.channel_bits / 2;
  desc.slice_pitch = desc.row_pitch * desc.extent[1];
  return desc;
}

} // namespace pi
