// Group functions and algorithms against their sequential counterparts.
#include "fixture.hpp"

#include <algorithm>
#include <numeric>

namespace {

/// Whole sub-groups, a partial last one, as many of them as one has lanes, and rows that do not
/// line up with them.
const sycl::range<2> local_sizes[] = {{1, 1}, {1, 70}, {1, 256}, {9, 5}};

template <class Group, int D>
Group group_of(const sycl::nd_item<D>& it) {
  if constexpr (std::is_same_v<Group, sycl::sub_group>) {
    return it.get_sub_group();
  } else {
    return it.get_group();
  }
}

template <class Group>
class GroupAlgorithms : public kernel_test {
protected:
  static constexpr std::size_t work_groups = 3;
  static constexpr std::size_t most_items = work_groups * 1024;

  /// Runs `function(group, position)` with work-items numbered group by group, and then
  /// `check(first, size)` for each group.
  template <class Function, class Check>
  void run(sycl::range<2> local, Function function, Check check) {
    const std::size_t count = work_groups * local.size();
    auto* const sizes = shared<std::size_t>(count);
    q.parallel_for(sycl::nd_range<2>(local * sycl::range(work_groups, 1), local),
                   [=](sycl::nd_item<2> it) {
                     const auto g = group_of<Group>(it);
                     sizes[it.get_global_linear_id()] = g.get_local_linear_range();
                     function(g, it.get_global_linear_id());
                   })
        .wait();
    for (std::size_t first = 0; first < count && !HasFailure(); first += sizes[first]) {
      SCOPED_TRACE(testing::Message() << local[0] << "x" << local[1] << " from " << first);
      ASSERT_GT(sizes[first], 0U);
      check(first, sizes[first]);
    }
  }

  template <class T, class Op>
  void expect_reduce_and_scans(const T* in, T init, Op op, sycl::range<2> local) {
    struct results {
      T total, inclusive, exclusive;
    };
    auto* const out = shared<results>(most_items);
    run(
        local,
        [=](Group g, std::size_t i) {
          out[i] = {sycl::reduce_over_group(g, in[i], op),
                    sycl::inclusive_scan_over_group(g, in[i], op),
                    sycl::exclusive_scan_over_group(g, in[i], init, op)};
        },
        [&](std::size_t first, std::size_t size) {
          T inclusive = in[first];
          T exclusive = init;
          for (std::size_t i = first; i < first + size; ++i) {
            if (i > first) inclusive = op(inclusive, in[i]);
            ASSERT_EQ(out[i].inclusive, inclusive) << i;
            ASSERT_EQ(out[i].exclusive, exclusive) << i;
            exclusive = op(exclusive, in[i]);
          }
          for (std::size_t i = first; i < first + size; ++i) ASSERT_EQ(out[i].total, inclusive);
        });
  }

