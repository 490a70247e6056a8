// The checks on images, and the queries about them.
#include "objects/command_group.hpp"
#include "support/error.hpp"

#include <sycl/image_accessor.hpp>

namespace sycl {
namespace detail {
namespace {

/// By image_format.
constexpr std::pair<channel_kind, std::uint32_t> channels[] = {
    {channel_kind::unorm, 8},   {channel_kind::unorm, 16}, {channel_kind::sint, 8},
    {channel_kind::sint, 16},   {channel_kind::sint, 32},  {channel_kind::uint, 8},
    {channel_kind::uint, 16},   {channel_kind::uint, 32},  {channel_kind::sfloat, 16},
    {channel_kind::sfloat, 32}, {channel_kind::unorm, 8}};

bool is_integer(channel_kind kind) {
  return kind == channel_kind::sint || kind == channel_kind::uint;
}

/// The bytes of `count` parts of `part` bytes, padded to `wanted` if that is not 0.
std::size_t pitch_of(const char* name, std::size_t wanted, std::size_t count, std::size_t part,
                     std::size_t multiple) {
  std::ptrdiff_t least = 0;
  if (__builtin_mul_overflow(count, part, &least))
    throw_error(errc::memory_allocation, "the image is larger than any memory");
  if (wanted == 0) return least;
  if (wanted < static_cast<std::size_t>(least) || wanted % multiple != 0)
    throw_error(errc::invalid, "the image's ", name, " pitch is ", wanted,
                " bytes, but must be a multiple of ", multiple, " and at least ", least);
  return wanted;
}

void check_sampler(const image_sampler& sampler, channel_kind kind) {
  if (sampler.addressing > addressing_mode::none)
    throw_error(errc::invalid, static_cast<unsigned>(sampler.addressing),
                " is not an addressing mode");
  if (sampler.filtering == filtering_mode::linear && is_integer(kind))
    throw_error(errc::invalid, "an image of integers cannot be filtered linearly");
  if ((sampler.addressing == addressing_mode::repeat ||
       sampler.addressing == addressing_mode::mirrored_repeat) &&
      sampler.coordinate == coordinate_normalization_mode::unnormalized)
    throw_error(errc::invalid, "a sampler that repeats needs normalized coordinates");
}

} // namespace

image_layout make_image_layout(image_format format, const std::size_t (&extent)[3],
                               const std::size_t (&pitch)[2], const image_sampler* sampler) {
  const auto index = static_cast<std::size_t>(format);
  if (index >= std::size(channels)) throw_error(errc::invalid, index, " is not an image format");
  image_layout layout{.kind = channels[index].first,
                      .bits = channels[index].second,
                      .is_bgra = format == image_format::b8g8r8a8_unorm};
  for (int axis = 0; axis < 3; ++axis) {
    if (extent[axis] > max_image_extent)
      throw_error(errc::invalid, "an image has at most ", max_image_extent,
                  " elements in a dimension, not ", extent[axis]);
    layout.extent[axis] = static_cast<std::int32_t>(extent[axis]);
  }
  const std::size_t texel = layout.bits / 2;
  layout.row_pitch = pitch_of("row", pitch[0], extent[0], texel, texel);
  layout.slice_pitch = pitch_of("slice", pitch[1], extent[1], layout.row_pitch, texel);
  pitch_of("whole", 0, extent[2], layout.slice_pitch, texel);
  if (sampler != nullptr) check_sampler(layout.sampler = *sampler, layout.kind);
  return layout;
}

image_format format_of(const pi_image_desc& desc) {
  if (desc.is_bgra) return image_format::b8g8r8a8_unorm;
  static_assert(PI_CHANNEL_FLOAT == static_cast<int>(channel_kind::sfloat));
  return static_cast<image_format>(
      std::ranges::find(channels,
                        std::pair(static_cast<channel_kind>(desc.kind), desc.channel_bits)) -
      std::begin(channels));
}

void use_as_image(const ref<buffer_impl>& bytes, const image_layout& layout, int dimensions,
                  bool is_sampled) {
  // The texture units do not keep padding, which is part of what an image writes back.
  const bool is_padded = layout.byte_size() != layout.size() * layout.bits / 2;
  if (layout.size() == 0 || layout.slice_pitch % layout.row_pitch != 0 ||
      (is_padded && !is_sampled))
    return;
  // By addressing_mode and channel_kind.
  constexpr pi_addressing_mode modes[] = {PI_ADDRESS_MIRRORED_REPEAT, PI_ADDRESS_REPEAT,
                                          PI_ADDRESS_EDGE, PI_ADDRESS_BORDER, PI_ADDRESS_EDGE};
  constexpr pi_channel_kind kinds[] = {PI_CHANNEL_UNORM, PI_CHANNEL_SINT, PI_CHANNEL_UINT,
                                       PI_CHANNEL_FLOAT};
  pi_image_desc& desc = bytes->storage->image.emplace(pi_image_desc{
      .dimensions = static_cast<std::uint32_t>(dimensions),
      .kind = kinds[static_cast<int>(layout.kind)],
      .channel_bits = layout.bits,
      .row_pitch = layout.row_pitch,
      .slice_pitch = layout.slice_pitch,
      .is_sampled = is_sampled,
      .addressing = modes[static_cast<int>(layout.sampler.addressing)],
      .is_normalized = layout.sampler.coordinate == coordinate_normalization_mode::normalized,
      .is_linear = layout.sampler.filtering == filtering_mode::linear});
  std::ranges::copy(layout.extent, desc.extent);
}

void check_image_access(const image_layout& layout, bool as_integers, handler* cgh) {
  if (as_integers != is_integer(layout.kind))
    throw_error(errc::invalid, "the image's format needs an accessor to ",
                as_integers ? "float4 or half4" : "int4 or uint4");
  if (cgh != nullptr && !group_of(*cgh).device().has_images())
    throw_error(errc::feature_not_supported, group_of(*cgh).device().label(), " has no images");
}

std::uint32_t device_impl::max_images() const {
  return max_parameter_size / sizeof(sampled_image_accessor<vec<float, 4>, 3>);
}

} // namespace detail

#define ANSWER(descriptor, value)                                                                  \
  info::device::descriptor::return_type info::device::descriptor::query(                           \
      const sycl::device& self) {                                                                  \
    const detail::device_impl& dev = *impl_of(self);                                               \
    return dev.has_images() ? value : 0;                                                           \
  }
ANSWER(image_support, 1)
ANSWER(max_read_image_args, dev.max_images())
ANSWER(max_write_image_args, dev.max_images())
ANSWER(max_samplers, dev.max_images())
ANSWER(image_max_buffer_size, detail::max_image_extent)
ANSWER(image2d_max_width, detail::max_image_extent)
ANSWER(image2d_max_height, detail::max_image_extent)
ANSWER(image3d_max_width, detail::max_image_extent)
ANSWER(image3d_max_height, detail::max_image_extent)
ANSWER(image3d_max_depth, detail::max_image_extent)

} // namespace sycl
