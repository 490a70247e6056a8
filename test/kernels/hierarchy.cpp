// Hierarchical kernels: what is shared, what runs once, and in which order.
#include "fixture.hpp"

#include <support/errors.hpp>

#include <numeric>

namespace {

using testing::Each;

class Hierarchy : public kernel_test {
protected:
  template <class... Arguments>
  void run(const Arguments&... arguments) {
    q.submit([&](sycl::handler& cgh) { cgh.parallel_for_work_group(arguments...); }).wait();
  }

  static constexpr sycl::range<1> groups{5}, size{70};
};

TEST_F(Hierarchy, SharesGroupVariablesAndKeepsPrivateOnes) {
  const sycl::range groups(2, 3), size(3, 5);
  int* const out = shared<int>((groups * size).size());
  int* const logical_runs = shared<int>(groups.size());
  q.submit([&](sycl::handler& cgh) {
     cgh.parallel_for_work_group(groups, size, [=](sycl::group<2> g) {
       int positions[15];
       sycl::private_memory<int, 2> own(g);
       g.parallel_for_work_item([&](sycl::h_item<2> it) {
         own(it) = static_cast<int>(it.get_local().get_linear_id());
         positions[own(it)] = own(it);
       });
       g.parallel_for_work_item([&](sycl::h_item<2> it) {
         out[it.get_global().get_linear_id()] = own(it) + positions[14 - own(it)];
       });
       int runs[28] = {};
       g.parallel_for_work_item(sycl::range(4, 7), [&](sycl::h_item<2> it) {
         runs[it.get_local().get_linear_id()] +=
             it.get_physical_local_id() == it.get_logical_local_id() % size ? 1 : 0;
       });
       logical_runs[g.get_group_linear_id()] += std::accumulate(runs, runs + 28, 0);
     });
   }).wait();
  EXPECT_THAT(elements(out, (groups * size).size()), Each(14));
  EXPECT_THAT(elements(logical_runs, groups.size()), Each(28));
}

TEST_F(Hierarchy, TheGroupsEffectsHappenOnceAndAllSeeTheirResults) {
  int* const tickets = shared<int>(1);
  int* const out = shared<int>(groups[0] * size[0]);
  run(groups, size, [=](sycl::group<1> g) {
    const sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device> next(
        *tickets);
    const int ticket = next.fetch_add(1);
    g.parallel_for_work_item(
        [&](sycl::h_item<1> it) { ++out[ticket * size[0] + it.get_local_id(0)]; });
  });
  EXPECT_EQ(*tickets, groups[0]);
  EXPECT_THAT(elements(out, groups[0] * size[0]), Each(1));
}

TEST_F(Hierarchy, OneWorkItemCanSteerTheGroup) {
  int* const rounds = shared<int>(groups[0]);
  run(groups, size, [=](sycl::group<1> g) {
    bool goes_on = true;
    for (int round = 1; goes_on; ++round) {
      g.parallel_for_work_item([&](sycl::h_item<1> it) {
        if (it.get_local_id(0) == 67) goes_on = round <= static_cast<int>(g[0]);
      });
      ++rounds[g[0]];
    }
  });
  EXPECT_EQ(elements(rounds, groups[0]), std::vector({1, 2, 3, 4, 5}));
}

TEST_F(Hierarchy, ScopesTakeTurnsOnLocalMemory) {
  const int* const in = random<int>(groups[0] * 128, -9, 9);
  int* const out = shared<int>(groups[0] * 128);
  q.submit([&](sycl::handler& cgh) {
     const sycl::local_accessor<int> first(128, cgh);
     cgh.parallel_for_work_group(groups, sycl::range(128), [=](sycl::group<1> g) {
       g.async_work_group_copy(first.get_pointer(), sycl::global_ptr<const int>(in + g[0] * 128),
                               128)
           .wait();
       int second[128];
       int *from = &first[0], *to = second;
       for (std::size_t step = 1; step < g.get_local_range(0); step *= 2) {
         g.parallel_for_work_item([&](sycl::h_item<1> it) {
           const std::size_t i = it.get_local_id(0);
           to[i] = from[i] + (i >= step ? from[i - step] : 0);
         });
         std::swap(from, to);
       }
       int total = 0;
       for (int i = 0; i < 128; ++i) total += from[i];
       g.parallel_for_work_item([&](sycl::h_item<1> it) {
         out[it.get_global_id(0)] = from[it.get_local_id(0)] + total;
       });
     });
   }).wait();
  for (std::size_t g = 0; g < groups[0]; ++g) {
    std::vector<int> sums(128);
    std::partial_sum(in + g * 128, in + (g + 1) * 128, sums.begin());
    const int total = std::accumulate(sums.begin(), sums.end(), 0);
    for (int& sum : sums) sum += total;
    EXPECT_EQ(elements(out + g * 128, 128), sums);
  }
}

TEST_F(Hierarchy, EachWorkItemHasItsOwnArraysAndObjects) {
  struct counter {
    int count = 100;
    int* out = nullptr;
    ~counter() { *out = count; }
  };
  const int* const turns = shared(1, 3);
  int* const out = shared<int>(groups[0] * size[0]);
  run(groups, size, [=](sycl::group<1> g) {
    sycl::private_memory<counter> own(g);
    int weights[8];
    for (int i = 0; i < 8; ++i) weights[i] = i * *turns;
    for (int turn = 0; turn < *turns; ++turn) {
      g.parallel_for_work_item([&](sycl::h_item<1> it) {
        int marks[8] = {};
        marks[it.get_local_id(0) % 8] = 1;
        for (int i = 0; i < 5 + *turns; ++i) own(it).count += marks[i] * weights[i];
        own(it).out = out + it.get_global_id(0);
      });
    }
  });
  for (std::size_t i = 0; i < groups[0] * size[0]; ++i)
    ASSERT_EQ(out[i], 100 + i % size[0] % 8 * 9) << i;
}

TEST_F(Hierarchy, AnUnsizedGroupHasOneWorkItemOrTheRequiredSize) {
  int* const out = shared<int>(2 * 5 * 37);
  run(sycl::range(2, 1), [=](sycl::group<2> g) {
    g.parallel_for_work_item(sycl::range(5, 37), [&](sycl::h_item<2> it) {
      out[g[0] * 5 * 37 + it.get_logical_local().get_linear_id()] += g.get_local_linear_range();
    });
  });
  EXPECT_THAT(elements(out, 2 * 5 * 37), Each(1));
  run(sycl::range(1, 1), [=](sycl::group<2> g) [[sycl::reqd_work_group_size(3, 5)]] {
    *out = static_cast<int>(g.get_local_range(0) * 10 + g.get_local_range(1));
  });
  EXPECT_EQ(*out, 35);
}

TEST_F(Hierarchy, TheGroupPrintsOnce) {
  testing::internal::CaptureStdout();
  run(sycl::range(1), size, [](sycl::group<1>) { std::printf("group\n"); });
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "group\n");
}

TEST_F(Hierarchy, RefusesBadSizesAndNesting) {
  const auto nothing = [](sycl::group<1>) {};
  using sycl::errc;
  EXPECT_TRUE(
      support::throws(errc::nd_range, "allows", [&] { run(groups, sycl::range(9999), nothing); }));
  EXPECT_TRUE(
      support::throws(errc::nd_range, "empty", [&] { run(groups, sycl::range(0), nothing); }));
  EXPECT_TRUE(support::throws(errc::nd_range, "overflows",
                              [&] { run(sycl::range(SIZE_MAX), size, nothing); }));
  EXPECT_TRUE(support::throws(errc::build, "within another", [&] {
    run(groups, size, [](sycl::group<1> g) {
      g.parallel_for_work_item(
          [&](sycl::h_item<1>) { g.parallel_for_work_item([](sycl::h_item<1>) {}); });
    });
  }));
}

} // namespace
