// The PTX target. NVIDIA's assembler checks each module, and the tests check what is in it.
#include "../jit/compile.hpp"

#include <support/process.hpp>

#include <gmock/gmock.h>
#include <llvm/Support/FormatVariadic.h>

#include <fstream>

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

namespace {

constexpr const char* prelude = R"(
  declare i64 @__pisycl_global_id(i32)
  declare i64 @__pisycl_local_id(i32)
  declare ptr @__pisycl_local_memory()
  declare ptr @__pisycl_group_scratch(i64)
  declare void @__pisycl_work_group_barrier()
  declare i32 @__pisycl_shuffle(i32, i32)
  declare i32 @__pisycl_sub_group_lane()
  declare i64 @__pisycl_ballot(i1)
  declare void @__assert_fail(ptr, ptr, i32, ptr)
  @text = private constant [2 x i8] c"x\00"
  define void @k(ptr byval({ptr, [8 x i32]}) align 8 %closure) {
    %array = load ptr, ptr %closure
    %i = call i64 @__pisycl_global_id(i32 0)
    %at = getelementptr i64, ptr %array, i64 %i
)";

const pi_jit_request for_range{
    .kernel = "k", .format = PI_BINARY_PTX, .architecture = "sm_90", .options = ""};

pi_jit_request for_groups(std::uint32_t x, std::uint32_t y = 1, std::uint32_t z = 1) {
  return {nullptr, 0, "k", PI_BINARY_PTX, "sm_90", 1, {x, y, z}, ""};
}

outcome attempt(const std::string& body, const pi_jit_request& request = for_range,
                const std::string& declarations = "") {
  return compile_as(request, {bitcode(declarations + prelude + body + "\nret void }")});
}

struct forms {
  std::string narrow, wide;
};

forms ptx(const std::string& body, const pi_jit_request& request = for_range,
          const std::string& declarations = "") {
  const auto [result, bytes] = attempt(body, request, declarations);
  if (result != PI_SUCCESS) throw std::runtime_error(bytes);
  const std::size_t gap = bytes.find('\0');
  forms made{bytes.substr(0, gap), bytes.substr(gap + 1)};
  const support::temporary_folder folder;
  const std::string file = folder.path() / "k.ptx";
  for (const std::string& form : {made.narrow, made.wide}) {
    std::ofstream(file) << form;
    const auto assembled = support::run({PISYCL_PTXAS, "-arch=sm_90", file, "-o", file + ".o"});
    EXPECT_EQ(assembled.status, 0) << assembled.err << form;
  }
  return made;
}

constexpr const char* store_id = "store i64 %i, ptr %at";

TEST(Ptx, OnlyTheWideFormComputesIdsIn64Bits) {
  const auto [narrow, wide] = ptx(store_id);
  EXPECT_THAT(narrow, AllOf(HasSubstr("mad.lo.s32"), Not(ContainsRegex("setp.....64"))));
  EXPECT_THAT(wide, ContainsRegex("setp...\\.u64"));
}

TEST(Ptx, ClosurePointersAreGlobal) { EXPECT_THAT(ptx(store_id).narrow, HasSubstr("st.global")); }

TEST(Ptx, LaunchBoundsFollowTheRequest) {
  EXPECT_THAT(ptx(store_id).narrow, HasSubstr(".maxntid 256"));
  EXPECT_THAT(ptx(store_id, for_groups(0, 0, 0)).narrow, HasSubstr(".maxntid 1024"));
  EXPECT_THAT(
      ptx(store_id, for_groups(16, 8)).narrow,
      AllOf(HasSubstr(".reqntid 16, 8, 1"), Not(HasSubstr("%ntid")), Not(HasSubstr("setp"))));
}

TEST(Ptx, TheClosureIsCopiedOnlyIfTheKernelWritesIt) {
  const std::string read = R"(
    %member = getelementptr {ptr, [8 x i32]}, ptr %closure, i64 0, i32 1, i64 %i
    %value = load i32, ptr %member
    store i32 %value, ptr %at)";
  EXPECT_THAT(ptx(read).narrow, Not(HasSubstr(".local")));
  EXPECT_THAT(ptx(R"(
    %j = load i64, ptr %at
    %changed = getelementptr {ptr, [8 x i32]}, ptr %closure, i64 0, i32 1, i64 %j
    store i32 1, ptr %changed)" +
                  read)
                  .narrow,
              HasSubstr("st.local"));
}

