#include <support/process.hpp>

#include <gmock/gmock.h>

#include <fstream>

namespace {

namespace fs = std::filesystem;

constexpr auto cold = "1 2 compiled 3 ";
constexpr auto warm = "1 2 cached 3 ";

class Cache : public testing::Test {
protected:
  /// The output of programs/lifetime.cpp.
  std::string run(support::environment variables = {}) const {
    variables.emplace("SYCL_CACHE_DIR", folder.path());
    const auto result = support::run(
        {"env", "-C", folder.path(), support::program_folder() / "lifetime_program"}, variables);
    EXPECT_EQ(result.status, 0) << result.err;
    return result.out;
  }

  std::vector<fs::path> files(const std::string& extension) const {
    std::vector<fs::path> found;
    for (const auto& item : fs::recursive_directory_iterator(folder.path()))
      if (item.path().extension() == extension) found.push_back(item);
    return found;
  }

  support::temporary_folder folder;
};

TEST_F(Cache, ASecondRunDoesNotLoadLlvm) {
  EXPECT_EQ(run(), cold);
  EXPECT_EQ(run(), warm);
}

TEST_F(Cache, DamagedEntriesAreReplaced) {
  EXPECT_EQ(run(), cold);
  for (const auto& entry : files(".entry")) fs::resize_file(entry, fs::file_size(entry) - 1);
  EXPECT_EQ(run(), cold);
  EXPECT_EQ(run(), warm);
}

TEST_F(Cache, OtherOptionsMiss) {
  EXPECT_EQ(run(), cold);
  EXPECT_EQ(run({{"SYCL_PROGRAM_COMPILE_OPTIONS", "-O1"}}), cold);
}

TEST_F(Cache, ItCanBeSwitchedOff) {
  EXPECT_EQ(run({{"SYCL_CACHE_PERSISTENT", "0"}}), cold);
  EXPECT_TRUE(fs::is_empty(folder.path()));
}

TEST_F(Cache, AnUnusableFolderOnlyCostsTime) {
  std::ofstream(folder.path() / "file") << "not a folder";
  EXPECT_EQ(run({{"SYCL_CACHE_DIR", folder.path() / "file"}}), cold);
}

TEST_F(Cache, ImagesCanBeDumped) {
  EXPECT_EQ(run({{"SYCL_DUMP_IMAGES", "1"}}), cold);
  EXPECT_EQ(files(".bc").size(), 3);
}

} // namespace