  const affine* random_maps(std::size_t count) {
    auto* const maps = shared<affine>(count);
    for (std::size_t i = 0; i < count; ++i) {
      maps[i] = {engine() | 1, static_cast<std::uint16_t>(engine())};
    }
    return maps;
  }
};

using groups = testing::Types<sycl::group<2>, sycl::sub_group>;
TYPED_TEST_SUITE(GroupAlgorithms, groups);

TYPED_TEST(GroupAlgorithms, SumsAndScansAreExactInEveryShape) {
  const float* const in = this->template random<float>(this->most_items, -99, 99);
  for (const auto& local : local_sizes) {
    this->expect_reduce_and_scans(in, 5.0F, sycl::plus<>(), local);
  }
  this->expect_reduce_and_scans(in, 5.0F, sycl::plus<>(), {1, 1024});
}

TYPED_TEST(GroupAlgorithms, AnyTypeCombinesInTheOrderOfTheIds) {
  const affine* const in = this->random_maps(this->most_items);
  for (const auto& local : local_sizes) {
    this->expect_reduce_and_scans(in, affine{3, 4}, sycl::plus<>(), local);
  }
}

TYPED_TEST(GroupAlgorithms, NarrowWideAndUnsignedTypesKeepTheirOrdering) {
  const auto check = [this](auto init, auto op) {
    const auto* const in = this->template random<decltype(init)>(this->most_items, -128, 127);
    this->expect_reduce_and_scans(in, init, op, {1, 70});
  };
  check(std::int8_t{100}, sycl::minimum<>());
  check(std::uint64_t{9}, sycl::maximum<std::uint64_t>());
  check(std::uint16_t{9}, sycl::bit_xor<std::uint16_t>());
  check(-1000.0, sycl::maximum<>());
}

TYPED_TEST(GroupAlgorithms, VotesAndBroadcastsReachEveryWorkItem) {
  struct results {
    bool any, all, none;
    affine first, last;
  };
  const affine* const in = this->random_maps(this->most_items);
  auto* const out = this->template shared<results>(this->most_items);
  const auto is_rare = [](const affine& f) { return f.shift % 64 == 0; };
  for (const auto& local : local_sizes) {
    this->run(
        local,
        [=](TypeParam g, std::size_t i) {
          out[i] = {sycl::any_of_group(g, in[i], is_rare), sycl::all_of_group(g, !is_rare(in[i])),
                    sycl::none_of_group(g, in[i], is_rare), sycl::group_broadcast(g, in[i]),
                    sycl::group_broadcast(g, in[i],
                                          typename TypeParam::id_type(g.get_local_range() - 1))};
        },
        [&](std::size_t first, std::size_t size) {
          const bool any = std::any_of(in + first, in + first + size, is_rare);
          for (std::size_t i = first; i < first + size; ++i) {
            ASSERT_TRUE(out[i].any == any && out[i].all == !any && out[i].none == !any) << i;
            ASSERT_TRUE(out[i].first == in[first] && out[i].last == in[first + size - 1]) << i;
          }
        });
  }
}

TYPED_TEST(GroupAlgorithms, JointAlgorithmsCoverRangesOfAnyLength) {
  constexpr std::size_t room = 300;
  struct results {
    int sum, inclusive[room], exclusive[room];
    bool any, all;
    affine composed;
  };
  const int* const in = this->template random<int>(room, 0, 99);
  const affine* const maps = this->random_maps(1);
  auto* const out = this->template shared<results>(this->work_groups * 70);
  const auto is_large = [](int x) { return x > 95; };
  for (const std::size_t n : {std::size_t{0}, std::size_t{1}, std::size_t{71}, room}) {
    const affine* const same_maps = this->shared(n, *maps);
    std::vector<int> inclusive(n), exclusive(n);
    std::inclusive_scan(in, in + n, inclusive.begin());
    std::exclusive_scan(in, in + n, exclusive.begin(), 0);
    this->run(
        {1, 70},
        [=](TypeParam g, std::size_t i) {
          results& r = out[i - g.get_local_linear_id()];
          sycl::joint_exclusive_scan(g, in, in + n, r.exclusive, sycl::plus<>());
          if (g.leader()) std::copy(in, in + n, r.inclusive);
          sycl::group_barrier(g);
          sycl::joint_inclusive_scan(g, r.inclusive, r.inclusive + n, r.inclusive, sycl::plus<>());
          out[i].sum = sycl::joint_reduce(g, in, in + n, sycl::plus<>());
          out[i].any = sycl::joint_any_of(g, in, in + n, is_large);
          out[i].all = sycl::joint_all_of(g, in, in + n, is_large);
          out[i].composed = sycl::joint_reduce(g, same_maps, same_maps + n, *maps, sycl::plus<>());
        },
        [&](std::size_t first, std::size_t size) {
          EXPECT_EQ(elements(out[first].inclusive, n), inclusive);
          EXPECT_EQ(elements(out[first].exclusive, n), exclusive);
          const results& last = out[first + size - 1];
          EXPECT_EQ(last.sum, std::accumulate(in, in + n, 0));
          EXPECT_EQ(last.any, std::any_of(in, in + n, is_large));
          EXPECT_EQ(last.all, std::all_of(in, in + n, is_large));
          EXPECT_EQ(last.composed, std::accumulate(same_maps, same_maps + n, *maps));
        });
  }
}

using SubGroups = GroupAlgorithms<sycl::sub_group>;

TEST_F(SubGroups, ShufflesMoveValuesBetweenLanes) {
  struct results {
    affine left, right, partner, mirrored;
  };
  const affine* const in = random_maps(most_items);
  auto* const out = shared<results>(most_items);
  for (const auto& local : local_sizes) {
    run(
        local,
        [=](sycl::sub_group g, std::size_t i) {
          out[i] = {sycl::shift_group_left(g, in[i]), sycl::shift_group_right(g, in[i], 3),
                    sycl::permute_group_by_xor(g, in[i], 5),
                    sycl::select_from_group(g, in[i], g.get_local_range() - 1 - g.get_local_id())};
        },
        [&](std::size_t first, std::size_t size) {
          const auto came_from = [&](const affine& value, std::size_t lane) {
            return lane >= size || value == in[first + lane];
          };
          for (std::size_t lane = 0; lane < size; ++lane) {
            const results& r = out[first + lane];
            ASSERT_TRUE(came_from(r.left, lane + 1) && came_from(r.right, lane - 3)) << lane;
            ASSERT_TRUE(came_from(r.partner, lane ^ 5)) << lane;
            ASSERT_TRUE(came_from(r.mirrored, size - 1 - lane)) << lane;
          }
        });
  }
}

} // namespace