TEST(Ptx, APrivateTableThatTurnsOutConstantIsReadFromGlobalMemory) {
  EXPECT_THAT(ptx(R"(
      %table = alloca [3 x i32]
      call void @llvm.memcpy(ptr %table, ptr @values, i64 12, i1 false)
      %entry = getelementptr i32, ptr %table, i64 %i
      %never = icmp slt i64 %i, 0
      br i1 %never, label %write, label %read
    write:
      store i32 0, ptr %table
      br label %read
    read:
      %value = load i32, ptr %entry
      store i32 %value, ptr %at)",
                  for_range, "@values = private constant [3 x i32] [i32 5, i32 2, i32 9]")
                  .narrow,
              Not(HasSubstr("ld.local")));
}

TEST(Ptx, GroupsUseSharedMemoryAndWarpInstructions) {
  EXPECT_THAT(ptx(R"(
    %local = call ptr @__pisycl_local_memory()
    %small = call ptr @__pisycl_group_scratch(i64 8)
    %large = call ptr @__pisycl_group_scratch(i64 96)
    store volatile i64 %i, ptr %small
    call void @__pisycl_work_group_barrier()
    %x = load i32, ptr %local
    %y = call i32 @__pisycl_shuffle(i32 %x, i32 3)
    %odd = trunc i32 %y to i1
    %votes = call i64 @__pisycl_ballot(i1 %odd)
    store volatile i64 %votes, ptr %large)",
                  for_groups(64))
                  .narrow,
              AllOf(HasSubstr(".extern .shared .align 128"), HasSubstr("scratch[96]"),
                    HasSubstr("ld.shared"), HasSubstr("bar.sync"), HasSubstr("shfl.sync.idx"),
                    HasSubstr("vote.sync.ballot")));
}

TEST(Ptx, ATileAsWideAsItsGroupIsReadInVectors) {
  const std::string sum_of_pair = R"(
    %member = getelementptr i8, ptr %closure, i64 8
    %length = load i32, ptr %member
    %wide = zext i32 %length to i64
    %y = call i64 @__pisycl_local_id(i32 1)
    %row = mul i64 %y, %wide
    %local = call ptr @__pisycl_local_memory()
    %first = getelementptr inbounds float, ptr %local, i64 %row
    %second = getelementptr inbounds float, ptr %first, i64 1
    %a = load float, ptr %first
    %b = load float, ptr %second
    %sum = fadd float %a, %b
    store float %sum, ptr %at
    call void @__pisycl_work_group_barrier())";
  EXPECT_THAT(ptx(sum_of_pair, for_groups(16, 16)).narrow,
              AllOf(HasSubstr("ld.shared.v2"), HasSubstr("ld.shared.b32")));
}

std::string butterfly(std::initializer_list<int> distances) {
  std::string body = "%lane = call i32 @__pisycl_sub_group_lane() %x0 = load i32, ptr %at";
  int step = 0;
  for (const int distance : distances) {
    body += llvm::formatv(R"(
      %partner{0} = xor i32 %lane, {2}
      %other{0} = call i32 @__pisycl_shuffle(i32 %x{0}, i32 %partner{0})
      %x{1} = add i32 %x{0}, %other{0})",
                          step, step + 1, distance)
                .str();
    ++step;
  }
  return ptx(body + "\nstore i32 %x" + std::to_string(step) + ", ptr %at", for_groups(64)).narrow;
}

TEST(Ptx, OnlyAButterflyOverTheWholeWarpBecomesOneInstruction) {
  EXPECT_THAT(butterfly({16, 8, 4, 2, 1}),
              AllOf(HasSubstr("redux.sync.add"), Not(HasSubstr("shfl"))));
  EXPECT_THAT(butterfly({1, 2, 4, 8}), Not(HasSubstr("redux")));
  EXPECT_THAT(butterfly({1, 2, 4, 8, 8}), Not(HasSubstr("redux")));
}

