// Runs a generated kernel on the device and on a model, in which a work-item is a thread.
#pragma once

#include <support/shared_array.hpp>

#include <gtest/gtest.h>
#include <sycl/sycl.hpp>

#include <algorithm>
#include <atomic>
#include <barrier>
#include <deque>
#include <numeric>
#include <random>
#include <thread>
#include <vector>

using u32 = std::uint32_t;

namespace random_kernel {

constexpr std::size_t counters = 4;
constexpr std::size_t outputs_an_item = 8;
constexpr std::size_t input_size = 65536;

/// What every work-item sees. The inputs point at their middle, as indices are signed.
struct memory {
  const u32* words;
  const std::uint8_t* bytes;
  const std::uint64_t* longs;
  u32* out;
  u32 p, q, n;
};

template <class Item>
struct outputs : memory {
  u32& forward(u32 row) const { return out[counters + row * std::size_t{n} + self().id()]; }
  u32& backward(u32 row) const {
    return out[counters + (row + 3) * std::size_t{n} - 1 - self().id()];
  }
  u32& strided(u32 member) const {
    return out[counters + 4 * std::size_t{n} + 4 * self().id() + member];
  }
  /// Equal in a work-group, which no compiler can know.
  u32 same() const { return words[self().id() / self().group_size()]; }

private:
  const Item& self() const { return static_cast<const Item&>(*this); }
};

template <class Item>
struct on_device : outputs<Item> {
  void count(u32 which, u32 amount) const {
    sycl::atomic_ref<u32, sycl::memory_order::relaxed, sycl::memory_scope::device>(
        this->out[which % counters]) += amount;
  }
};

struct device_item : on_device<device_item> {
  std::size_t index;
  std::size_t id() const { return index; }
  std::size_t local_id() const { return index; }
};

/// Work-groups are laid along dimension 0, so linear ids run through one group after another.
struct device_group_item : on_device<device_group_item> {
  sycl::nd_item<2> item;
  u32* local;

  std::size_t id() const { return item.get_global_linear_id(); }
  std::size_t local_id() const { return item.get_local_linear_id(); }
  std::size_t group_id() const { return item.get_group(0); }
  std::size_t group_size() const { return item.get_local_range().size(); }
  u32 sub_group_id() const { return item.get_sub_group().get_group_linear_id(); }
  u32 reduce(u32 x) const { return reduce_over_group(item.get_group(), x, sycl::plus<>()); }
  u32 scan(u32 x) const { return exclusive_scan_over_group(item.get_group(), x, sycl::plus<>()); }
  u32 sub_group_scan(u32 x) const {
    return exclusive_scan_over_group(item.get_sub_group(), x, sycl::plus<>());
  }
  u32 shuffle(u32 x, u32 from) const {
    const sycl::sub_group lanes = item.get_sub_group();
    return select_from_group(lanes, x, from % lanes.get_local_linear_range());
  }
  u32 exchange(u32 x, u32 from) const {
    local[local_id()] = x;
    group_barrier(item.get_group());
    x = local[from % group_size()];
    group_barrier(item.get_group());
    return x;
  }
};

/// The threads of one work-group or sub-group of the model.
class team {
public:
  explicit team(std::size_t size) : gate_(static_cast<std::ptrdiff_t>(size)), values_(size) {}

  std::vector<u32> gather(std::size_t member, u32 value) {
    values_[member] = value;
    gate_.arrive_and_wait();
    std::vector<u32> all = values_;
    gate_.arrive_and_wait();
    return all;
  }
  u32 pick(std::size_t member, u32 value, u32 from) { return gather(member, value)[from % size()]; }
  u32 sum(std::size_t member, u32 value, std::size_t count) {
    const std::vector<u32> all = gather(member, value);
    return std::accumulate(all.data(), all.data() + count, u32{0});
  }
  std::size_t size() const { return values_.size(); }

private:
  std::barrier<> gate_;
  std::vector<u32> values_;
};

struct model_item : outputs<model_item> {
  std::size_t index;
  team* group = nullptr;
  team* sub_group = nullptr;
  std::size_t sub_group_size = 1;

