#include <report.hpp>

#include <gmock/gmock.h>

#include <sstream>

namespace bench {
namespace {

using testing::HasSubstr;

row kernel(const std::string& name, double our_rate, double peer_rate) {
  return {name, "kernel", "GB/s", {{{our_rate}, {peer_rate}}}};
}

std::string cpu_targets(const std::vector<row>& rows) {
  std::ostringstream text;
  print_cpu_targets(text, rows, false);
  return text.str();
}

TEST(Report, ShorterTimesAndHigherRatesAreSpeedups) {
  EXPECT_EQ(speedup({"wait", "submit", "µs", {{{2, 1, 90}, {8, 8, 8}}}}), 4);
  EXPECT_EQ(speedup(kernel("triad", 2, 8)), 0.25);
}

TEST(Report, OneSlowKernelMissesItsTargetThoughTheMeanHolds) {
  const auto text = cpu_targets({kernel("fast", 16, 1), kernel("slow", 1, 4)});
  EXPECT_THAT(text, HasSubstr("| Kernels, geometric mean: 1x | 2.00x | yes |"));
  EXPECT_THAT(text, HasSubstr("| Each kernel: 0.5x | 0.250x (slow) | no |"));
}

TEST(Report, AWrongResultInOneRoundVoidsTheCase) {
  row wrong = kernel("wrong", 9, 1);
  wrong.failed[ours] = true;
  std::ostringstream figures;
  print_figures(figures, {wrong}, "peer");
  EXPECT_THAT(figures.str(), HasSubstr("| `wrong` | GB/s | failed | 1.00 |  |  |"));
  EXPECT_THAT(cpu_targets({kernel("fast", 16, 1), wrong}),
              HasSubstr("| Kernels, geometric mean: 1x | wrong failed | no |"));
}

TEST(Report, ATargetIsNotJudgedOnSomeOfItsCases) {
  EXPECT_THAT(cpu_targets({kernel("fast", 16, 1), {"left_out", "kernel", "GB/s"}}),
              HasSubstr("| Kernels, geometric mean: 1x |  | not measured |"));
}

} // namespace
} // namespace bench