TEST(Ptx, ALongMoveBetweenAddressSpacesIsKept) {
  for (const std::string size : {"256", "%i"})
    EXPECT_THAT(ptx(R"(%own = alloca [256 x i8]
                       %slot = getelementptr i8, ptr %own, i64 %i
                       store volatile ptr %own, ptr %slot
                       %to = load ptr, ptr %at
                       call void @llvm.memmove.p0.p0.i64(ptr %to, ptr %own, i64 )" +
                    size + ", i1 false)")
                    .narrow,
                ContainsRegex(R"(st(\.global)?\.b8)"))
        << size;
}

std::string update(const std::string& words) { return ptx("%old = atomicrmw " + words).narrow; }

TEST(Ptx, AtomicsKeepTheirOrder) {
  EXPECT_THAT(update("add ptr %at, i32 1 syncscope(\"device\") monotonic"),
              Not(HasSubstr("fence")));
  EXPECT_THAT(update("add ptr %at, i32 1 syncscope(\"workgroup\") acq_rel"),
              ContainsRegex("fence.acq_rel.cta;.*atom.*fence.acq_rel.cta"));
  EXPECT_THAT(update("or ptr %at, i64 1 syncscope(\"device\") seq_cst"),
              ContainsRegex("fence.sc.gpu;.*atom"));
}

TEST(Ptx, AtomicsKeepTheirScope) {
  EXPECT_THAT(update("sub ptr %at, i32 1 monotonic"), HasSubstr("atom.relaxed.sys.add.u32"));
  EXPECT_THAT(update("add ptr %at, i32 1 syncscope(\"device\") seq_cst"), HasSubstr(".sys.add"));
  EXPECT_THAT(update("add ptr %at, i32 1 syncscope(\"device\") acq_rel"), Not(HasSubstr(".sys")));
  EXPECT_THAT(update("fsub ptr %at, double 1.0 monotonic"), HasSubstr("atom.relaxed.sys.add.f64"));
  EXPECT_THAT(update("fadd ptr %at, float 1.0 monotonic"), HasSubstr("atom.relaxed.sys.add.f32"));
  EXPECT_THAT(update("xchg ptr %at, ptr %array monotonic"), HasSubstr("atom.relaxed.sys.exch.b64"));
  EXPECT_THAT(update("fmax ptr %at, float 1.0 monotonic"), ContainsRegex("atom.relaxed.sys.*cas"));
  EXPECT_THAT(
      ptx("store atomic i32 1, ptr %at syncscope(\"singlethread\") release, align 4").narrow,
      HasSubstr("st.release.cta"));
}

TEST(Ptx, MathIntrinsicsThatTheBackEndLacksComeFromLibdevice) {
  std::string body = R"(
    %h = load half, ptr %at
    %f = load float, ptr %at
    %d = load double, ptr %at
    %v = load <2 x float>, ptr %at
    %n = load i32, ptr %at
    %rest = frem float %f, 3.0
    store volatile float %rest, ptr %at)";
  int number = 0;
  for (const std::string call :
       {"half @llvm.exp(half %h)", "<2 x float> @llvm.log(<2 x float> %v)",
        "double @llvm.pow(double %d, double %d)", "float @llvm.powi(float %f, i32 %n)",
        "double @llvm.ldexp(double %d, i32 %n)", "i64 @llvm.lround(float %f)",
        "{float,i32} @llvm.frexp(float %f)", "{double,double} @llvm.modf(double %d)",
        "{float,float} @llvm.sincos(float %f)"}) {
    const std::string name = "%r" + std::to_string(number++);
    body += "\n" + name + " = call " + call + "\nstore volatile " + call.substr(0, call.find('@')) +
            name + ", ptr %at";
  }
  EXPECT_THAT(ptx(body).narrow,
              AllOf(Not(HasSubstr(".extern .func")), Not(HasSubstr("sin.approx"))));
}

TEST(Ptx, MathIsPreciseUnlessTheUserAsks) {
  const std::string body = R"(
    %x = load float, ptr %at
    %root = call float @sqrtf(float %x)
    %y = call float @sinf(float %root)
    store float %y, ptr %at)";
  const std::string declarations = "declare float @sqrtf(float) declare float @sinf(float)";
  EXPECT_THAT(ptx(body, for_range, declarations).narrow,
              AllOf(HasSubstr("sqrt.rn.f32"), Not(HasSubstr("sin.approx"))));
  pi_jit_request fast = for_range;
  fast.options = "-ffast-math";
  EXPECT_THAT(ptx(body, fast, declarations).narrow, HasSubstr("sin.approx"));
}

