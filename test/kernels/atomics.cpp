// Atomic operations under contention.
#include "fixture.hpp"

#include <algorithm>
#include <numeric>

using testing::Each;

namespace {

template <class T, sycl::memory_order Order = sycl::memory_order::relaxed>
using device_ref = sycl::atomic_ref<T, Order, sycl::memory_scope::device>;

constexpr int n = 4099;

template <class T>
class AtomicNumbers : public kernel_test {};
using numbers = testing::Types<int, unsigned long long, float, double>;
TYPED_TEST_SUITE(AtomicNumbers, numbers);

TYPED_TEST(AtomicNumbers, NoUpdateIsLost) {
  using T = TypeParam;
  const T* const in = this->template random<T>(n, std::is_signed_v<T> ? -99 : 1, 99);
  T* const cells = this->template shared<T>(6, 50);
  T* const replaced = this->template shared<T>(n);
  this->q
      .parallel_for(n,
                    [=](int i) {
                      device_ref<T>{cells[0]} += in[i];
                      device_ref<T, sycl::memory_order::seq_cst>{cells[1]}.fetch_sub(in[i]);
                      device_ref<T>{cells[2]}.fetch_min(in[i]);
                      device_ref<T>{cells[3]}.fetch_max(in[i]);
                      replaced[i] = device_ref<T>{cells[4]}.exchange(in[i]);
                      const device_ref<T, sycl::memory_order::acq_rel> counter(cells[5]);
                      T seen = counter;
                      while (!counter.compare_exchange_weak(seen, seen + 1)) {
                      }
                    })
      .wait();
  const T sum = std::accumulate(in, in + n, T{0});
  EXPECT_EQ(cells[0], 50 + sum);
  EXPECT_EQ(cells[1], 50 - sum);
  EXPECT_EQ(cells[2], *std::min_element(in, in + n));
  EXPECT_EQ(cells[3], *std::max_element(in, in + n));
  EXPECT_EQ(std::accumulate(replaced, replaced + n, cells[4]), 50 + sum);
  EXPECT_EQ(cells[5], 50 + n);
}

using Atomics = kernel_test;

TEST_F(Atomics, AnAtomicPointerHandsOutEachSlotOnce) {
  auto* const slots = shared<double>(n);
  auto** const next = shared(1, slots);
  q.parallel_for(n, [=](int) { *device_ref<double*>(*next)++ += 1; }).wait();
  EXPECT_EQ(*next, slots + n);
  EXPECT_THAT(elements(slots, n), Each(1));
}

TEST_F(Atomics, BitwiseAndLegacyFormsWork) {
  auto* const cells = shared<unsigned>(4, 0xf0f0);
  q.parallel_for(9, [=](unsigned i) {
     device_ref<unsigned>{cells[0]} |= 1U << i;
     device_ref<unsigned>{cells[1]} &= ~(1U << i);
     device_ref<unsigned>{cells[2]} ^= 1U << i;
     sycl::atomic_fetch_add(sycl::atomic<unsigned>(sycl::global_ptr<unsigned>(cells + 3)), 2U);
   }).wait();
  EXPECT_THAT(elements(cells, 4), testing::ElementsAre(0xf1ff, 0xf000, 0xf10f, 0xf102));
}

TEST_F(Atomics, LocalAtomicsAreSeparateForEachWorkGroup) {
  constexpr std::size_t local = 70, groups = 9;
  int* const totals = shared<int>(groups);
  q.submit([&](sycl::handler& cgh) {
     const sycl::local_accessor<int> count(1, cgh);
     cgh.parallel_for(sycl::nd_range<1>(groups * local, local), [=](sycl::nd_item<1> it) {
       const sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::work_group,
                              sycl::access::address_space::local_space>
           ref(count[0]);
       if (it.get_group().leader()) ref = 0;
       sycl::group_barrier(it.get_group());
       if (it.get_local_id(0) % 2 == 0) ++ref;
       sycl::group_barrier(it.get_group());
       if (it.get_group().leader()) totals[it.get_group(0)] = ref;
     });
   }).wait();
  EXPECT_THAT(elements(totals, groups), Each(local / 2));
}

TEST_F(Atomics, FencesPublishPlainWritesToTheLastArrival) {
  int* const values = shared<int>(n);
  int* const arrivals = shared<int>(1);
  int* const sum = shared<int>(1);
  // An order and a scope that are not constants.
  const auto* const order = shared(1, sycl::memory_order::acq_rel);
  const auto* const scope = shared(1, sycl::memory_scope::device);
  q.parallel_for(n, [=](int i) {
     values[i] = i;
     sycl::atomic_fence(*order, *scope);
     if (device_ref<int>{*arrivals}.fetch_add(1, *order, *scope) != n - 1) return;
     sycl::atomic_fence(sycl::memory_order::acquire, sycl::memory_scope::device);
     *sum = std::accumulate(values, values + n, 0);
   }).wait();
  EXPECT_EQ(*sum, n * (n - 1) / 2);
}

} // namespace
