// Random kernels in random sequences leave the same bits with the optimizations on and off.
// --gtest_random_seed=N tries other sequences.
#include "fixture.hpp"

#include <random>

namespace tuning_test {
namespace {

constexpr int kernel_count = 24;
constexpr int sequence_count = 10;
/// The first half hold integers of any size, and the others floats.
constexpr int array_count = 6;
constexpr std::size_t array_size = 16384;

struct launch {
  int kernel;
  /// The array and the byte in it, of the output and the two inputs.
  int array[3];
  std::size_t offset[3];
  std::size_t rows, columns;
  int scalar;
};

constexpr unsigned choice(unsigned seed, unsigned question, unsigned options) {
  unsigned bits = (seed * 64 + question + 1) * 0x9e3779b1U;
  bits = (bits ^ bits >> 15) * 0x85ebca6bU;
  return (bits ^ bits >> 13) % options;
}

enum class form { linear, guarded_groups, rows, transposed };

template <unsigned Seed>
struct traits {
  template <unsigned Question>
  using element = std::tuple_element_t<choice(Seed, Question, 7),
                                       std::tuple<std::uint8_t, std::uint16_t, std::uint32_t,
                                                  std::uint64_t, float, float, std::uint32_t>>;
  using output = element<0>;
  using input = std::conditional_t<choice(Seed, 1, 3) == 0, element<2>, output>;
  static constexpr form shape = std::array{form::linear, form::linear, form::guarded_groups,
                                           form::rows,   form::linear, form::transposed}[Seed % 6];
  /// Whether the second input is read at the work-item's own element.
  static constexpr bool reads_own = choice(Seed, 3, 3) != 0;
};

template <unsigned Seed>
struct random_kernel : traits<Seed> {
  using T = typename traits<Seed>::output;
  using U = typename traits<Seed>::input;

  T* out;
  const T* first;
  const U* second;
  std::size_t rows, columns;
  int scalar;

  std::size_t other_index(std::size_t i) const {
    if constexpr (traits<Seed>::reads_own) return i;
    return std::array{i + 1, i + scalar, i * 7 % columns, std::size_t{0},
                      rows * columns - i}[choice(Seed, 4, 5)];
  }

  /// Floats stay finite and modest.
  static T combine(T a, U other, int scalar) {
    constexpr unsigned operation = choice(Seed, 5, 4);
    if constexpr (std::is_same_v<T, float>) {
      const float b = std::is_same_v<U, float> ? other : static_cast<std::uint8_t>(other) * 0.01F;
      if (operation == 0) return a * 0.3F + b * 0.7F;
      if (operation == 1) return sycl::sin(a) + sycl::exp(-b * b);
      if (operation == 2) return a > b ? 0.1F * scalar + 0.7F : 1.3F;
      return a * 0.37F;
    } else {
      const auto b =
          static_cast<T>(std::is_same_v<U, float> ? static_cast<int>(other * 100) : other);
      if (operation == 0) return a * 3U + b;
      if (operation == 1) return a % (scalar + 2) ^ b;
      return a & 1 ? b / (a | 1) : a - scalar;
    }
  }

  void at(std::size_t i) const {
    const T result = combine(first[i], second[other_index(i)], scalar);
    constexpr unsigned ending = choice(Seed, 6, 8);
    if (ending == 0 && first[i] > T(1)) return;
    out[i] = result;
    if (ending == 1)
      for (int round = 0; round < scalar; ++round)
        out[i] = combine(out[i], second[other_index(i)], round);
  }

