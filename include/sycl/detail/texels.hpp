// Reading, writing and sampling texels, on the host and on any device. The formulas are OpenCL's.
#pragma once

#include <sycl/detail/image_layout.hpp>
#include <sycl/detail/primitives.hpp>
#include <sycl/half.hpp>
#include <sycl/vec.hpp>

namespace sycl::detail {

/// `Value` is the type in which a channel is worked on: float, std::int32_t or std::uint32_t.
template <class Value, int Dimensions, bool IsSampled>
class texels {
public:
  struct color {
    Value channel[4];
  };

  texels(const image_layout& layout, const std::byte* data) : layout_(layout), data_(data) {}

  /// Outside the image, all channels are 0.
  color read(const int (&at)[3]) const {
    color result{};
    if (!holds(at)) return result;
    // A case for each width, in which the shifts are constants.
    if (layout_.bits == 8)
      unpack<8>(at, result);
    else if (layout_.bits == 16)
      unpack<16>(at, result);
    else
      unpack<32>(at, result);
    return in_other_order(result);
  }

  /// Does nothing outside the image.
  void write(const int (&at)[3], const color& value) const {
    if (!holds(at)) return;
    if (layout_.bits == 8)
      pack<8>(in_other_order(value), at);
    else if (layout_.bits == 16)
      pack<16>(value, at);
    else
      pack<32>(value, at);
  }

  color sample(const float (&at)[3]) const {
#ifdef __SYCL_DEVICE_ONLY__
    if (is_in_texture_units()) {
      return in_other_order(bit_cast<color>(__pisycl_sample(
          handle(), Dimensions, std::is_same_v<Value, float>, at[0], at[1], at[2])));
    }
#endif
    if constexpr (std::is_same_v<Value, float>) {
      if (layout_.sampler.filtering == filtering_mode::linear) return blend(at);
    }
    int nearest[3] = {};
    for (int axis = 0; axis < Dimensions; ++axis) {
      const int index = static_cast<int>(__builtin_floorf(position(at[axis], axis)));
      nearest[axis] = wrap(index, axis);
    }
    return read(nearest);
  }

private:
#ifdef __SYCL_DEVICE_ONLY__
  // A GPU's memory is aligned, and a CPU does not mind.
  using word [[gnu::may_alias]] = std::uint32_t;

  bool is_in_texture_units() const {
    return __pisycl_has_textures() && is_image_address(reinterpret_cast<std::uintptr_t>(data_));
  }
  std::uint64_t handle() const { return image_handle(reinterpret_cast<std::uintptr_t>(data_)); }
#else
  using word [[gnu::may_alias, gnu::aligned(1)]] = std::uint32_t;
#endif

  bool holds(const int (&at)[3]) const {
    bool is_inside = true;
    for (int axis = 0; axis < 3; ++axis)
      is_inside &= static_cast<unsigned>(at[axis]) < static_cast<unsigned>(layout_.extent[axis]);
    return is_inside;
  }

  const word* address(const int (&at)[3]) const {
    return reinterpret_cast<const word*>(data_ + at[2] * layout_.slice_pitch +
                                         at[1] * layout_.row_pitch +
                                         at[0] * std::size_t{layout_.bits / 2});
  }

  template <int Count>
  void load(const int (&at)[3], std::uint32_t (&words)[Count]) const {
#ifdef __SYCL_DEVICE_ONLY__
    if (!IsSampled && is_in_texture_units()) {
      const texel_words loaded =
          __pisycl_load_texel(handle(), Dimensions, Count, at[0], at[1], at[2]);
      for (int i = 0; i < Count; ++i) words[i] = loaded[i];
      return;
    }
#endif
    for (int i = 0; i < Count; ++i) words[i] = address(at)[i];
  }

  template <int Count>
  void store(const int (&at)[3], const std::uint32_t (&words)[Count]) const {
#ifdef __SYCL_DEVICE_ONLY__
    if (is_in_texture_units()) {
      texel_words stored{};
      for (int i = 0; i < Count; ++i) stored[i] = words[i];
      return __pisycl_store_texel(handle(), Dimensions, Count, at[0], at[1], at[2], stored);
    }
#endif
    for (int i = 0; i < Count; ++i) const_cast<word*>(address(at))[i] = words[i];
  }

  /// Goes between the orders of memory and of SYCL.
  color in_other_order(const color& value) const {
    const auto& c = value.channel;
    const bool swaps = layout_.is_bgra != 0;
    return {{swaps ? c[2] : c[0], c[1], swaps ? c[0] : c[2], c[3]}};
  }

