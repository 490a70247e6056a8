#include "programs/kernel_cache.hpp"

#include "ImageWriter.h"
#include "mock_plugin.hpp"
#include "plugin/plugin.hpp"
#include "programs/kernel_code.hpp"

#include <pi/image.h>
#include <support/errors.hpp>

#include <gmock/gmock.h>

#include <latch>
#include <thread>

namespace {

using namespace sycl::detail;
using sycl::errc;

/// A loaded image.
struct image : pi_image {
  explicit image(std::vector<pisycl::ImageEntry> entries)
      : pi_image{}, bytes(pisycl::writeImage(std::move(entries))) {
    data = bytes.data();
    size = bytes.size();
  }

  kernel_record record(const char* entry) const { return {this, entry, nullptr}; }

  std::string bytes;
};

launch_shape groups_of(std::size_t x, std::size_t y = 1) {
  return {.local_size = {x, y, 1}, .dimensions = 2, .has_groups = true};
}

/// The device takes PTX, and the images hold it, so the JIT has no part in these tests.
class KernelCache : public testing::Test {
protected:
  KernelCache() {
    backend.records = false;
    backend.on.piDeviceGetInfo = [](auto, auto, auto, void* value, auto) {
      *static_cast<std::uint64_t*>(value) = PI_BINARY_PTX;
      return PI_SUCCESS;
    };
    backend.on.piKernelGetGroupInfo = [](auto, auto, auto, void* value, auto) {
      *static_cast<std::uint64_t*>(value) = 256;
      return PI_SUCCESS;
    };
    backend.on.piProgramCreateWithBinary = [this](auto...) {
      ++builds;
      return PI_SUCCESS;
    };
  }

