#include "workspace.hpp"

namespace {

using testing::HasSubstr;
using testing::Not;

class Driver : public workspace {
protected:
  /// A program that succeeds if its kernel has an image.
  Driver() {
    write("app.cpp", prelude + std::string("int main() { return !sycl::launch([] {}); }\n"));
  }

  static testing::AssertionResult builds_and_runs(words arguments) {
    std::filesystem::remove("app");
    arguments.insert(arguments.end(), {"-o", "app"});
    auto built = succeeds_quietly(compile(arguments));
    return built ? succeeds(support::run({"./app"})) : built;
  }

  static bool has_image(const std::string& file) {
    return read(file).find("PISYCLIM") != std::string::npos;
  }
};

TEST_F(Driver, CodeGenerationFlagsApplyToTheHost) {
  for (words flags : {words{"-O0", "-g"},
                      {"-O3", "-march=native", "-ffast-math", "-std=c++20"},
                      {"-O2", "-flto", "-fuse-ld=lld"},
                      {"-O2", "-flto=thin", "-fuse-ld=lld"},
                      {"-fno-pie", "-no-pie", "-fno-exceptions", "-fno-rtti"},
                      {"-Os", "-ffunction-sections", "-fdata-sections", "-Wl,--gc-sections"},
                      {"-Wall", "-Wextra", "-Wpedantic", "-Werror", "-fstack-protector-all"}}) {
    flags.emplace_back("app.cpp");
    EXPECT_TRUE(builds_and_runs(flags)) << flags[1];
  }
}

TEST_F(Driver, SanitizersAndOpenMPLeaveTheDeviceCodeAlone) {
  write("app.cpp", prelude + std::string(R"(static_assert(_OPENMP > 0);
    void f(int* p) {
    #pragma omp parallel for
      for (int i = 0; i < 4; ++i) sycl::launch([=] { p[i] += i; });
    })"));
  EXPECT_TRUE(succeeds_quietly(
      compile({"-fopenmp", "-fsanitize=address,undefined", "--coverage", "-c", "app.cpp"})));
  EXPECT_TRUE(has_image("app.o"));
}

TEST_F(Driver, TheFlagsOfDpcppAreAccepted) {
  EXPECT_TRUE(builds_and_runs({"-fsycl", "-fsycl-targets=spir64,nvptx64-nvidia-cuda",
                               "-fsycl-unnamed-lambda", "-fsycl-device-code-split=per_kernel",
                               "-Xsycl-target-backend", "-device pvc",
                               "-Xsycl-target-backend=nvptx64-nvidia-cuda", "--cuda-gpu-arch=sm_90",
                               "-fno-sycl-id-queries-fit-in-int", "-sycl-std=2020", "app.cpp"}));
}

TEST_F(Driver, BadArgumentsAreNamed) {
  EXPECT_TRUE(fails_with("'-fsycl-link'", compile({"-fsycl-link", "app.cpp"})));
  EXPECT_TRUE(fails_with("is missing", compile({"app.cpp", "-Xsycl-target-backend"})));
  EXPECT_TRUE(fails_with("absent.cpp", compile({"absent.cpp"})));
  EXPECT_TRUE(fails_with("no input files", compile({})));
  EXPECT_TRUE(fails_with("'/no/clang'", compile({"app.cpp"}, {{"PISYCL_CLANG", "/no/clang"}})));
}

TEST_F(Driver, QueriesAreAnsweredAsByClang) {
  EXPECT_THAT(compile({"--version"}).out, HasSubstr("clang version 22"));
  EXPECT_TRUE(succeeds(compile({"-v"})));
}

TEST_F(Driver, ThePreprocessorShowsTheHostsSide) {
  write("macros.cpp", "SYCL_LANGUAGE_VERSION __SYCL_DEVICE_ONLY__");
  EXPECT_THAT(compile({"-E", "macros.cpp"}).out, HasSubstr("202012L __SYCL_DEVICE_ONLY__"));
}

TEST_F(Driver, PreprocessedKernelsAreRefused) {
  ASSERT_TRUE(succeeds_quietly(compile({"-E", "app.cpp", "-o", "app.ii"})));
  EXPECT_TRUE(fails_with("preprocessed source", compile({"-c", "app.ii"})));
  EXPECT_TRUE(succeeds(compile({"-save-temps", "app.cpp"})));
}

TEST_F(Driver, AssemblyOutputHoldsTheImage) {
  ASSERT_TRUE(succeeds_quietly(compile({"-S", "app.cpp"})));
  EXPECT_TRUE(builds_and_runs({"app.s"}));
}

TEST_F(Driver, SourcesOfSeveralLanguagesCompileInOneCommand) {
  write("plain.c", "int class(void) { return 0; }");
  write("kernel.txt", prelude + std::string("void f() { sycl::launch([] {}); }"));
  EXPECT_TRUE(builds_and_runs({"app.cpp", "-x", "c", "plain.c", "-x", "c++", "kernel.txt"}));
}

TEST_F(Driver, TheSourceMayBeAPipe) {
  for (const std::string input : {"-", "/dev/stdin"}) {
    EXPECT_TRUE(succeeds_quietly(support::run(
        {"sh", "-c", R"(cat app.cpp | "$0" -I. -c -x c++ "$1" -o app.o)", compiler(), input})));
    EXPECT_TRUE(has_image("app.o"));
  }
}

TEST_F(Driver, ResponseFilesNestAndKeepTheirQuoting) {
  write("app.cpp", read("app.cpp") + R"(static_assert(sizeof TEXT == sizeof "a $b\\c");)");
  write("inner", R"(-fsycl '-DTEXT="a $b\\\\c"')");
  write("outer", "@inner\r\napp.cpp\r\n");
  EXPECT_TRUE(builds_and_runs({"@outer"}));
}

TEST_F(Driver, DependenciesCoverBothCompilations) {
  write("host.hpp", "");
  write("device.hpp", "");
  write("app.cpp", read("app.cpp") + "#ifdef __SYCL_DEVICE_ONLY__\n#include \"device.hpp\"\n"
                                     "#else\n#include \"host.hpp\"\n#endif\n");
  ASSERT_TRUE(succeeds_quietly(compile({"-MD", "-MF", "deps", "-c", "app.cpp"})));
  EXPECT_THAT(read("deps"), AllOf(testing::StartsWith("app.o: app.cpp"), HasSubstr("host.hpp"),
                                  HasSubstr("device.hpp"), HasSubstr("libpisycl-clang.so")));
  ASSERT_TRUE(succeeds_quietly(compile({"-MMD", "-c", "app.cpp"})));
  EXPECT_THAT(read("app.d"), AllOf(HasSubstr("device.hpp"), Not(HasSubstr("cstddef"))));
}

TEST_F(Driver, CcacheNeverServesStaleDeviceCode) {
  const auto build = [](const std::string& text) {
    write("app.cpp", prelude + ("void f(const char** p) { sycl::launch([p] {\n"
                                "#ifdef __SYCL_DEVICE_ONLY__\n*p = \"" +
                                text + "\";\n#endif\n}); }"));
    return support::run({"ccache", compiler(), "-c", "app.cpp"},
                        {{"CCACHE_DIR", std::filesystem::absolute("ccache")}});
  };
  ASSERT_TRUE(succeeds(build("before")));
  const std::string before = read("app.o");
  ASSERT_TRUE(succeeds(build("after")));
  EXPECT_NE(read("app.o"), before);
}

TEST_F(Driver, APrecompiledHeaderMayHoldSycl) {
  ASSERT_TRUE(succeeds(compile({"-x", "c++-header", "launch.hpp", "-o", "launch.pch"})));
  write("app.cpp", "int main() { return !sycl::launch([] {}); }");
  EXPECT_TRUE(builds_and_runs({"-include-pch", "launch.pch", "app.cpp"}));
}

TEST_F(Driver, AFileWithoutDeviceCodeHasNoImage) {
  write("app.cpp", prelude + std::string("int main() {}"));
  ASSERT_TRUE(succeeds_quietly(compile({"-c", "app.cpp"})));
  EXPECT_FALSE(has_image("app.o"));
  EXPECT_THAT(read("app.o"), Not(HasSubstr("pisyclRegisterImage")));
}

TEST_F(Driver, CompilingTwiceGivesTheSameObject) {
  ASSERT_TRUE(succeeds(compile({"-c", "app.cpp", "-o", "1.o"})));
  ASSERT_TRUE(succeeds(compile({"-c", "app.cpp", "-o", "2.o"})));
  EXPECT_EQ(read("1.o"), read("2.o"));
}

TEST_F(Driver, ObjectsLinkPartiallyAndByPlainGcc) {
  ASSERT_TRUE(succeeds_quietly(compile({"-r", "app.cpp", "-o", "part.o"})));
  const std::string lib = support::program_folder() / "../lib";
  ASSERT_TRUE(succeeds(support::run({"g++", "part.o", "-L" + lib, "-lpisycl"})));
  EXPECT_TRUE(succeeds(support::run({"./a.out"}, {{"LD_LIBRARY_PATH", lib}})));
}

TEST_F(Driver, TheLinkerReportsAMissingExternalFunction) {
  write("app.cpp",
        prelude +
            std::string(
                "SYCL_EXTERNAL void helper(int); int main() { sycl::launch([] { helper(1); }); }"));
  EXPECT_TRUE(fails_with("helper(int)", compile({"app.cpp"})));
  write("helper.cpp", "SYCL_EXTERNAL void helper(int) {}");
  ASSERT_TRUE(succeeds_quietly(compile({"-shared", "-fPIC", "helper.cpp", "-o", "libhelper.so"})));
  EXPECT_TRUE(builds_and_runs({"app.cpp", "-Wl,--as-needed", "./libhelper.so"}));
}

} // namespace
