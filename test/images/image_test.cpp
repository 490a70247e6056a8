#include <support/errors.hpp>

#include <sycl/sycl.hpp>

#include <gmock/gmock.h>

#include <cmath>
#include <cstring>
#include <numeric>
#include <random>
#include <unordered_set>

namespace {

using support::throws;
using sycl::access_mode;
using sycl::errc;
using sycl::float4;
using sycl::int4;
using testing::ElementsAre;
using format = sycl::image_format;
using addressing = sycl::addressing_mode;
using filtering = sycl::filtering_mode;
using coordinates = sycl::coordinate_normalization_mode;

template <class T>
std::array<T, 4> channels(const sycl::vec<T, 4>& color) {
  return {color[0], color[1], color[2], color[3]};
}

/// A kernel writes `written` to a texel, which must then hold `stored` and read back as `read`.
template <class Stored, class Color>
void expect_texel(format kind, Color written, std::array<Stored, 4> stored, Color read) {
  SCOPED_TRACE(static_cast<int>(kind));
  sycl::queue queue;
  std::array<Stored, 4> memory[3] = {};
  sycl::buffer<Color> result(1);
  {
    sycl::unsampled_image<1> image(memory, kind, 3);
    queue.submit([&](sycl::handler& cgh) {
      const auto out = image.get_access<Color, access_mode::write>(cgh);
      cgh.single_task([=] { out.write(1, written); });
    });
    queue.submit([&](sycl::handler& cgh) {
      const auto in = image.get_access<const Color>(cgh);
      const sycl::accessor out(result, cgh);
      cgh.single_task([=] { out[0] = in.read(1); });
    });
    EXPECT_EQ(channels(image.get_host_access<Color>().read(1)), channels(read));
  }
  EXPECT_THAT(memory, ElementsAre(testing::Each(0), stored, testing::Each(0)));
  EXPECT_EQ(channels(result.get_host_access()[0]), channels(read));
}

TEST(Images, EachFormatRoundsSaturatesAndOrdersItsChannels) {
  using std::uint16_t, std::uint8_t, sycl::uint4;
  const float4 real{0.2F, -3.F, 1.5F, NAN}, clamped{0.2F, 0.F, 1.F, 0.F},
      exact{1.F, -2.F, 0.5F, 0.F};
  expect_texel<uint8_t>(format::r8g8b8a8_unorm, real, {51, 0, 255, 0}, clamped);
  expect_texel<uint8_t>(format::b8g8r8a8_unorm, real, {255, 0, 51, 0}, clamped);
  expect_texel<uint16_t>(format::r16g16b16a16_unorm, real, {13107, 0, 65535, 0}, clamped);
  expect_texel<uint16_t>(format::r16b16g16a16_sfloat, exact, {0x3c00, 0xc000, 0x3800, 0}, exact);
  expect_texel<float>(format::r32g32b32a32_sfloat, exact, {1, -2, 0.5, 0}, exact);
  const int4 whole{-5, 7, -70'000, 70'000};
  expect_texel<std::int8_t>(format::r8g8b8a8_sint, whole, {-5, 7, -128, 127},
                            int4{-5, 7, -128, 127});
  expect_texel<std::int16_t>(format::r16g16b16a16_sint, whole, {-5, 7, -32768, 32767},
                             int4{-5, 7, -32768, 32767});
  expect_texel<int>(format::r32b32g32a32_sint, whole, channels(whole), whole);
  const uint4 natural{1U, 200U, 300U, ~0U};
  expect_texel<uint8_t>(format::r8g8b8a8_uint, natural, {1, 200, 255, 255},
                        uint4{1U, 200U, 255U, 255U});
  expect_texel<uint16_t>(format::r16g16b16a16_uint, natural, {1, 200, 300, 65535},
                         uint4{1U, 200U, 300U, 65535U});
  expect_texel<unsigned>(format::r32b32g32a32_uint, natural, channels(natural), natural);
}

TEST(Images, PitchedVolumeKeepsItsPaddingAndIgnoresWritesOutside) {
  constexpr std::size_t row = 24, slice = row * 4;
  std::vector<std::uint8_t> memory(slice * 2, 9), expected = memory;
  {
    sycl::unsampled_image<3> image(memory.data(), format::r8g8b8a8_uint, {5, 3, 2}, {row, slice});
    EXPECT_EQ(image.get_pitch(), sycl::range(row, slice));
    EXPECT_EQ(image.get_range(), sycl::range(5, 3, 2));
    EXPECT_EQ(image.size(), 30U);
    EXPECT_EQ(image.byte_size(), memory.size());
    sycl::queue().submit([&](sycl::handler& cgh) {
      const sycl::unsampled_image_accessor<int4, 3, access_mode::write> out(image, cgh);
      cgh.parallel_for(sycl::range(4, 5, 7), [=](sycl::id<3> i) {
        const int4 at{int(i[2]) - 1, int(i[1]) - 1, int(i[0]) - 1, 1};
        out.write(at, at);
      });
    });
  }
  for (std::uint8_t z = 0; z < 2; ++z)
    for (std::uint8_t y = 0; y < 3; ++y)
      for (std::uint8_t x = 0; x < 5; ++x)
        std::memcpy(&expected[z * slice + y * row + x * 4],
                    std::array<std::uint8_t, 4>{x, y, z, 1}.data(), 4);
  EXPECT_EQ(memory, expected);
}

TEST(Images, KernelsInARowSeeEachOthersWritesInAnyDimensionAndSize) {
  const auto add_up = []<int Dimensions>(sycl::range<Dimensions> size) {
    SCOPED_TRACE(size.size());
    std::vector<std::array<std::int16_t, 4>> memory(size.size());
    sycl::queue queue;
    {
      sycl::unsampled_image<Dimensions> image(memory.data(), format::r16g16b16a16_sint, size);
      for (int round = 0; round < 20; ++round) {
        queue.submit([&](sycl::handler& cgh) {
          const auto texels = image.template get_access<int4>(cgh);
          cgh.parallel_for(size, [=](sycl::id<Dimensions> i) {
            // Another work-item has each texel in each round.
            int4 at(0);
            for (int d = 0; d < Dimensions; ++d) at[d] = (i[d] + round * 7) % size[d];
            const auto add = [&](auto where) {
              texels.write(where, texels.read(where) + at % 9 + 1);
            };
            if constexpr (Dimensions == 1) add(at[0]);
            if constexpr (Dimensions == 2) add(sycl::int2(at.lo()));
            if constexpr (Dimensions == 3) add(at);
          });
        });
      }
    }
    for (std::size_t i = 0; i < memory.size(); ++i) {
      std::array<std::int16_t, 4> expected{20, 20, 20, 20};
      for (std::size_t d = 0, rest = i; d < Dimensions; rest /= size[d++])
        expected[d] += 20 * (rest % size[d] % 9);
      ASSERT_EQ(memory[i], expected) << i;
    }
  };
  add_up(sycl::range(1000));
  add_up(sycl::range(1 << 18)); // Too wide for a GPU's texture units.
  add_up(sycl::range(301, 77));
  add_up(sycl::range(13, 11, 7));
}

TEST(Images, AKernelSamplesPaddedVolumesAndRows) {
  std::vector<std::uint8_t> bytes(2 * 3 * 12);
  std::iota(bytes.begin(), bytes.end(), 0);
  const sycl::image_sampler nearest{addressing::clamp, coordinates::unnormalized,
                                    filtering::nearest};
  sycl::sampled_image<3> volume(bytes.data(), format::r8g8b8a8_uint, nearest, {2, 2, 2}, {12, 36});
  sycl::sampled_image<1> row(bytes.data(), format::b8g8r8a8_unorm, nearest, 3);
  sycl::buffer<sycl::uint4> results(3);
  sycl::queue().submit([&](sycl::handler& cgh) {
    const auto in_volume = volume.get_access<sycl::uint4>(cgh);
    const auto in_row = row.get_access<float4>(cgh);
    const sycl::accessor out(results, cgh);
    cgh.single_task([=] {
      out[0] = in_volume.read(float4(1.5F));
      out[1] = in_volume.read(float4(2.5F));
      out[2] = (in_row.read(2.5F) * 255).convert<unsigned>();
    });
  });
  const sycl::host_accessor found(results);
  EXPECT_THAT(channels(found[0]), ElementsAre(52, 53, 54, 55));
  EXPECT_THAT(channels(found[1]), ElementsAre(0, 0, 0, 0));
  EXPECT_THAT(channels(found[2]), ElementsAre(10, 9, 8, 11));
}

/// The model of addressing: which texel of an endless row stands at `index`, or -1 for the border.
int texel_at(int index, int extent, addressing mode) {
  const int folded = (index % (2 * extent) + 2 * extent) % (2 * extent);
  if (mode == addressing::repeat) return folded % extent;
  if (mode == addressing::mirrored_repeat) return std::min(folded, 2 * extent - 1 - folded);
  const int clamped = std::clamp(index, 0, extent - 1);
  return mode == addressing::clamp && clamped != index ? -1 : clamped;
}

TEST(Images, SamplesMatchAModelInEveryMode) {
  constexpr int width = 5, height = 3;
  std::vector<float4> texels;
  for (int i = 0; i < width * height; ++i) texels.emplace_back(float(i * i), 1.F, 0.F, 0.F);
  std::mt19937 random(1);
  // In texels, and clear of their edges, where the last bit would decide.
  const auto position = [&] { return (int(random() % 160) - 80) / 4.F + 0.125F; };
  std::vector<sycl::float2> points(300);
  for (auto& point : points) point = {position(), position()};

  sycl::queue queue;
  for (const auto mode : {addressing::repeat, addressing::mirrored_repeat, addressing::clamp,
                          addressing::clamp_to_edge})
    for (const auto filter : {filtering::nearest, filtering::linear}) {
      const bool is_normalized = mode != addressing::clamp;
      const auto scale =
          is_normalized ? sycl::float2(1.F / width, 1.F / height) : sycl::float2(1.F);
      const sycl::image_sampler sampler{
          mode, is_normalized ? coordinates::normalized : coordinates::unnormalized, filter};
      sycl::sampled_image<2> image(texels.data(), format::r32g32b32a32_sfloat, sampler,
                                   {width, height});
      sycl::buffer<sycl::float2> at(points.begin(), points.end());
      sycl::buffer<float> results(points.size());
      queue.submit([&](sycl::handler& cgh) {
        const auto in = image.get_access<float4>(cgh);
        const sycl::accessor where(at, cgh, sycl::read_only);
        const sycl::accessor out(results, cgh);
        cgh.parallel_for(points.size(),
                         [=](sycl::id<1> i) { out[i] = in.read(where[i] * scale)[0]; });
      });
      const sycl::host_accessor found(results);
      const auto on_host = image.get_host_access<float4>();
      for (std::size_t i = 0; i < points.size(); ++i) {
        double expected = 0;
        const auto weight = [&](double distance) {
          return filter == filtering::linear ? std::max(0., 1 - std::abs(distance))
                                             : std::abs(distance) < 0.5;
        };
        for (int y = -22; y < 22; ++y)
          for (int x = -22; x < 22; ++x)
            if (const int u = texel_at(x, width, mode), v = texel_at(y, height, mode);
                u >= 0 && v >= 0)
              expected += weight(x + 0.5 - points[i][0]) * weight(y + 0.5 - points[i][1]) *
                          texels[v * width + u][0];
        ASSERT_NEAR(found[i], expected, 0.01) << int(mode) << ' ' << int(filter) << ' ' << i;
        ASSERT_NEAR(on_host.read(points[i] * scale)[0], expected, 0.01);
      }
      for (const float wild : {NAN, INFINITY, -1e30F})
        EXPECT_TRUE(std::isfinite(on_host.read(sycl::float2(wild))[0]));
    }
}

TEST(Images, HostTaskBlendsAVolumeThatTheImageKeepsAlive) {
  std::shared_ptr<const void> data(new std::uint8_t[32]{255},
                                   std::default_delete<std::uint8_t[]>());
  sycl::sampled_image<3> image(data, format::r8g8b8a8_unorm,
                               {addressing::none, coordinates::normalized, filtering::linear},
                               {2, 2, 2});
  data.reset();
  float centre = 0;
  sycl::queue()
      .submit([&](sycl::handler& cgh) {
        const sycl::sampled_image_accessor<const sycl::half4, 3, sycl::image_target::host_task> in =
            image.get_access<sycl::half4, sycl::image_target::host_task>(cgh);
        cgh.host_task([=, &centre] { centre = in.read(float4(0.5F))[0]; });
      })
      .wait();
  EXPECT_EQ(centre, 0.125F);
}

TEST(Images, FinalDataTakesPointersAndIteratorsOfAnyType) {
  const auto write_to = [](auto destination) {
    sycl::unsampled_image<2> image(format::r32b32g32a32_sint, {1, 1});
    image.set_final_data(destination);
    const auto copy = image;
    EXPECT_EQ((std::unordered_set{image, copy}).size(), 1U);
    image.get_host_access<int4>().write(sycl::int2(0), int4{1, 2, 3, 4});
  };
  std::vector<int> pointed(4), iterated(4), appended;
  const auto shared = std::make_shared<std::array<int, 4>>();
  write_to(pointed.data());
  write_to(iterated.begin());
  write_to(std::back_inserter(appended));
  write_to(std::weak_ptr(shared));
  write_to(nullptr);
  EXPECT_THAT((std::array{pointed, iterated, appended}), testing::Each(ElementsAre(1, 2, 3, 4)));
  EXPECT_THAT(*shared, ElementsAre(1, 2, 3, 4));
}

TEST(Images, MisuseNamesItsCause) {
  using plane = sycl::unsampled_image<2>;
  constexpr auto bytes = format::r8g8b8a8_sint;
  const auto sampled = [](sycl::image_sampler sampler) {
    sycl::sampled_image<1>(nullptr, bytes, sampler, 1);
  };
  EXPECT_TRUE(sycl::device().has(sycl::aspect::image));
  EXPECT_TRUE(throws(errc::invalid, "at least 16", [] { plane(bytes, {4, 4}, sycl::range(12)); }));
  EXPECT_TRUE(
      throws(errc::invalid, "multiple of 4", [] { plane(bytes, {4, 4}, sycl::range(17)); }));
  EXPECT_TRUE(throws(errc::invalid, "at most", [] { plane(bytes, {1UL << 32, 1}); }));
  EXPECT_TRUE(throws(errc::memory_allocation, "larger",
                     [] { plane(bytes, {4, 4}, sycl::range(1UL << 62)); }));
  EXPECT_TRUE(throws(errc::invalid, "int4 or uint4",
                     [] { plane(bytes, {4, 4}).get_host_access<float4>(); }));
  EXPECT_TRUE(throws(errc::invalid, "linearly", [&] {
    sampled({addressing::clamp, coordinates::normalized, filtering::linear});
  }));
  EXPECT_TRUE(throws(errc::invalid, "normalized", [&] {
    sampled({addressing::repeat, coordinates::unnormalized, filtering::nearest});
  }));
}

} // namespace
