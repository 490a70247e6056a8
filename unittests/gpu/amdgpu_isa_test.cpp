// What the AMDGPU target makes of single constructs, as LLVM's disassembler shows it.
#include "../jit/compile.hpp"

#include <pi/gpu_kernel.h>
#include <support/process.hpp>

#include <gmock/gmock.h>

#include <fstream>

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

namespace {

constexpr const char* prelude = R"(
  declare i64 @__pisycl_global_id(i32)
  declare ptr @__pisycl_local_memory()
  declare ptr @__pisycl_group_scratch(i64)
  declare void @__pisycl_work_group_barrier()
  declare i32 @__pisycl_shuffle(i32, i32)
  declare i64 @__pisycl_ballot(i1)
  declare i32 @__pisycl_sub_group_max_size()
  declare i32 @__pisycl_space_of(ptr)
  declare float @__pisycl_rsqrt(float)
  declare i32 @printf(ptr, ...)
  declare void @__assert_fail(ptr, ptr, i32, ptr)
  @text = private constant [3 x i8] c"%d\00"
  define void @k(ptr byval({ptr, [64 x i32]}) align 8 %closure) {
    %array = load ptr, ptr %closure
    %i = call i64 @__pisycl_global_id(i32 0)
    %at = getelementptr i64, ptr %array, i64 %i
)";

pi_jit_request for_range(const char* chip = "gfx90a:sramecc+:xnack-") {
  return {.kernel = "k",
          .format = PI_BINARY_AMDGPU,
          .architecture = chip,
          .options = "",
          .is_small = 1};
}

pi_jit_request for_groups(std::uint32_t x, std::uint32_t y = 1, std::uint32_t z = 1) {
  return {nullptr, 0, "k", PI_BINARY_AMDGPU, "gfx90a", 1, {x, y, z}, "", nullptr, 0, 0, 1};
}

outcome attempt(const std::string& body, const pi_jit_request& request = for_range(),
                const std::string& declarations = "") {
  return compile_as(request, {bitcode(declarations + prelude + body + "\nret void }")});
}

/// The ELF header, the metadata and the instructions.
std::string listing(const std::string& body, const pi_jit_request& request = for_range(),
                    const std::string& declarations = "") {
  const auto [result, bytes] = attempt(body, request, declarations);
  if (result != PI_SUCCESS) throw std::runtime_error(bytes);
  const support::temporary_folder folder;
  const std::string file = folder.path() / "k.hsaco";
  std::ofstream(file) << bytes;
  return support::run({PISYCL_LLVM_TOOLS "/llvm-readelf", "-h", "--notes", file}).out +
         support::run({PISYCL_LLVM_TOOLS "/llvm-objdump", "-d", file}).out;
}

constexpr const char* store_id = "store i64 %i, ptr %at";
const auto has_no_stack = ContainsRegex("private_segment_fixed_size: +0\n");

TEST(Amdgpu, TheTargetIdChoosesTheChipAndItsSettings) {
  EXPECT_THAT(listing(store_id), HasSubstr("amdgcn-amd-amdhsa--gfx90a:sramecc+:xnack-"));
  for (const char* chip : {"gfx900", "gfx942:xnack+", "gfx1030", "gfx1100", "gfx1201"})
    EXPECT_THAT(listing(store_id, for_range(chip)), HasSubstr(std::string("amdhsa--") + chip));
  for (const char* chip : {"gfx803", "gfx9999", "sm_90", ""})
    EXPECT_TRUE(fails(attempt(store_id, for_range(chip)), "gfx900 or later"));
  for (const char* chip : {"gfx1030:xnack+", "gfx90a:xnack", "gfx90a:"})
    EXPECT_TRUE(fails(attempt(store_id, for_range(chip)), "has no setting"));
}

TEST(Amdgpu, ASubGroupIsAWave) {
  const std::string body = R"(
    %size = call i32 @__pisycl_sub_group_max_size()
    %marked = add i32 %size, 4096
    %got = call i32 @__pisycl_shuffle(i32 %marked, i32 1)
    %odd = trunc i32 %got to i1
    %votes = call i64 @__pisycl_ballot(i1 %odd)
    store volatile i32 %marked, ptr %array
    store i64 %votes, ptr %at)";
  EXPECT_THAT(listing(body), AllOf(ContainsRegex("wavefront_size: +64"), HasSubstr("0x1040")));
  EXPECT_THAT(listing(body, for_range("gfx1030")),
              AllOf(ContainsRegex("wavefront_size: +32"), HasSubstr("0x1020")));
}

TEST(Amdgpu, OnlyAKernelForLargeLaunchesHasTheWideForm) {
  pi_jit_request large = for_range();
  large.is_small = 0;
  EXPECT_THAT(listing(store_id, large), AllOf(HasSubstr("<k>:"), HasSubstr("<k$wide>:")));
  EXPECT_THAT(attempt(store_id).bytes, Not(HasSubstr("$wide")));
}

TEST(Amdgpu, LaunchBoundsFollowTheRequest) {
  EXPECT_THAT(listing(store_id), ContainsRegex("max_flat_workgroup_size: +256"));
  EXPECT_THAT(listing(store_id, for_groups(0, 0, 0)),
              ContainsRegex("max_flat_workgroup_size: +1024"));
  EXPECT_THAT(listing(store_id, for_groups(16, 8)), ContainsRegex("max_flat_workgroup_size: +128"));
}