  mock::backend backend;
  const plugin device{piPluginInit};
  kernel_cache cache{device, nullptr, nullptr};
  std::atomic<int> builds = 0;
  const image two{{{"a", ".version a"}, {"b", ".version b"}}};
  kernel_record a = two.record("a");
  kernel_record b = two.record("b");
};

TEST_F(KernelCache, AHitCallsNoPlugin) {
  const compiled_kernel& first = cache.get(a, {});
  EXPECT_EQ(first.max_work_group_size, 256);
  backend.calls.clear();
  backend.records = true;
  EXPECT_EQ(&cache.get(a, {}), &first);
  EXPECT_THAT(backend.calls, testing::IsEmpty());
}

TEST_F(KernelCache, EightLocalSizesAreExactAndTheRestShareTwoKernels) {
  const compiled_kernel& first = cache.get(a, groups_of(1));
  for (std::size_t x = 1; x <= 8; ++x) cache.get(a, groups_of(x));
  EXPECT_EQ(builds, 8);
  for (std::size_t x = 9; x <= 64; ++x) cache.get(a, groups_of(x));
  EXPECT_EQ(builds, 9);
  for (std::size_t x = 1; x <= 64; ++x) cache.get(a, groups_of(x, 2));
  EXPECT_EQ(builds, 10);
  EXPECT_EQ(&cache.get(a, groups_of(1)), &first);
  cache.get(a, {});
  EXPECT_EQ(builds, 11);
}

TEST_F(KernelCache, AKernelIsItsContentAndNotItsName) {
  const image other({{"a", ".version other"}});
  const image reloaded({{"a", ".version a"}});
  kernel_record namesake = other.record("a");
  kernel_record same = reloaded.record("a");
  EXPECT_NE(&cache.get(namesake, {}), &cache.get(a, {}));
  EXPECT_EQ(&cache.get(same, {}), &cache.get(a, {}));
}

TEST_F(KernelCache, ThousandsOfKernelsKeepTheirPlaces) {
  std::vector<pisycl::ImageEntry> entries(3000);
  for (std::size_t i = 0; i < entries.size(); ++i) entries[i] = {std::to_string(i), ".version "};
  const image many(entries);
  std::set<const compiled_kernel*> kernels;
  for (int round = 0; round < 2; ++round)
    for (const auto& entry : entries) {
      kernel_record record = many.record(entry.Name.c_str());
      kernels.insert(&cache.get(record, {}));
    }
  EXPECT_EQ(kernels.size(), entries.size());
  EXPECT_EQ(builds, entries.size());
}

TEST_F(KernelCache, ABuildRunsOnceAndDelaysNoOtherKernel) {
  cache.get(a, groups_of(4));
  std::latch has_started(1);
  std::latch may_end(1);
  backend.on.piProgramCreateWithBinary = [&](auto...) {
    if (++builds == 2) {
      has_started.count_down();
      may_end.wait();
    }
    return PI_SUCCESS;
  };
  std::vector<std::jthread> threads(8);
  for (auto& thread : threads) thread = std::jthread([&] { cache.get(a, {}); });
  has_started.wait();
  cache.get(a, groups_of(4));
  cache.get(b, {});
  may_end.count_down();
  threads.clear();
  EXPECT_EQ(builds, 3);
}

TEST_F(KernelCache, EachValueOfAConstantThatItReadsIsAKernel) {
  const image reader(
      {{"k", ".version ", {}, {{PI_PROPERTY_CONSTANTS, PI_PROPERTY_BYTES, {"n\0", 2}}}}});
  kernel_record record = reader.record("k");
  const auto with = [&](const constant_values& values) {
    return &cache.get(code_of(record), {}, &values);
  };
  EXPECT_EQ(with({{"unread", "1"}}), &cache.get(record, {}));
  EXPECT_NE(with({{"n", "1"}}), with({}));
  EXPECT_NE(with({{"n", "1"}}), with({{"n", "2"}}));
  EXPECT_EQ(with({{"n", "1"}}), with({{"n", "1"}, {"unread", "1"}}));
  EXPECT_EQ(builds, 3);
}

TEST_F(KernelCache, AFailedBuildIsTriedAgain) {
  backend.failures["piProgramCreateWithBinary"] = {PI_ERROR_INVALID_BINARY, "bad code"};
  EXPECT_THROW(cache.get(a, {}), sycl::exception);
  backend.failures.clear();
  EXPECT_NE(cache.get(a, {}).handle, nullptr);
}

TEST_F(KernelCache, AKernelWithoutUsableCodeIsAClearError) {
  kernel_record plain{};
  EXPECT_TRUE(
      support::throws(errc::kernel_not_supported, "with sycl++", [&] { cache.get(plain, {}); }));
  const image spirv({{"k",
                      "\x03\x02\x23\x07",
                      {},
                      {{PI_PROPERTY_NAME, PI_PROPERTY_STRING, "blur"},
                       {PI_PROPERTY_LOCATION, PI_PROPERTY_STRING, "blur.cpp:41"}}}});
  kernel_record foreign = spirv.record("k");
  EXPECT_TRUE(support::throws(errc::build, "kernel 'blur' (blur.cpp:41) has code in a format",
                              [&] { cache.get(foreign, {}); }));
}

TEST(KernelCode, LoadedImagesAreListedAndSearchedByName) {
  const pisycl::ImageProperty named{PI_PROPERTY_KERNEL, PI_PROPERTY_STRING, "blur"};
  const image first({{"k", "first", {}, {named}}, {"function", "F"}});
  const image second({{"k", "second", {}, {named}}});
  const image copy({{"k", "second", {}, {named}}});
  for (const image* each : {&first, &second, &copy}) pisyclRegisterImage(each);
  EXPECT_EQ(all_kernels().size(), 2);
  EXPECT_EQ(find_kernel({nullptr, "blur"})->binaries[0], "first");
  EXPECT_EQ(find_kernel({&second, "blur"})->binaries[0], "second");
  EXPECT_EQ(find_kernel({&second, "sharpen"}), nullptr);
  for (const image* each : {&second, &first, &copy}) pisyclUnregisterImage(each);
  EXPECT_THAT(all_kernels(), testing::IsEmpty());
}

TEST(KernelCode, ImportsAreGatheredOnceAndMustNotRecurse) {
  image linked({{"diamond", "D", {"f", "g"}},
                {"f", "F", {"g"}},
                {"g", "G"},
                {"cycle", "C", {"x"}},
                {"x", "X", {"y"}},
                {"y", "Y", {"x"}},
                {"dangling", "U", {"absent"}}});
  const std::vector<pi_image_import> imports = {
      {"f", &linked}, {"g", &linked}, {"x", &linked}, {"y", &linked}};
  linked.imports = imports.data();
  linked.num_imports = imports.size();
  const auto gather = [&](const char* entry) {
    kernel_record record = linked.record(entry);
    return code_of(record).binaries;
  };
  EXPECT_THAT(gather("diamond"), testing::ElementsAre("D", "F", "G"));
  EXPECT_TRUE(support::throws(errc::build, "'x' recursively", [&] { gather("cycle"); }));
  EXPECT_TRUE(support::throws(errc::build, "'absent'", [&] { gather("dangling"); }));
}

} // namespace
