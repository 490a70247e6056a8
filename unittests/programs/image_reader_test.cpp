#include "ImageWriter.h"
#include "programs/image_reader.hpp"

#include <support/errors.hpp>

#include <gmock/gmock.h>

#include <random>

namespace {

using namespace std::string_literals;
using namespace std::string_view_literals;
using sycl::errc;
using sycl::detail::binary_format_of;
using sycl::detail::image_reader;

std::string sample() {
  return pisycl::writeImage({{"second", "code 2"},
                             {"first",
                              "code 1",
                              {"f", "g"},
                              {{"count", PI_PROPERTY_INTEGER, "\xfe\xff\xff\xff\xff\xff\xff\xff"},
                               {"title", PI_PROPERTY_STRING, "blur"},
                               {"blob", PI_PROPERTY_BYTES, "a\0b"s},
                               {"from the future", 99, "?"}}}});
}

TEST(Image, HoldsBinariesImportsAndTypedProperties) {
  const std::string bytes = sample();
  const image_reader image(bytes);
  const auto first = image.find_symbol("first").value_or(pi_image_symbol{});
  const auto second = image.find_symbol("second").value_or(pi_image_symbol{});
  EXPECT_EQ(image.binary_at(first.binary).content, "code 1");
  EXPECT_EQ(image.binary_at(second.binary).content, "code 2");
  EXPECT_NE(image.binary_at(0).hash, image.binary_at(1).hash);
  EXPECT_THAT(image.binary_at(first.binary).imports, testing::ElementsAre("f", "g"));
  EXPECT_EQ(image.integer(first, "count"), -2);
  EXPECT_EQ(image.string(first, "title"), "blur");
  EXPECT_EQ(image.bytes(first, "blob"), "a\0b"sv);
  EXPECT_EQ(image.string(first, "count"), std::nullopt);
  EXPECT_EQ(image.string(second, "title"), std::nullopt);
  EXPECT_FALSE(image.find_symbol("firs"));
}

TEST(Image, EverySymbolOfALargeOneIsFound) {
  std::vector<pisycl::ImageEntry> entries(5000);
  for (std::size_t i = 0; i < entries.size(); ++i)
    entries[i] = {(i % 2 ? "\xc3\xb6" : "o") + std::to_string(i), std::to_string(i)};
  const std::string bytes = pisycl::writeImage(entries);
  const image_reader image(bytes);
  for (const auto& entry : entries) {
    const auto symbol = image.find_symbol(entry.Name).value_or(pi_image_symbol{});
    ASSERT_EQ(image.binary_at(symbol.binary).content, entry.Binary);
  }
}

// These bytes are in users' programs: this test must never need a change.
TEST(Image, VersionOneStaysReadable) {
  const std::vector<std::uint32_t> words = {
      0x59534950, 0x4d494c43, 1,   112, 32, 32, 64, 20, // Header.
      108,        4,          0,   0,   1,  0,  2,  0,  // Binary.
      104,        1,          84,  20,  0,              // Symbol.
      105,        1,          106, 2,   1,              // Property.
      0x69686e6b, 0xdec04342};                          // "k", "n", "hi", and the content.
  const image_reader image(std::string_view(reinterpret_cast<const char*>(words.data()), 112));
  const auto symbol = image.find_symbol("k").value_or(pi_image_symbol{});
  EXPECT_EQ(image.string(symbol, "n"), "hi");
  EXPECT_THAT(image.binary_at(symbol.binary).hash, testing::ElementsAre(1, 2));
  EXPECT_EQ(binary_format_of(image.binary_at(symbol.binary).content), PI_BINARY_LLVM_BITCODE);
}

TEST(Image, ALaterVersionAsksForAnUpdate) {
  std::string bytes = sample();
  bytes[offsetof(pi_image_header, version)] = 2;
  EXPECT_TRUE(support::throws(errc::runtime, "has version 2", [&] { image_reader{bytes}; }));
}

TEST(Image, EveryTruncationIsRefused) {
  const std::string bytes = sample();
  for (std::size_t size = 0; size < bytes.size(); ++size)
    EXPECT_TRUE(
        support::throws(errc::runtime, "damaged", [&] { image_reader{bytes.substr(0, size)}; }));
}

TEST(Image, DamageNeverLeadsOutsideIt) {
  std::mt19937 random(1);
  const std::string intact = sample();
  int refusals = 0;
  for (int round = 0; round < 5000; ++round) {
    std::string bytes = intact;
    for (int flip = 0; flip < 3; ++flip)
      bytes[random() % bytes.size()] = static_cast<char>(random());
    const auto expect_inside = [&](std::string_view part) {
      EXPECT_TRUE(part.empty() || (part.data() >= bytes.data() &&
                                   part.data() + part.size() <= bytes.data() + bytes.size()));
    };
    try {
      const image_reader image(bytes);
      const auto symbol = image.find_symbol("first").value_or(pi_image_symbol{});
      const auto binary = image.binary_at(symbol.binary);
      expect_inside(binary.content);
      std::ranges::for_each(binary.imports, expect_inside);
      expect_inside(image.bytes(symbol, "blob").value_or(""));
    } catch (const sycl::exception&) {
      ++refusals;
    }
  }
  EXPECT_GT(refusals, 0);
}

TEST(Image, TheContentTellsTheFormat) {
  EXPECT_EQ(binary_format_of("BC\xc0\xde..."), PI_BINARY_LLVM_BITCODE);
  EXPECT_EQ(binary_format_of("\x03\x02\x23\x07..."), PI_BINARY_SPIRV);
  EXPECT_EQ(binary_format_of("\177ELF..."), PI_BINARY_HOST_ELF);
  EXPECT_EQ(binary_format_of("//\n// Generated\n//\n\n.version 8.0\n"), PI_BINARY_PTX);
  EXPECT_EQ(binary_format_of("// kernel void f() {}"), PI_BINARY_UNKNOWN);
  EXPECT_EQ(binary_format_of(""), PI_BINARY_UNKNOWN);
}

} // namespace