TEST(Amdgpu, TheClosureIsCopiedOnlyIfTheKernelWritesIt) {
  const std::string read = R"(
    %member = getelementptr {ptr, [64 x i32]}, ptr %closure, i64 0, i32 1, i64 %i
    %value = load i32, ptr %member
    store i32 %value, ptr %at)";
  EXPECT_THAT(listing(read),
              AllOf(has_no_stack, HasSubstr("global_store"), Not(HasSubstr("flat_store"))));
  EXPECT_THAT(listing(R"(
    %j = load i64, ptr %at
    %changed = getelementptr {ptr, [64 x i32]}, ptr %closure, i64 0, i32 1, i64 %j
    store i32 1, ptr %changed)" +
                      read),
              Not(has_no_stack));
}

TEST(Amdgpu, TheLaunchsLocalMemoryFollowsTheScratchAligned) {
  EXPECT_THAT(listing(R"(
    %local = call ptr @__pisycl_local_memory()
    %scratch = call ptr @__pisycl_group_scratch(i64 40)
    store volatile i64 %i, ptr %scratch
    store volatile i64 %i, ptr %local)",
                      for_groups(128)),
              ContainsRegex("group_segment_fixed_size: +128"));
}

TEST(Amdgpu, ABarrierWaitsForTheWavesWrites) {
  EXPECT_THAT(
      listing(R"(
    %local = call ptr @__pisycl_local_memory()
    %own = getelementptr i64, ptr %local, i64 %i
    store i64 %i, ptr %own
    call void @__pisycl_work_group_barrier()
    %first = load i64, ptr %local
    store i64 %first, ptr %at)",
              for_groups(128)),
      ContainsRegex("ds_write_b64.*s_waitcnt[^\n]*lgkmcnt.0.[^\n]*\n\ts_barrier.*ds_read_b64"));
}

TEST(Amdgpu, APointerOfUnknownOriginIsTestedAgainstTheApertures) {
  EXPECT_THAT(listing(R"(
    %pointer = load ptr, ptr %at
    %space = call i32 @__pisycl_space_of(ptr %pointer)
    store i32 %space, ptr %at)"),
              AllOf(HasSubstr("src_shared_base"), HasSubstr("src_private_base")));
}

TEST(Amdgpu, AtomicsThatHostMemoryLacksUseCompareAndSwap) {
  const auto update = [](const std::string& operation, const std::string& operand) {
    return listing("%old = atomicrmw " + operation + " ptr %at, " + operand +
                   " syncscope(\"device\") monotonic");
  };
  EXPECT_THAT(update("add", "i32 1"), HasSubstr("global_atomic_add "));
  EXPECT_THAT(update("fadd", "float 1.0"), HasSubstr("global_atomic_cmpswap"));
  EXPECT_THAT(update("fadd", "double 1.0"), HasSubstr("global_atomic_cmpswap_x2"));
  EXPECT_THAT(update("umax", "i32 7"), HasSubstr("global_atomic_cmpswap"));
}

TEST(Amdgpu, AFailedLaneLeavesTheRestOfItsWaveRunning) {
  const std::string text = listing(R"(
      %bad = icmp eq i64 %i, 3
      br i1 %bad, label %fail, label %pass
    fail:
      call void @__assert_fail(ptr @text, ptr @text, i32 1, ptr @text)
      unreachable
    pass:
      call void @__pisycl_work_group_barrier()
      store i64 %i, ptr %at)",
                                   for_groups(128));
  // The wave runs both sides in turn, each under its mask, and reports the failure by a call.
  EXPECT_THAT(text, AllOf(HasSubstr("s_barrier"), HasSubstr("s_swappc"), Not(HasSubstr("s_trap")),
                          HasSubstr("s_andn2_saveexec")));
}

TEST(Amdgpu, OnlyAKernelThatPrintsAsksForALog) {
  const outcome printing = attempt("call i32 (ptr, ...) @printf(ptr @text, i64 %i)");
  EXPECT_EQ(printing.result, PI_SUCCESS) << printing.bytes;
  EXPECT_THAT(printing.bytes, HasSubstr(PI_GPU_PRINTS));
  EXPECT_THAT(attempt(store_id).bytes, Not(HasSubstr(PI_GPU_PRINTS)));
}

TEST(Amdgpu, RsqrtIsOneInstruction) {
  EXPECT_THAT(listing(R"(
    %x = load float, ptr %at
    %y = call float @__pisycl_rsqrt(float %x)
    store float %y, ptr %at)"),
              AllOf(HasSubstr("v_rsq_f32"), Not(HasSubstr("v_div_fixup"))));
}

TEST(Amdgpu, MathThatOcmlNamesOrTypesOtherwiseIsFound) {
  const std::string declarations = R"(
    declare void @sincosf(float, ptr, ptr)
    declare double @erf(double)
    declare float @modff(float, ptr)
    declare float @lgammaf_r(float, ptr)
    declare i64 @lround(double)
    declare float @absent(float)
  )";
  EXPECT_THAT(listing(R"(
    %x = load float, ptr %at
    %d = load double, ptr %array
    call void @sincosf(float %x, ptr %at, ptr %array)
    %pair = call {double, double} @llvm.sincos.f64(double %d)
    %cosine = extractvalue {double, double} %pair, 1
    %error = call double @erf(double %cosine)
    %power = call double @llvm.powi.f64.i32(double %error, i32 100)
    %whole = call i64 @lround(double %power)
    store volatile i64 %whole, ptr %at
    %part = call float @modff(float %x, ptr %at)
    %gamma = call float @lgammaf_r(float %part, ptr %array)
    store volatile float %gamma, ptr %at)",
                      for_range(), declarations),
              has_no_stack);
  EXPECT_TRUE(fails(attempt("%y = call float @absent(float 1.0)\nstore float %y, ptr %at",
                            for_range(), declarations),
                    "'absent', which neither"));
}

} // namespace
