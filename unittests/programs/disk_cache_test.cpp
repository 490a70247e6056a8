#include "programs/disk_cache.hpp"

#include "programs/digest.hpp"
#include "programs/jit_library.hpp"

#include <support/process.hpp>

#include <gtest/gtest.h>

#include <fstream>
#include <sys/stat.h>
#include <thread>
#include <unistd.h>

namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using sycl::detail::disk_cache;

class DiskCache : public testing::Test {
protected:
  fs::path entry(std::uint64_t key) const {
    return own / (sycl::detail::to_text({key, 0}) + ".entry");
  }

  std::uintmax_t size_of_entries() const {
    std::uintmax_t size = 0;
    for (const auto& item : fs::directory_iterator(own))
      if (item.path().extension() == ".entry") size += item.file_size();
    return size;
  }

  static constexpr std::uint64_t limit = 1 << 20;
  support::temporary_folder root;
  fs::path directory = root.path() / "not there" / "yet";
  fs::path own = directory / ("kernels-" + std::to_string(geteuid()));
  disk_cache cache{directory, limit};
};

TEST_F(DiskCache, AValueOutlivesItsWriter) {
  EXPECT_EQ(cache.load({1}), std::nullopt);
  EXPECT_FALSE(fs::exists(directory));
  disk_cache(directory, 0).store({1}, std::string_view("a\0b", 3));
  EXPECT_EQ(cache.load({1}), std::string("a\0b", 3));
  EXPECT_EQ(cache.load({2}), std::nullopt);
  EXPECT_EQ(fs::status(own).permissions(), fs::perms::owner_all);
}

TEST_F(DiskCache, AnyChangedOrMissingByteIsAMiss) {
  const std::string value = "machine code";
  for (std::size_t at = 0; at < 16 + value.size(); ++at) {
    cache.store({1}, value);
    std::fstream file(entry(1));
    const int byte = file.seekg(static_cast<long>(at)).get();
    file.seekp(static_cast<long>(at)).put(static_cast<char>(byte ^ 1)).flush();
    EXPECT_EQ(cache.load({1}), std::nullopt) << at;

    cache.store({1}, value);
    ASSERT_EQ(cache.load({1}), value);
    fs::resize_file(entry(1), at);
    EXPECT_EQ(cache.load({1}), std::nullopt) << at;
  }
}

TEST_F(DiskCache, AnEntryUnderAnotherKeyIsAMiss) {
  cache.store({1}, "one");
  fs::copy(entry(1), entry(2));
  EXPECT_EQ(cache.load({2}), std::nullopt);
}

TEST_F(DiskCache, OtherKindsOfFileAreMisses) {
  cache.store({1}, "one");
  fs::create_directory(entry(2));
  ASSERT_EQ(mkfifo(entry(3).c_str(), 0600), 0);
  EXPECT_EQ(cache.load({2}), std::nullopt);
  EXPECT_EQ(cache.load({3}), std::nullopt);
}

TEST_F(DiskCache, AFolderThatOthersCanWriteIsNotUsed) {
  cache.store({1}, "one");
  fs::permissions(own, fs::perms::group_write, fs::perm_options::add);
  EXPECT_EQ(cache.load({1}), std::nullopt);
  cache.store({2}, "two");
  EXPECT_FALSE(fs::exists(entry(2)));
}

TEST_F(DiskCache, TheLimitHoldsAndSparesWhatWasUsedRecently) {
  const std::string value(100'000, 'x');
  for (std::uint64_t key = 0; key < 8; ++key) {
    cache.store({key}, value);
    fs::last_write_time(entry(key), fs::file_time_type::clock::now() - 24h + key * 1h);
  }
  std::ofstream(own / "notes.txt") << "not ours";
  ASSERT_TRUE(cache.load({0}));
  for (std::uint64_t key = 8; key < 12; ++key) cache.store({key}, value);
  EXPECT_TRUE(cache.load({0}));
  EXPECT_FALSE(cache.load({1}));

  for (std::uint64_t key = 12; key < 50; ++key) {
    cache.store({key}, value);
    EXPECT_TRUE(cache.load({key}));
    EXPECT_LE(size_of_entries(), limit);
  }
  EXPECT_TRUE(fs::exists(own / "notes.txt"));
}

TEST_F(DiskCache, AValueOverTheLimitEvictsNothing) {
  cache.store({1}, "one");
  cache.store({2}, std::string(limit, 'x'));
  EXPECT_TRUE(cache.load({1}));
  EXPECT_FALSE(cache.load({2}));
}

TEST_F(DiskCache, ConcurrentWritersNeverHideAnEntry) {
  const disk_cache unlimited(directory, 0);
  const std::string value(50'000, 'x');
  std::vector<std::jthread> threads(8);
  for (auto& thread : threads)
    thread = std::jthread([&] {
      for (int round = 0; round < 30; ++round) {
        unlimited.store({1}, value);
        EXPECT_EQ(unlimited.load({1}), value);
      }
    });
}

TEST_F(DiskCache, AFilesStampFollowsItsChanges) {
  const std::string path = root.path() / "library.so";
  const std::string absent = sycl::detail::stamp_of(path);
  std::ofstream(path) << "old";
  const std::string old = sycl::detail::stamp_of(path);
  EXPECT_NE(old, absent);
  EXPECT_EQ(sycl::detail::stamp_of(path), old);
  fs::last_write_time(path, fs::last_write_time(path) + 1ms);
  EXPECT_NE(sycl::detail::stamp_of(path), old);
}

} // namespace
