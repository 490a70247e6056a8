#include <report.hpp>
#include <targets.hpp>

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

std::string printed(void (*print)(std::ostream&, const std::vector<row>&),
                    const std::vector<row>& rows) {
  std::ostringstream text;
  print(text, rows);
  return text.str();
}

row peak(const std::string& name, const std::vector<double>& rates) {
  return {name, "peak", "GB/s", {{{}, rates}}};
}

const row fill{"fill_u8", "bandwidth", "GB/s", {{{850}, {400}}}};

TEST(Report, ShorterTimesAndHigherRatesAreSpeedups) {
  EXPECT_EQ(speedup({"wait", "submit", "µs", {{{2, 1, 90}, {8, 8, 8}}}}), 4);
  EXPECT_EQ(speedup(kernel("triad", 2, 8)), 0.25);
}

TEST(Report, OneSlowKernelMissesItsTargetThoughTheMeanHolds) {
  const auto text = cpu_targets({kernel("fast", 36, 1), kernel("slow", 1, 4)});
  EXPECT_THAT(text, HasSubstr("| Kernels, geometric mean: 2x | 3.00x | yes |"));
  EXPECT_THAT(text, HasSubstr("| Each kernel: 1x | 0.250x (slow) | no |"));
}

TEST(Report, AWrongResultInOneRoundVoidsTheCase) {
  row wrong = kernel("wrong", 9, 1);
  wrong.failed[ours] = true;
  std::ostringstream figures;
  print_figures(figures, {wrong}, "peer");
  EXPECT_THAT(figures.str(), HasSubstr("| `wrong` | GB/s | failed | 1.00 |  |  |"));
  EXPECT_THAT(cpu_targets({kernel("fast", 16, 1), wrong}),
              HasSubstr("| Kernels, geometric mean: 2x | wrong failed | no |"));
}

TEST(Report, ATargetIsNotJudgedOnSomeOfItsCases) {
  EXPECT_THAT(cpu_targets({kernel("fast", 16, 1), {"left_out", "kernel", "GB/s"}}),
              HasSubstr("| Kernels, geometric mean: 2x |  | not measured |"));
}

TEST(Report, TheKernelMeanLeavesOutOtherKinds) {
  EXPECT_THAT(cpu_targets({kernel("triad", 3, 2), fill, {"fused", "fusion", "ms", {{{1}, {9}}}}}),
              HasSubstr("| Kernels, geometric mean: 2x | 1.50x | no |"));
}

TEST(Report, BandwidthIsJudgedByTheBestPeakAndNotByThePeer) {
  const std::vector rows{fill, peak("peak_read", {1000}), peak("peak_write", {900})};
  EXPECT_THAT(printed(print_gpu_targets, rows), HasSubstr("peak | 85.0% (fill_u8) | no |"));
  EXPECT_THAT(printed(print_shares_of_peak, rows), HasSubstr("| `fill_u8` | 85.0% | 40.0% |"));
}

TEST(Report, BandwidthIsNotJudgedWithoutEveryPeak) {
  const std::vector rows{fill, peak("peak_read", {}), peak("peak_write", {900})};
  EXPECT_THAT(printed(print_gpu_targets, rows), HasSubstr("peak |  | not measured |"));
  EXPECT_EQ(printed(print_shares_of_peak, rows), "");
}

TEST(Report, AChainMustBeatCudaButOnlyMatchItThroughHip) {
  const row chain{"solver", "chain", "µs", {{{4}, {4}}}};
  EXPECT_THAT(printed(print_gpu_targets, {chain}), HasSubstr("kernels: 2.5x | 1.00x | no |"));
  EXPECT_THAT(printed(print_hip_targets, {chain}), HasSubstr("chain: within 10% | 1.00x | yes |"));
}

TEST(Report, OnlyChainsThatBareOpenClRunsAreJudgedByIt) {
  const auto text = printed(print_opencl_targets, {{"chain_events", "chain"}, {"solver", "chain"}});
  EXPECT_THAT(text, HasSubstr("chain_events"));
  EXPECT_THAT(text, testing::Not(HasSubstr("solver")));
}

} // namespace
} // namespace bench
