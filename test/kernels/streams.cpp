// sycl::stream and printf.
#include "fixture.hpp"

#include <support/errors.hpp>

#include <iomanip>
#include <sstream>

namespace {

using testing::HasSubstr;

class Streams : public kernel_test {
protected:
  /// What has been printed once the event of the command group is done.
  template <class Launch>
  std::string printed(std::size_t capacity, const Launch& launch) {
    testing::internal::CaptureStdout();
    q.submit([&](sycl::handler& cgh) { launch(cgh, sycl::stream(capacity, 256, cgh)); }).wait();
    return testing::internal::GetCapturedStdout();
  }
  template <class Write>
  std::string printed_by_one(Write write, std::size_t capacity = 1024) {
    return printed(capacity, [&](sycl::handler& cgh, sycl::stream out) {
      cgh.single_task([=] { write(out); });
    });
  }
};

std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream in(text);
  for (std::string line; std::getline(in, line);) lines.push_back(line);
  return lines;
}

TEST_F(Streams, PrintsEveryKindOfValue) {
  EXPECT_EQ(printed_by_one([](const sycl::stream& out) {
              out << "a text of several records " << 'c' << true << ' ' << -5 << ' ' << UINT64_MAX
                  << ' ' << std::int8_t{-3} << ' ' << 0.1F << ' ' << 1e300 << ' ' << sycl::half(1.5)
                  << ' ' << static_cast<int*>(nullptr) << sycl::endl;
              const sycl::int3 v(1, 2, 3);
              out << v << ';' << v.swizzle<2, 0>() << ';' << sycl::range(4, 5) << ';'
                  << sycl::nd_range<1>(8, 2);
            }),
            "a text of several records ctrue -5 18446744073709551615 -3 0.1 1e+300 1.5 0x0\n"
            "1, 2, 3;3, 1;{4, 5};nd_range(global_range: {8}, local_range: {2}, offset: {0})");
}

TEST_F(Streams, FormatsAsTheStandardLibraryDoes) {
#define STATEMENT(from)                                                                            \
  from::showbase << from::hex << 255 << ' ' << short{-1} << ' ' << from::oct << 8 << ' '           \
                 << from::dec << from::showpos << 7 << ' ' << from::fixed << 2.5 << ' '            \
                 << from::setprecision(2) << from::scientific << -1234.5 << ' ' << from::hexfloat  \
                 << 0.75 << ' ' << from::defaultfloat << from::noshowpos << 1234.5                 \
                 << from::setw(14) << "ten chars."
  std::ostringstream expected;
  expected << STATEMENT(std);
  EXPECT_EQ(printed_by_one([](const sycl::stream& out) { out << STATEMENT(sycl); }),
            expected.str());
#undef STATEMENT
}

TEST_F(Streams, OnlyShowbaseAndShowposOutlastAStatement) {
  EXPECT_EQ(printed_by_one([](const sycl::stream& out) {
              out << sycl::showpos << sycl::showbase << sycl::hex << sycl::setw(5) << 16 << 17;
              out << 16;
              out << sycl::hex << 16;
            }),
            " 0x10 0x11+160x10");
}

TEST_F(Streams, WorkItemsDoNotMixBetweenFlushes) {
  const auto lines = lines_of(printed(1 << 16, [](sycl::handler& cgh, sycl::stream out) {
    cgh.parallel_for(sycl::nd_range<1>(300, 100), [=](sycl::nd_item<1> it) {
      const std::size_t i = it.get_global_id(0);
      out << "item " << i;
      sycl::group_barrier(it.get_group());
      for (std::size_t k = 0; k < i % 3; ++k) out << '!';
      out << sycl::endl << "unflushed " << i << '\n';
    });
  }));
  std::vector<std::string> expected;
  for (int i = 0; i < 300; ++i) {
    expected.push_back("item " + std::to_string(i) + std::string(i % 3, '!'));
    expected.push_back("unflushed " + std::to_string(i));
  }
  EXPECT_THAT(lines, testing::UnorderedElementsAreArray(expected));
}

