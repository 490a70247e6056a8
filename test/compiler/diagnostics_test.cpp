#include "workspace.hpp"

namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class Diagnostics : public workspace {
protected:
  /// `declarations` is on line 2, unless it has several lines, and `body` on the line after next.
  static support::process_result compile_kernel(const std::string& declarations,
                                                const std::string& body, words flags = {}) {
    write("app.cpp", prelude + declarations + "\nvoid run(int* p) { sycl::launch([=] {\n" + body +
                         "\n}); }\n");
    flags.insert(flags.end(), {"-c", "app.cpp"});
    return compile(flags);
  }

  static void expect_error(const std::string& declarations, const std::string& body, int line,
                           const std::string& message) {
    const auto result = compile_kernel(declarations, body);
    EXPECT_EQ(result.status, 1) << body;
    EXPECT_THAT(result.err, ContainsRegex("app.cpp:" + std::to_string(line) +
                                          ":[0-9]+: error: [^\n]*" + message));
    EXPECT_FALSE(std::filesystem::exists("app.o"));
  }
};

TEST_F(Diagnostics, AKernelCannotThrow) {
  expect_error("", "if (*p) throw 1;", 4, "throw an exception");
  expect_error("", "throw;", 4, "throw an exception");
}

TEST_F(Diagnostics, AKernelCannotRecurse) {
  expect_error("int f(int n) { return n ? f(n - 1) : 0; }", "*p = f(*p);", 2, "'f' recursively");
  expect_error(
      "int f(int); int g(int n) { return f(n); } int f(int n) { return n ? g(n - 1) : 0; }",
      "*p = f(*p);", 2, "'f' recursively");
}

TEST_F(Diagnostics, AKernelCannotAllocate) {
  expect_error("", "*p = *new int(1);", 4, "allocate");
  expect_error("", "delete p;", 4, "free memory");
  expect_error("#include <stdlib.h>", "*p = !malloc(4);", 4, "allocate");
  expect_error("", "int a[*p]; a[0] = 1;", 4, "variable length");
}

TEST_F(Diagnostics, AKernelCannotCallIndirectly) {
  expect_error("struct B { virtual int f(); };", "*p = ((B*)p)->f();", 4, "virtual function");
  expect_error("", "*p = ((int (*)())p)();", 4, "function pointer");
}

TEST_F(Diagnostics, AKernelCannotUseAMutableGlobal) {
  expect_error("int counter;", "*p = counter;", 4, "'counter'");
  expect_error("", "static int calls; ++calls;", 4, "'calls'");
  expect_error("int get(); const int late = get();", "*p = late;", 4, "'late'");
  expect_error("int a; constexpr int* table[] = {&a, &a};", "*p = *table[*p];", 4, "'a'");
  expect_error("extern const int elsewhere;", "*p = elsewhere;", 4, "not defined in this file");
}

TEST_F(Diagnostics, AKernelCannotUseLongDouble) {
  expect_error("", "long double x = *p; *p = x / 3;", 4, "long double");
}

TEST_F(Diagnostics, AKernelCannotUseRunTimeTypeInformation) {
  expect_error("#include <typeinfo>", "*p = *typeid(int).name();", 4, "type information");
  expect_error("struct B { virtual ~B(); }; struct D : B {};", "*p = !dynamic_cast<D*>((B*)p);", 4,
               "type information");
}

TEST_F(Diagnostics, AnUndefinedFunctionMustBeExternal) {
  expect_error("int f();", "*p = f();", 4, "'f', which is neither defined");
  EXPECT_TRUE(succeeds_quietly(compile_kernel("extern SYCL_EXTERNAL int f();", "*p = f();")));
}

TEST_F(Diagnostics, ImplicitCallsAreChecked) {
  expect_error("struct Owner { int* p; ~Owner() { delete p; } };", "Owner owner{p};", 2, "free");
}

TEST_F(Diagnostics, AnExternalFunctionIsCheckedWithoutAKernel) {
  write("app.cpp", "SYCL_EXTERNAL void f() { throw 1; }");
  EXPECT_TRUE(fails_with("app.cpp:1:26: error", compile({"-fsyntax-only", "app.cpp"})));
}

TEST_F(Diagnostics, AFaultInALibraryIsBlamedOnItsCallerAndShowsTheChain) {
  const auto result =
      compile_kernel("#include <vector>\nint count(int n) { return std::vector<int>(n).size(); }",
                     "*p = count(*p);");
  EXPECT_THAT(result.err, ContainsRegex("app.cpp:3:[0-9]+: error: [^\n]*allocate"));
  EXPECT_THAT(result.err, HasSubstr("note: by way of 'std::vector<int>::vector'"));
  EXPECT_THAT(result.err, HasSubstr("app.cpp:5:6: note: 'count' is called here"));
}