  std::size_t id() const { return index; }
  std::size_t local_id() const { return group ? index % group_size() : index; }
  std::size_t group_id() const { return index / group_size(); }
  std::size_t group_size() const { return group->size(); }
  std::size_t lane() const { return local_id() % sub_group_size; }
  u32 sub_group_id() const { return local_id() / sub_group_size; }
  void count(u32 which, u32 amount) const { std::atomic_ref(out[which % counters]) += amount; }
  u32 reduce(u32 x) const { return group->sum(local_id(), x, group_size()); }
  u32 scan(u32 x) const { return group->sum(local_id(), x, local_id()); }
  u32 sub_group_scan(u32 x) const { return sub_group->sum(lane(), x, lane()); }
  u32 shuffle(u32 x, u32 from) const { return sub_group->pick(lane(), x, from); }
  u32 exchange(u32 x, u32 from) const { return group->pick(local_id(), x, from); }
};

template <class Kernel, class Item>
void run(const Item& e) {
  u32 v[4] = {u32(e.id()), e.p, e.words[e.id()], 0};
  u32 table[6] = {1, 2, 3};
  Kernel::body(e, v[0], v[1], v[2], v[3], table);
  e.strided(2) = v[0] + 3 * v[1] + 5 * v[2] + 7 * v[3];
  e.strided(3) = table[e.q % 6];
}

class fixture {
public:
  static fixture& get() {
    static fixture instance;
    return instance;
  }

  /// Both get the memory of `n` work-items, and must leave the same in it.
  template <class Device, class Model>
  void compare(u32 n, u32 seed, Device device, Model model) {
    const std::size_t size = counters + outputs_an_item * n;
    support::shared_array<u32> out(queue, size);
    std::fill_n(out.data(), size, 0);
    std::vector<u32> expected(size);
    constexpr std::size_t middle = input_size / 2;
    memory all = {words_.data() + middle,
                  bytes_.data() + middle,
                  longs_.data() + middle,
                  out.data(),
                  seed * 7 % 61,
                  seed % 11,
                  n};
    device(all).wait_and_throw();
    all.out = expected.data();
    model(all);
    const auto at = std::mismatch(expected.begin(), expected.end(), out.data()).first;
    EXPECT_TRUE(at == expected.end())
        << "word " << at - expected.begin() << " differs, of " << n << " items";
  }

  sycl::queue queue;

private:
  fixture() {
    std::mt19937_64 random(1);
    for (std::size_t i = 0; i < input_size; ++i) {
      longs_[i] = random();
      words_[i] = longs_[i] >> 32;
      bytes_[i] = longs_[i] >> 16;
    }
  }

  support::shared_array<u32> words_{queue, input_size};
  support::shared_array<std::uint8_t> bytes_{queue, input_size};
  support::shared_array<std::uint64_t> longs_{queue, input_size};
};

template <class Kernel>
void check_Items(u32 seed) {
  const auto device = [](const memory& all) {
    return fixture::get().queue.parallel_for(
        sycl::range(all.n), [=](sycl::id<1> i) { run<Kernel>(device_item{{{all}}, i[0]}); });
  };
  const auto model = [](const memory& all) {
    for (std::size_t i = 0; i < all.n; ++i) run<Kernel>(model_item{{all}, i});
  };
  for (const u32 n : {5, 64, 333}) fixture::get().compare(n, seed + n, device, model);
}

template <class Kernel>
void check_Groups(u32 seed) {
  constexpr std::size_t groups = 3;
  const sycl::range<2> shapes[] = {{1, 64}, {2, 32}, {1, 37}, {5, 7}, {1, 16}, {3, 16}, {9, 2}};
  const sycl::range<2> shape = shapes[seed % std::size(shapes)];
  sycl::queue& queue = fixture::get().queue;
  const std::size_t lanes = queue.get_device().get_info<sycl::info::device::sub_group_sizes>()[0];

  const auto device = [&](const memory& all) {
    return queue.submit([&](sycl::handler& h) {
      const sycl::local_accessor<u32> local(shape.size(), h);
      h.parallel_for(sycl::nd_range<2>({groups * shape[0], shape[1]}, shape),
                     [=](auto item) { run<Kernel>(device_group_item{{{all}}, item, &local[0]}); });
    });
  };
  const auto model = [&](const memory& all) {
    for (std::size_t first = 0; first < all.n; first += shape.size()) {
      team group(shape.size());
      std::deque<team> sub_groups;
      std::vector<std::jthread> threads;
      for (std::size_t i = 0; i < shape.size(); ++i) {
        if (i % lanes == 0) sub_groups.emplace_back(std::min(lanes, shape.size() - i));
        threads.emplace_back(run<Kernel, model_item>,
                             model_item{{all}, first + i, &group, &sub_groups.back(), lanes});
      }
    }
  };
  fixture::get().compare(groups * shape.size(), seed, device, model);
}

} // namespace random_kernel

#define RANDOM_KERNEL(kind, seed)                                                                  \
  struct kind##seed {                                                                              \
    template <class Item>                                                                          \
    static void body(const Item&, u32&, u32&, u32&, u32&, u32*);                                   \
  };                                                                                               \
  TEST(Random##kind, Seed##seed##MatchesTheModel) {                                                \
    random_kernel::check_##kind<kind##seed>(seed);                                                 \
  }                                                                                                \
  template <class Item>                                                                            \
  void kind##seed::body(const Item& e, u32& v0, u32& v1, u32& v2, u32& v3, u32* table)
