// Seeded random programs, whose results must be those of running each command as it is submitted.
#include "common.hpp"

#include <random>
#include <thread>

namespace runtime_test {
namespace {

using words = std::vector<unsigned>;

constexpr std::size_t block = 32; // Sub-buffers start at multiples of 128 bytes.
constexpr std::size_t blocks = 4;

/// Its result depends on the order of all steps before it.
unsigned mix(unsigned old, unsigned input) { return old * 31 + input + 1; }

std::vector<sycl::queue> make_queues() {
  const sycl::device device;
  const sycl::context foreign(device);
  return {sycl::queue(), sycl::queue(in_order), sycl::queue(foreign, device),
          sycl::queue(foreign, device, in_order)};
}

class program {
public:
  program(unsigned seed, std::vector<sycl::queue>& queues) : random_(seed), queues_(queues) {}

  void run(int steps) {
    std::vector<words> results(3, words(block * blocks, 1));
    model_ = results;
    for (words& result : results) buffers_.emplace_back(result);
    // This one leaves the user's memory alone until the end.
    buffers_[0].set_final_data(results[0].begin());
    for (int i = 0; i < steps && !testing::Test::HasFailure(); ++i) step();
    buffers_.clear();
    EXPECT_EQ(results, model_);
  }

private:
  /// `size` elements of a buffer or a sub-buffer.
  struct operand {
    sycl::buffer<unsigned> buffer;
    std::size_t offset;
    unsigned* model;
  };

  std::size_t below(std::size_t limit) { return random_() % limit; }

  operand pick(std::size_t index, std::size_t size) {
    sycl::buffer<unsigned> buffer = buffers_[index];
    std::size_t start = 0;
    if (below(2) == 0) {
      const std::size_t first = below(blocks);
      start = first * block;
      buffer = {buffer, start, (1 + below(blocks - first)) * block};
    }
    const std::size_t offset = below(buffer.size() - size + 1);
    return {buffer, offset, &model_[index][start + offset]};
  }

  void step() {
    const std::size_t size = 1 + below(block);
    const std::size_t target = below(3);
    operand to = pick(target, size);
    operand from = pick((target + 1 + below(2)) % 3, size);
    const std::size_t kind = below(10);
    if (kind == 0) {
      const sycl::host_accessor values(to.buffer, size, to.offset);
      EXPECT_EQ(words(values.begin(), values.end()), words(to.model, to.model + size));
      values[0] = ++*to.model;
      return;
    }

    const bool overwrites = kind <= 2;
    for (std::size_t i = 0; i < size; ++i)
      to.model[i] = overwrites ? from.model[i] : mix(to.model[i], from.model[i]);
    const sycl::event event = queues_[below(queues_.size())].submit([&](sycl::handler& cgh) {
      const sycl::accessor in(from.buffer, cgh, size, from.offset, sycl::read_only);
      const sycl::accessor out(to.buffer, cgh, size, to.offset,
                               overwrites ? sycl::no_init : sycl::property_list());
      if (overwrites) {
        cgh.copy(in, out);
      } else if (kind == 3) {
        cgh.host_task(
            [=] { std::transform(out.begin(), out.end(), in.begin(), out.begin(), mix); });
      } else {
        cgh.parallel_for(size, [=](std::size_t i) { out[i] = mix(out[i], in[i]); });
      }
    });
    if (below(30) == 0) event.wait();
  }

  std::mt19937 random_;
  std::vector<sycl::queue>& queues_;
  std::vector<words> model_;
  std::vector<sycl::buffer<unsigned>> buffers_;
};

template <class Body>
void on_threads(unsigned count, Body body) {
  std::vector<std::thread> threads;
  threads.reserve(count);
  for (unsigned i = 0; i < count; ++i) threads.emplace_back(body, i);
  for (std::thread& thread : threads) thread.join();
}

TEST(RandomPrograms, OnSharedQueuesMatchTheSequentialModel) {
  auto queues = make_queues();
  on_threads(4, [&](unsigned thread) {
    for (unsigned seed = thread * 10; seed < thread * 10 + 10; ++seed) {
      SCOPED_TRACE(seed);
      program(seed, queues).run(300);
    }
  });
}

TEST(RandomPrograms, ThreadsThatShareABufferLoseNoUpdate) {
  auto queues = make_queues();
  ints counts(64);
  {
    sycl::buffer buffer(counts);
    on_threads(4, [&](unsigned thread) {
      std::mt19937 random(thread);
      for (int i = 0; i < 500; ++i) {
        if (random() % 8 != 0) {
          increment(queues[random() % queues.size()], buffer);
        } else {
          for (int& count : sycl::host_accessor(buffer)) ++count;
        }
      }
    });
  }
  EXPECT_EQ(counts, ints(64, 2000));
}

TEST(RandomPrograms, EventGraphsOverUsmMatchTheSequentialModel) {
  std::vector queues{sycl::queue(), sycl::queue(), sycl::queue(in_order)};
  on_threads(4, [&](unsigned thread) {
    std::mt19937 random(thread);
    constexpr std::size_t cells = 8;
    // Host memory, since some GPUs lock the host out of shared memory while any kernel runs.
    unsigned* const values = sycl::malloc_host<unsigned>(cells, queues[0]);
    words model(cells, thread);
    std::copy(model.begin(), model.end(), values);
    std::vector<sycl::event> last_use(cells);
    for (int i = 0; i < 2000; ++i) {
      const std::size_t to = random() % cells;
      const std::size_t from = random() % cells;
      model[to] = mix(model[to], model[from]);
      const auto update = [=] { values[to] = mix(values[to], values[from]); };
      last_use[to] = last_use[from] =
          queues[random() % queues.size()].submit([&](sycl::handler& cgh) {
            cgh.depends_on({last_use[to], last_use[from]});
            random() % 16 == 0 ? cgh.host_task(update) : cgh.single_task(update);
          });
    }
    sycl::event::wait(last_use);
    EXPECT_EQ(words(values, values + cells), model);
    sycl::free(values, queues[0]);
  });
}

} // namespace
} // namespace runtime_test
