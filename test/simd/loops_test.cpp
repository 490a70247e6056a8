// Loads that are fetched early, together or only once, and what must stop that.
#include <support/shared_array.hpp>

#include <gtest/gtest.h>
#include <sycl/sycl.hpp>

#include <numeric>

#include <sys/mman.h>

using support::shared_array;

namespace {

class Loops : public testing::Test {
protected:
  /// Checks that `body(i, memory)` leaves the same in a kernel as on the host. Work-items must not
  /// write what others touch.
  template <class T, class Body>
  void expect_as_on_host(std::size_t items, std::size_t elements, Body body) {
    shared_array<T> memory(queue, elements);
    for (std::size_t i = 0; i < elements; ++i) memory[i] = static_cast<T>(i * 7 % 61);
    auto expected = memory.values();
    for (std::size_t i = 0; i < items; ++i) body(i, expected.data());
    queue.parallel_for(items, [=, at = memory.data()](std::size_t i) { body(i, at); }).wait();
    ASSERT_EQ(memory.values(), expected);
  }

  template <class T>
  void expect_sums_of_rows() {
    constexpr std::size_t rows = 83;
    for (const std::size_t length : {1, 15, 16, 17, 70})
      expect_as_on_host<T>(rows, rows * (length + 1), [=](std::size_t i, T* memory) {
        for (std::size_t k = 0; k < length; ++k)
          memory[i] += memory[rows + i * length + k] * static_cast<T>(k % 5);
      });
  }

  sycl::queue queue;
};

TEST_F(Loops, EachWorkItemReadsItsRowInOrder) {
  expect_sums_of_rows<unsigned char>();
  expect_sums_of_rows<unsigned short>();
  expect_sums_of_rows<float>();
  expect_sums_of_rows<long>();
}

TEST_F(Loops, AWorkItemSeesWhatItWritesFurtherOnInItsRow) {
  std::size_t length = 40;
  for (const std::size_t target : {0, 1, 20, 39, 40}) {
    expect_as_on_host<unsigned>(64, 64 * 2 * length, [=](std::size_t i, unsigned* memory) {
      unsigned* const row = memory + i * 2 * length;
      unsigned* const sum = row + (i % 37 == 5 ? target : length);
      for (std::size_t k = 0; k < length; ++k) *sum += row[k] + 1;
    });
    expect_as_on_host<unsigned>(64, 64 * 2 * length, [=](std::size_t i, unsigned* memory) {
      unsigned* const row = memory + i * 2 * length;
      for (std::size_t k = 0; k < length; ++k) row[k + target] = row[k] * 3 + 1;
    });
  }
}

TEST_F(Loops, ASumInMemoryIsThereForTheLoadsOfItsOwnLoop) {
  std::size_t length = 12;
  for (const long step : {-2, 0, 3})
    for (const long target : {-23, -22, -2, 0, 1, 33, 34})
      expect_as_on_host<unsigned>(70, 70 * 100, [=](std::size_t i, unsigned* memory) {
        unsigned* const middle = memory + i * 100 + 50;
        unsigned* const sum = middle + (i % 37 == 5 ? target : 40);
        for (std::size_t round = i % 3; round < 4; ++round)
          for (std::size_t k = 0; k < length; ++k) *sum += middle[static_cast<long>(k) * step] + 1;
      });
}

TEST_F(Loops, MembersOfAGatheredStructureKeepTheirPlaces) {
  constexpr std::size_t n = 101;
  expect_as_on_host<int>(n, 8 * n, [](std::size_t i, int* memory) {
    const int* const members = memory + n + i * i % n * 7;
    memory[i] = members[2] + 100 * members[0] + 10'000 * members[1] - members[5];
    if (i % 3 == 0) memory[i] ^= members[4] * (members[3] + 1);
  });
}

TEST_F(Loops, NoLoadGoesBeyondWhatTheKernelReads) {
  if (!queue.get_device().has(sycl::aspect::usm_system_allocations))
    GTEST_SKIP() << "the device cannot use a mapping with guard pages";
  constexpr std::size_t page = 4096, n = 32;
  auto* pages =
      static_cast<int*>(mmap(nullptr, 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  ASSERT_EQ(mprotect(pages, page, PROT_READ | PROT_WRITE), 0);
  int* const end = pages + page / sizeof(int);
  std::iota(pages, end, 0);
  std::size_t length = 21;
  expect_as_on_host<int>(n, n, [=](std::size_t i, int* out) {
    out[i] = std::accumulate(end - (i + 1) * length, end - i * length, 0);
  });
  expect_as_on_host<int>(n, n, [=](std::size_t i, int* out) {
    const int* const members = i % 2 == 0 ? end - 3 * (i * i % 7 + 1) : end + i;
    if (members < end) out[i] = members[0] + members[1] * members[2];
  });
  expect_as_on_host<int>(n, n, [=](std::size_t i, int* out) {
    const int* const own = end - 20 + i;
    int sum = 1;
    for (std::size_t k = 0; k < length; ++k) {
      if (own < end) sum = sum % 1000 * 3 + *own;
      sum ^= static_cast<int>(k);
    }
    out[i] = sum;
  });
  munmap(pages, 2 * page);
}

TEST_F(Loops, OnlyARepeatedCopyIsDoneOnce) {
  constexpr std::size_t n = 50;
  for (const std::size_t apart : {0UL, n}) {
    for (const int rounds : {0, 1, 9}) {
      expect_as_on_host<int>(n, 3 * n, [=](std::size_t i, int* memory) {
        for (int round = 0; round < rounds; ++round) memory[i + apart] = memory[i];
      });
      expect_as_on_host<int>(n, 3 * n, [=](std::size_t i, int* memory) {
        for (int round = 0; round < rounds; ++round) memory[i + apart] = memory[i] + 1;
      });
      expect_as_on_host<int>(n, 3 * n, [=](std::size_t i, int* memory) {
        for (int round = 0; round < rounds; ++round) {
          memory[i + apart] = memory[i];
          memory[i] = memory[i + 2 * n];
        }
      });
    }
    expect_as_on_host<int>(n, 3 * n, [=](std::size_t i, int* memory) {
      const int before = memory[i];
      memory[i + apart] = memory[i + 2 * n];
      memory[i + 2 * n] = before - memory[i];
    });
  }
}

TEST_F(Loops, ADivisorThatEachIterationPicksGivesTheSameQuotients) {
  expect_as_on_host<float>(40, 40, [rounds = 9](std::size_t i, float* memory) {
    const float odd = static_cast<float>(1 << i % 4), even = static_cast<float>(32 << i % 3);
    float sum = memory[i];
    for (int round = 0; round < rounds; ++round) sum += 256 / (sum > 100 ? even : odd);
    memory[i] = sum;
  });
}

} // namespace