  static void submit(sycl::queue& queue, const launch& given, std::byte* const* arrays) {
    const auto pointer = [&](int k) { return arrays[given.array[k]] + given.offset[k]; };
    const random_kernel body{{},
                             reinterpret_cast<T*>(pointer(0)),
                             reinterpret_cast<T*>(pointer(1)),
                             reinterpret_cast<U*>(pointer(2)),
                             given.rows,
                             given.columns,
                             given.scalar};
    const std::size_t count = given.rows * given.columns;
    constexpr form shape = traits<Seed>::shape;
    if constexpr (shape == form::linear) {
      queue.parallel_for(count, [=](sycl::id<1> i) { body.at(i); });
    } else if constexpr (shape == form::guarded_groups) {
      queue.parallel_for(sycl::nd_range<1>((count + 31) / 32 * 32, 32), [=](sycl::nd_item<1> item) {
        const int i = item.get_group(0) * item.get_local_range(0) + item.get_local_id(0);
        if (i < static_cast<int>(count)) body.at(i);
      });
    } else {
      queue.parallel_for(sycl::range(given.rows, given.columns), [=](sycl::id<2> i) {
        body.at(shape == form::rows ? i[0] * body.columns + i[1] : i[1] * body.rows + i[0]);
      });
    }
  }
};

struct kernel_info {
  void (*submit)(sycl::queue&, const launch&, std::byte* const*);
  form shape;
  bool is_float[3];
  std::size_t size[3];
  bool reads_own;
};

const auto kernels = []<unsigned... Seeds>(std::integer_sequence<unsigned, Seeds...>) {
  const auto describe = []<class T, class U>(auto submit, form shape, bool reads_own) {
    constexpr bool is_float = std::is_same_v<T, float>;
    return kernel_info{submit,
                       shape,
                       {is_float, is_float, std::is_same_v<U, float>},
                       {sizeof(T), sizeof(T), sizeof(U)},
                       reads_own};
  };
  return std::array{
      describe.template operator()<typename traits<Seeds>::output, typename traits<Seeds>::input>(
          random_kernel<Seeds>::submit, traits<Seeds>::shape, traits<Seeds>::reads_own)...};
}(std::make_integer_sequence<unsigned, kernel_count>());

/// Any two launches may overlap in any way, but no launch has a data race of its own.
launch random_launch(std::mt19937& random, int kernel, std::size_t rows, std::size_t columns) {
  const kernel_info& info = kernels[kernel];
  launch made{kernel, {}, {}, rows, columns, static_cast<int>(random() % 4)};
  for (int k = 0; k < 3;) {
    made.array[k] = random() % (array_count / 2) + (info.is_float[k] ? array_count / 2 : 0);
    made.offset[k] = random() % 6 == 0 ? random() % 6 * info.size[k] : 0;
    const bool is_in_place = made.offset[k] == made.offset[0] && info.size[k] == info.size[0] &&
                             (k < 2 || info.reads_own);
    if (k == 0 || made.array[k] != made.array[0] || is_in_place) ++k;
  }
  return made;
}

std::vector<launch> random_sequence(unsigned seed) {
  std::mt19937 random(seed);
  const std::size_t rows = std::array{1, 3, 8}[random() % 3];
  const std::size_t columns = std::array{16, 64, 67, 128, 201}[random() % 5];
  std::vector<launch> sequence;
  const auto is_2d = [](int kernel) { return kernels[kernel].shape >= form::rows; };
  for (int kernel = random() % kernel_count; sequence.size() < 8;) {
    sequence.push_back(random_launch(random, kernel, rows, columns - (random() % 12 == 0)));
    // Only launches of one shape can be fused.
    const int last = kernel;
    const bool keeps_shape = random() % 5 != 0;
    do kernel = random() % kernel_count;
    while (keeps_shape && kernels[kernel].shape != kernels[last].shape &&
           !(is_2d(kernel) && is_2d(last)));
  }
  // Again, as a program's loop would, with a scalar that changes.
  for (std::size_t i = 0; i < 8; ++i) sequence.push_back(sequence[i]);
  ++sequence[8 + random() % 8].scalar;
  return sequence;
}

std::vector<std::uint32_t> run(const char* setting, const std::vector<launch>& sequence) {
  constexpr std::size_t words = array_size / 4;
  std::vector<std::uint32_t> content(array_count * words);
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed)
  for (std::size_t i = 0; i < content.size(); ++i)
    content[i] = i < content.size() / 2
                     ? random()
                     : sycl::bit_cast<std::uint32_t>(random() % 4000 * 0.001F - 2);

  sycl::queue queue = queue_with(setting);
  std::byte* arrays[array_count];
  for (int k = 0; k < array_count; ++k) {
    arrays[k] = sycl::malloc_device<std::byte>(array_size, queue);
    queue.memcpy(arrays[k], &content[k * words], array_size);
  }
  for (const launch& each : sequence) kernels[each.kernel].submit(queue, each, arrays);
  for (int k = 0; k < array_count; ++k) {
    queue.memcpy(&content[k * words], arrays[k], array_size).wait_and_throw();
    sycl::free(arrays[k], queue);
  }
  return content;
}

TEST(RandomSequences, LeaveTheSameBitsWhenTuned) {
  std::string reports;
  for (int number = 0; number < sequence_count; ++number) {
    const unsigned seed = GTEST_FLAG_GET(random_seed) * sequence_count + number;
    const auto sequence = random_sequence(seed);
    const auto expected = run("off", sequence);
    std::vector<std::uint32_t> actual;
    const std::string report = report_of([&] { actual = run("eager,report", sequence); });
    const std::size_t at = std::ranges::mismatch(actual, expected).in1 - actual.begin();
    ASSERT_EQ(at, actual.size()) << "with the seed " << seed << ", " << std::hex << actual[at]
                                 << " is not " << expected[at] << '\n'
                                 << report;
    reports += report;
  }
  EXPECT_THAT(reports, Not(HasSubstr("failed")));
  EXPECT_GE(count_of("fused", reports), 5);
  EXPECT_GE(count_of("specialized", reports), 5);
  EXPECT_GE(count_of("a thread ", reports) - count_of("a thread 1\n", reports), 3);
}

} // namespace
} // namespace tuning_test