TEST_F(Streams, TheScopesOfAHierarchicalKernelPrintInOrder) {
  EXPECT_EQ(printed(99,
                    [](sycl::handler& cgh, sycl::stream out) {
                      cgh.parallel_for_work_group(
                          sycl::range(1), sycl::range(40), [=](sycl::group<1> g) {
                            out << sycl::hex << 26 << sycl::endl;
                            g.parallel_for_work_item([&](sycl::h_item<1> it) {
                              if (it.get_local_id(0) == 39) out << it.get_local_id() << sycl::endl;
                            });
                            out << 26;
                          });
                    }),
            "1a\n{39}\n26");
}

TEST_F(Streams, TheGroupsScopeDoesNotSplitItsFirstWorkItemsText) {
  EXPECT_EQ(printed(99,
                    [](sycl::handler& cgh, sycl::stream out) {
                      cgh.parallel_for_work_group(
                          sycl::range(1), sycl::range(1), [=](sycl::group<1> g) {
                            g.parallel_for_work_item([&](sycl::h_item<1>) { out << "<a"; });
                            out << "group" << sycl::endl;
                            g.parallel_for_work_item([&](sycl::h_item<1>) { out << "b>"; });
                          });
                    }),
            "<ab>group\n");
}

TEST_F(Streams, TheWorkItemsOfAReductionDoNotShareTheirSettings) {
  int* const sum = shared<int>(1);
  EXPECT_EQ(printed(1 << 20,
                    [=](sycl::handler& cgh, sycl::stream out) {
                      cgh.parallel_for(1 << 20, sycl::reduction(sum, sycl::plus<>()),
                                       [=](sycl::id<1> i, auto&) {
                                         if (i == 0)
                                           out << sycl::showpos;
                                         else
                                           out << 1;
                                       });
                    })
                .find('+'),
            std::string::npos);
}

TEST_F(Streams, OutputComesBeforeTheKernelsBuffersAreReady) {
  sycl::buffer<int> buffer(1);
  testing::internal::CaptureStdout();
  for (int round = 0; round < 5; ++round) {
    q.submit([&](sycl::handler& cgh) {
      const sycl::accessor value(buffer, cgh);
      const sycl::stream out(1, 1, cgh);
      cgh.single_task([=] { out << (value[0] = round); });
    });
    std::printf("%d ", buffer.get_host_access()[0]);
  }
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "00 11 22 33 44 ");
}

TEST_F(Streams, AFullStreamKeepsWhatFitsAndSaysSo) {
  const auto write = [](const sycl::stream& out) {
    for (int i = 0; i < 5; ++i) out << sycl::dec << i << sycl::flush;
  };
  testing::internal::CaptureStderr();
  EXPECT_EQ(printed_by_one(write, 5), "01234");
  EXPECT_EQ(printed_by_one(write, 3), "012");
  EXPECT_THAT(lines_of(testing::internal::GetCapturedStderr()),
              testing::ElementsAre(HasSubstr("more than the 3 characters")));
  EXPECT_TRUE(support::throws(sycl::errc::memory_allocation, "a stream of", [&] {
    q.submit([](sycl::handler& cgh) { const sycl::stream huge(SIZE_MAX, 1, cgh); });
  }));
}

TEST_F(Streams, TheEventHasTheKernelsTimes) {
  if (!sycl::device().has(sycl::aspect::queue_profiling))
    GTEST_SKIP() << "the device cannot profile";
  sycl::queue timed(sycl::property::queue::enable_profiling{});
  const sycl::event done = timed.submit([](sycl::handler& cgh) {
    const sycl::stream out(16, 16, cgh);
    cgh.single_task([=] { out << sycl::flush; });
  });
  using namespace sycl::info::event_profiling;
  EXPECT_LE(done.get_profiling_info<command_submit>(), done.get_profiling_info<command_start>());
  EXPECT_LE(done.get_profiling_info<command_start>(), done.get_profiling_info<command_end>());
}

TEST_F(Streams, PrintfWorksAroundABarrier) {
  testing::internal::CaptureStdout();
  q.parallel_for(sycl::nd_range<1>(70, 70), [](sycl::nd_item<1> it) {
     if (it.get_local_id(0) == 69) std::printf("%zu ", it.get_local_id(0));
     sycl::group_barrier(it.get_group());
     if (it.get_local_id(0) == 1) std::printf("%%z%3td", std::ptrdiff_t{-1});
   }).wait();
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "69 %z -1");
}

} // namespace