TEST_F(Diagnostics, AKernelCannotCaptureHostAddressesByAccident) {
  write("app.cpp", prelude + std::string(R"(
    void f(int n) { sycl::launch([&] { (void)(n + 1); }); }
    struct S { int* p; void f() { sycl::launch([=] { *p = 1; }); } };)"));
  const auto result = compile({"-c", "app.cpp"});
  EXPECT_TRUE(fails_with("cannot capture 'n' by reference", result));
  EXPECT_TRUE(fails_with("cannot capture 'this' implicitly", result));
}

TEST_F(Diagnostics, AKernelHoldsOnlyWhatIsDeviceCopyable) {
  write("app.cpp", prelude + std::string(R"(#include <sycl/device_copyable.hpp>
    #include <vector>
    struct Blessed { Blessed(const Blessed&) {} };
    template <> struct sycl::is_device_copyable<Blessed> : std::true_type {};
    void good(std::tuple<int, Blessed> t) { sycl::launch([t] { (void)t; }); }
    void bad(std::vector<int> v) { sycl::launch([v] { (void)v; }); }
    struct Functor { std::pair<int, std::vector<int>> member; void operator()() const {} };
    void worse() { sycl::launch(Functor()); })"));
  const auto result = compile({"-c", "app.cpp"});
  EXPECT_THAT(result.err, ContainsRegex("app.cpp:7:[0-9]+: error: [^\n]*not device copyable"));
  EXPECT_THAT(result.err, ContainsRegex("app.cpp:8:[0-9]+: error: [^\n]*not device copyable"));
  EXPECT_THAT(result.err, Not(HasSubstr("Blessed")));
}

TEST_F(Diagnostics, HostAndDeviceMustAgreeOnTheCaptures) {
  write("app.cpp", prelude + std::string(R"(void f(int* a, int* b) { sycl::launch([=] {
#ifdef __SYCL_DEVICE_ONLY__
    *b = 1;
#endif
    *a = *b; }); })"));
  EXPECT_TRUE(
      fails_with("app.cpp:2:39: error: this SYCL kernel differs", compile({"-c", "app.cpp"})));
}

TEST_F(Diagnostics, ASizeAttributeMustBePositive) {
  write("app.cpp",
        prelude + std::string(
                      "void f() { sycl::launch([]() [[sycl::reqd_work_group_size(4, 0)]] {}); }"));
  EXPECT_TRUE(fails_with("positive integer constants", compile({"-c", "app.cpp"})));
}

TEST_F(Diagnostics, AnOrdinaryErrorOrWarningAppearsOnce) {
  const auto result = compile_kernel("", "int unused; nonsense();", {"-Wall"});
  EXPECT_THAT(result.err, Not(ContainsRegex("undeclared.*undeclared|device compilation")));
  EXPECT_TRUE(fails_with("undeclared identifier", result));
  EXPECT_THAT(compile_kernel("", "int unused = *p;", {"-Wall"}).err,
              AllOf(HasSubstr("unused variable"), Not(ContainsRegex("warning: .*warning: "))));
}

TEST_F(Diagnostics, TheStandardLibraryIsLegalInAKernel) {
  EXPECT_TRUE(
      succeeds_quietly(compile_kernel(R"(
#include <algorithm>
#include <array>
#include <cassert>
#include <complex>
#include <optional>
#include <string_view>
#include <tuple>
#include <variant>
constexpr std::array<int, 3> table = {1, 2, 3};
struct Shape { virtual int sides() const { return 0; } int size = 1; };)",
                                      R"(
    assert(*p >= 0);
    std::array<int, 3> a = table;
    const std::complex<double> z(p[0], p[1]);
    p[0] = a.at(*p) + a[*p] + (a == table) + *std::max_element(a.begin(), a.end());
    p[1] = std::abs(std::exp(z * z / z)) + std::erf(1.0f * *p) + std::optional(*p).value();
    p[2] = (std::string_view((char*)p) == "abc") + std::get<0>(std::tuple(*p)) + Shape().size;
    p[4] = std::get<int>(std::variant<int, float>(*p));
    try { p[3] = double(1.5L * 2); } catch (...) {})",
                                      {"-O2", "-D_GLIBCXX_ASSERTIONS", "-D_FORTIFY_SOURCE=2"})));
}

TEST_F(Diagnostics, HostCodeBesideAKernelMayDoAnything) {
  EXPECT_TRUE(succeeds_quietly(compile_kernel(R"(
#include <emmintrin.h>
#include <stdarg.h>
thread_local long double total;
struct Mixed { long double wide; int narrow; };
static_assert(__builtin_offsetof(Mixed, narrow) == 16);
struct Task { virtual void run(); };
void Task::run() { _mm_pause(); }
const int initialized = (_mm_pause(), 1);
template <class T> struct Holder { static inline const int value = (_mm_pause(), 1); };
template struct Holder<int>;
[[gnu::used, gnu::constructor]] void kept() { _mm_pause(); }
[[gnu::target_clones("avx2", "default")]] void cloned() { __builtin_cpu_init(); }
int host(int n, ...) {
  unsigned low, high;
  asm volatile("rdtsc" : "=a"(low), "=d"(high));
  _mm_pause();
  va_list list;
  va_start(list, n);
  total += *new __float128(va_arg(list, int)) + _mm_cvtss_f32(_mm_set1_ps(low));
  va_end(list);
  if (n < 0) throw n;
  return host(n - 1);
})",
                                              "*p = ((Mixed*)p)->narrow;")));
}

} // namespace
