#include <chart.hpp>
#include <report.hpp>

#include <gmock/gmock.h>

#include <sstream>

namespace bench {
namespace {

using namespace testing;

std::string drawn(const bar& only) {
  std::ostringstream image;
  draw_chart(image, {{"", {only}}});
  return image.str();
}

TEST(Chart, ReadsTheSpeedupsThatTheRunnerPrints) {
  std::stringstream page;
  page << "## On the CPU\n\n";
  print_figures(page, {{"triad", "kernel", "GB/s", {{{1}, {4}}}}, {"left_out", "kernel", "GB/s"}},
                "peer");
  page << "\n| Other | a | b | c | d |\n|---|---|---|---|---|\n| row | 1 | 2 | 3 | 4 |\n";
  EXPECT_THAT(read_panels(page),
              ElementsAre(FieldsAre("On the CPU", ElementsAre(FieldsAre("triad", 0.25)))));
}

TEST(Chart, OnlyALossHasTheColourOfLosses) {
  EXPECT_THAT(drawn({"slow", 0.99}), HasSubstr("#dd6b20"));
  EXPECT_THAT(drawn({"even", 1}), Not(HasSubstr("#dd6b20")));
}

TEST(Chart, NamesCannotBreakTheMarkup) {
  EXPECT_THAT(drawn({"sum<int> & more", 2}), HasSubstr(">sum&#60;int> &#38; more<"));
}

} // namespace
} // namespace bench
