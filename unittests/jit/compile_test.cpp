// The JIT through its C entry point, for the CPU.
#include "compile.hpp"

#include <gmock/gmock.h>

using testing::HasSubstr;
using testing::Not;

namespace {

outcome compile(const std::vector<std::string>& images, const char* options = "") {
  return compile_as(
      {.kernel = "k", .format = PI_BINARY_HOST_ELF, .architecture = "", .options = options},
      images);
}

/// A kernel that applies `function` to each element of an array.
std::string mapping(const std::string& function) {
  return bitcode("declare i64 @__pisycl_global_id(i32)\ndeclare float @" + function + R"((float)
    define void @k(ptr byval(ptr addrspace(4)) align 8 %closure) {
      %array = load ptr addrspace(4), ptr %closure
      %i = call i64 @__pisycl_global_id(i32 0)
      %at = getelementptr float, ptr addrspace(4) %array, i64 %i
      %x = load float, ptr addrspace(4) %at
      %y = call float @)" +
                 function + R"((float %x)
      store float %y, ptr addrspace(4) %at
      ret void
    })");
}

TEST(Jit, MathRunsAtTheProcessorsFullWidth) {
  const std::string kernel = mapping("tanhf");
  EXPECT_THAT(compile({kernel}, "-mcpu=x86-64").bytes, HasSubstr("_ZGVbN4v_tanhf"));
  EXPECT_THAT(compile({kernel}, " -MCPU=haswell\r\n").bytes, HasSubstr("_ZGVdN8v_tanhf"));
  EXPECT_THAT(compile({kernel}, "-mcpu=skylake-avx512").bytes, HasSubstr("_ZGVeN16v_tanhf"));
}

TEST(Jit, CodeForADeviceUsesOnlyWhatItHas) {
  const outcome made = compile_as({.kernel = "k",
                                   .format = PI_BINARY_HOST_ELF,
                                   .architecture = "this one",
                                   .options = "-mcpu=skylake-avx512"},
                                  {mapping("tanhf")});
  ASSERT_EQ(made.result, PI_SUCCESS) << made.bytes;
  EXPECT_EQ(made.bytes.find("_ZGVeN16v") != std::string::npos,
            __builtin_cpu_supports("avx512vl") != 0);
}

TEST(Jit, AFunctionFromAnotherImageIsInlined) {
  const outcome made = compile({mapping("_Z5twicef"), bitcode(R"(
    define float @_Z5twicef(float %x) {
      %y = fadd float %x, %x
      ret float %y
    })")});
  ASSERT_EQ(made.result, PI_SUCCESS) << made.bytes;
  EXPECT_THAT(made.bytes, HasSubstr("k.kernel"));
  EXPECT_THAT(made.bytes, Not(HasSubstr("twice")));
}

TEST(Jit, AMissingFunctionIsNamed) {
  EXPECT_TRUE(fails(compile({mapping("_Z5twicef")}), "'twice(float)'"));
  EXPECT_TRUE(fails(compile({mapping("twice")}), "twice"));
}

TEST(Jit, RecursionAcrossImagesIsAnError) {
  EXPECT_TRUE(fails(compile({mapping("_Z4downf"), bitcode(R"(
    define float @_Z4downf(float %x) {
      %y = call float @_Z4downf(float %x)
      %z = fadd float %x, %y
      ret float %z
    })")}),
                    "'down(float)' is recursive"));
}

TEST(Jit, ABadImageIsAnError) {
  const std::string whole = mapping("sqrtf");
  EXPECT_TRUE(fails(compile({"no bitcode here."}), "unreadable device image"));
  EXPECT_TRUE(fails(compile({whole.substr(0, whole.size() / 8 * 4)}), "unreadable device image"));
  EXPECT_TRUE(fails(compile({bitcode("")}), "does not define 'k'"));
}

TEST(Jit, ABadOptionIsNamed) {
  EXPECT_TRUE(fails(compile({mapping("sqrtf")}, "-O2 -fquick"), "'-fquick'"));
  EXPECT_TRUE(fails(compile({mapping("sqrtf")}, "-mcpu=z80"), "-mcpu=z80"));
}

} // namespace