  template <int Bits>
  static constexpr std::uint32_t mask = ~std::uint32_t{0} >> (32 - Bits);

  template <int Bits>
  void unpack(const int (&at)[3], color& result) const {
    std::uint32_t words[Bits / 8];
    load(at, words);
    for (int i = 0; i < 4; ++i)
      result.channel[i] = decode<Bits>((words[i * Bits / 32] >> (i * Bits % 32)) & mask<Bits>);
  }

  template <int Bits>
  void pack(const color& value, const int (&at)[3]) const {
    std::uint32_t packed[Bits / 8] = {};
    for (int i = 0; i < 4; ++i)
      packed[i * Bits / 32] |= (encode<Bits>(value.channel[i]) & mask<Bits>) << (i * Bits % 32);
    store(at, packed);
  }

  template <int Bits>
  Value decode(std::uint32_t raw) const {
    if constexpr (Bits == 32) {
      return bit_cast<Value>(raw);
    } else if constexpr (std::is_integral_v<Value>) {
      const std::uint32_t sign = layout_.kind == channel_kind::sint ? 1U << (Bits - 1) : 0;
      return static_cast<Value>((raw ^ sign) - sign);
    } else {
      if (Bits == 16 && layout_.kind == channel_kind::sfloat)
        return bit_cast<half>(static_cast<std::uint16_t>(raw));
      return static_cast<float>(static_cast<int>(raw)) / mask<Bits>;
    }
  }

  /// Saturates. For a normalized channel, a NaN gives 0.
  template <int Bits>
  std::uint32_t encode(Value value) const {
    if constexpr (std::is_integral_v<Value>) {
      const std::int64_t high = mask<Bits> >> (layout_.kind == channel_kind::sint ? 1 : 0);
      const std::int64_t low = high - mask<Bits>, wide = value;
      return static_cast<std::uint32_t>(wide < low ? low : wide > high ? high : wide);
    } else if constexpr (Bits == 32) {
      return bit_cast<std::uint32_t>(value);
    } else {
      if (Bits == 16 && layout_.kind == channel_kind::sfloat)
        return bit_cast<std::uint16_t>(half(value));
      return static_cast<int>(__builtin_rintf(within(value, 0, 1) * mask<Bits>));
    }
  }

  /// A NaN gives `low`.
  static float within(float value, float low, float high) {
    const float raised = value > low ? value : low;
    return raised < high ? raised : high;
  }

  /// In texels, and no more than one outside the image.
  float position(float coordinate, int axis) const {
    const auto extent = static_cast<float>(layout_.extent[axis]);
    if (layout_.sampler.addressing == addressing_mode::repeat)
      coordinate -= __builtin_floorf(coordinate);
    else if (layout_.sampler.addressing == addressing_mode::mirrored_repeat)
      coordinate = __builtin_fabsf(coordinate - 2 * __builtin_rintf(coordinate / 2));
    const bool is_normalized =
        layout_.sampler.coordinate == coordinate_normalization_mode::normalized;
    return within(is_normalized ? coordinate * extent : coordinate, -1, extent + 1);
  }

  int wrap(int index, int axis) const {
    const int extent = layout_.extent[axis];
    if (layout_.sampler.addressing == addressing_mode::clamp) return index;
    if (layout_.sampler.addressing == addressing_mode::repeat)
      return index < 0 ? index + extent : index >= extent ? index - extent : index;
    return index < 0 ? 0 : index >= extent ? extent - 1 : index;
  }

  color blend(const float (&at)[3]) const {
    int before[3] = {}, after[3] = {};
    float fraction[3] = {};
    for (int axis = 0; axis < Dimensions; ++axis) {
      const float centred = position(at[axis], axis) - 0.5F, whole = __builtin_floorf(centred);
      before[axis] = wrap(static_cast<int>(whole), axis);
      after[axis] = wrap(static_cast<int>(whole) + 1, axis);
      fraction[axis] = centred - whole;
    }
    color sum{};
    for (int corner = 0; corner < 1 << Dimensions; ++corner) {
      int place[3] = {};
      float weight = 1;
      for (int axis = 0; axis < Dimensions; ++axis) {
        const bool is_after = (corner >> axis & 1) != 0;
        place[axis] = is_after ? after[axis] : before[axis];
        weight *= is_after ? fraction[axis] : 1 - fraction[axis];
      }
      const color texel = read(place);
      for (int i = 0; i < 4; ++i) sum.channel[i] += weight * texel.channel[i];
    }
    return sum;
  }

  const image_layout& layout_;
  const std::byte* data_;
};

} // namespace sycl::detail