TEST(Ptx, AnUnknownMathFunctionIsNamed) {
  EXPECT_TRUE(fails(attempt("%y = call float @zetaf(float 2.0) store float %y, ptr %at", for_range,
                            "declare float @zetaf(float)"),
                    "'zetaf'"));
}

TEST(Ptx, AFailedAssertionEndsTheThreadAndNotTheContext) {
  EXPECT_THAT(ptx("call void @__assert_fail(ptr @text, ptr @text, i32 7, ptr @text)").narrow,
              AllOf(HasSubstr("exit;"), Not(HasSubstr("trap;")), Not(HasSubstr("__assertfail"))));
}

TEST(Ptx, LaterDevicesGetTheLatestKnownTargetAndEarlierOnesAnError) {
  pi_jit_request request = for_range;
  request.architecture = "sm_120";
  EXPECT_THAT(ptx(store_id, request).narrow, HasSubstr(".target sm_90"));
  request.architecture = "sm_61";
  EXPECT_TRUE(fails(attempt(store_id, request), "sm_70 or later"));
}

TEST(Ptx, ImagesOfEveryShapeUseTheTextureUnits) {
  constexpr auto declarations = R"(
    declare <4 x i32> @__pisycl_sample(i64, i32, i1, float, float, float)
    declare <4 x i32> @__pisycl_load_texel(i64, i32, i32, i32, i32, i32)
    declare void @__pisycl_store_texel(i64, i32, i32, i32, i32, i32, <4 x i32>))";
  for (const int dimensions : {1, 2, 3}) {
    const auto body = llvm::formatv(R"(
      %a = call <4 x i32> @__pisycl_sample(i64 %i, i32 {0}, i1 {2}, float 1.0, float 2.0, float 3.0)
      call void @__pisycl_store_texel(i64 %i, i32 {0}, i32 {1}, i32 1, i32 2, i32 3, <4 x i32> %a)
      %b = call <4 x i32> @__pisycl_load_texel(i64 %i, i32 {0}, i32 {1}, i32 3, i32 2, i32 1)
      store <4 x i32> %b, ptr %at)",
                                    dimensions, 1 << (dimensions - 1), dimensions != 2);
    const std::string shape = std::to_string(dimensions) + "d";
    EXPECT_THAT(ptx(body, for_range, declarations).narrow,
                AllOf(HasSubstr("tex." + shape), HasSubstr("suld.b." + shape),
                      HasSubstr("sust.b." + shape)));
  }
}

TEST(Ptx, AConstantStaysInAnIndexThatMayWrap) {
  for (const char* index :
       {"%low = trunc i64 %i to i8\n %sum = add i8 %low, 3",
        "%wide = add nsw i64 %i, 3\n store i64 %wide, ptr %at\n %sum = trunc i64 %wide to i8"}) {
    const std::string body = std::string(index) + R"(
      %index = sext i8 %sum to i64
      %element = getelementptr inbounds i64, ptr %array, i64 %index
      store i64 7, ptr %element)";
    EXPECT_THAT(ptx(body).narrow, Not(HasSubstr("+24]")));
  }
}

TEST(Ptx, PrintfsLengthsBecomeThoseThatTheDriverKnows) {
  const auto made = ptx("call i32 (ptr, ...) @printf(ptr @format, i64 %i)", for_range,
                        R"(declare i32 @printf(ptr, ...)
                           @format = private constant [9 x i8] c"z%%z%2zu\00")");
  // "z%%z%2llu"
  EXPECT_THAT(made.narrow, HasSubstr("{122, 37, 37, 122, 37, 50, 108, 108, 117}"));
}

TEST(Ptx, SmallLaunchesGetNoWideForm) {
  pi_jit_request small = for_range;
  small.is_small = 1;
  const auto [result, bytes] = attempt(store_id, small);
  EXPECT_EQ(result, PI_SUCCESS);
  EXPECT_EQ(bytes, ptx(store_id).narrow);
}

} // namespace
