#include "workspace.hpp"

namespace {

class Package : public workspace {
protected:
  static std::string build_tree() { return support::program_folder().parent_path(); }

  /// Builds a project whose own compiler is g++, and runs its two programs.
  static void build_project(const std::string& prefix, const std::string& source) {
    write("app.cpp", source);
    write("plain.cpp", "#ifdef SYCL_LANGUAGE_VERSION\n#error\n#endif\n");
    write("CMakeLists.txt", R"(
      cmake_minimum_required(VERSION 3.20)
      project(user CXX)
      set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ON)
      find_package(PiSYCL 0.1 REQUIRED)
      add_library(kernels STATIC app.cpp)
      add_sycl_to_target(TARGET kernels SOURCES app.cpp)
      add_executable(by_function plain.cpp)
      target_link_libraries(by_function kernels)
      add_library(options INTERFACE)
      target_link_libraries(options INTERFACE PiSYCL::SYCL)
      add_executable(by_target app.cpp)
      target_link_libraries(by_target PRIVATE options))");
    ASSERT_TRUE(succeeds_quietly(
        support::run({CMAKE_COMMAND, "-GNinja", "-Bbuild", "-DCMAKE_CXX_COMPILER=g++",
                      "-DCMAKE_PREFIX_PATH=" + prefix})));
    ASSERT_TRUE(succeeds(build()));
    EXPECT_TRUE(succeeds(support::run({"build/by_function"})));
    EXPECT_TRUE(succeeds(support::run({"build/by_target"})));
  }

  static support::process_result build() {
    return support::run({CMAKE_COMMAND, "--build", "build", "-j1"});
  }
};

TEST_F(Package, TheBuildTreeIsAPackage) {
  build_project(build_tree(), prelude + std::string("int main() { return !sycl::launch([] {}); }"));
}

TEST_F(Package, NothingSearchesTheCurrentFolderForLibraries) {
  words command = {"readelf", "--dynamic", compiler(), build_tree() + "/bin/sycl-ls"};
  for (const auto& item : std::filesystem::directory_iterator(build_tree() + "/lib"))
    if (item.path().extension() == ".so") command.push_back(item.path());
  const std::string sections = support::run(command).out;
  EXPECT_THAT(sections, testing::HasSubstr("runpath: [$ORIGIN"));
  EXPECT_THAT(sections, Not(testing::ContainsRegex(R"(path: \[([^]]*:)?[]:.])")));
}

TEST_F(Package, AnInstallationWorksAfterItHasMoved) {
  ASSERT_TRUE(
      succeeds(support::run({CMAKE_COMMAND, "--install", build_tree(), "--prefix", "old"})));
  // CMake passes a path to the linker by -Wl, which cannot carry the workspace's comma.
  const auto prefix = std::filesystem::current_path().parent_path() / "new place";
  std::filesystem::rename("old", prefix);
  ASSERT_NO_FATAL_FAILURE(build_project(prefix, R"(#include <sycl/sycl.hpp>
    int main() {
      sycl::queue queue;
      int* answer = sycl::malloc_shared<int>(1, queue);
      queue.single_task([=] { *answer = 42; }).wait();
      return *answer != 42;
    })"));
  EXPECT_THAT(build().out, testing::HasSubstr("no work to do"));

  std::filesystem::last_write_time(prefix / "lib/libpisycl-clang.so",
                                   std::filesystem::file_time_type::clock::now());
  EXPECT_THAT(support::run({"ninja", "-Cbuild", "-n"}).out, testing::HasSubstr("app.cpp.o"));
}

TEST_F(Package, TheExamplePluginBuildsOutsideTheTreeConformsAndRunsKernels) {
  ASSERT_TRUE(
      succeeds(support::run({CMAKE_COMMAND, "--install", build_tree(), "--prefix", "prefix"})));
  std::filesystem::copy(EXAMPLE_PLUGIN, "source");
  ASSERT_TRUE(succeeds_quietly(
      support::run({CMAKE_COMMAND, "-GNinja", "-Ssource", "-Bbuild", "-DCMAKE_CXX_COMPILER=g++",
                    "-DCMAKE_PREFIX_PATH=" + std::filesystem::absolute("prefix").string()})));
  ASSERT_TRUE(succeeds(build()));
  EXPECT_TRUE(succeeds(support::run({"prefix/bin/pi-conformance", "build/libpi_serial.so"})));
  const auto solved =
      support::run({build_tree() + "/bin/heat"}, {{"PISYCL_PLUGINS", "build/libpi_serial.so"},
                                                  {"ONEAPI_DEVICE_SELECTOR", "serial:0"},
                                                  {"PISYCL_VALIDATE", "1"}});
  EXPECT_TRUE(succeeds_quietly(solved));
  EXPECT_THAT(solved.out, testing::HasSubstr("Serial device"));
}

} // namespace
