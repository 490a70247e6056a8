// The plugin without the runtime, started anew for each test, and the test driver's counters.
#pragma once

#include "driver/ze_test_driver.h"

#include <pi/pi.h>

#include <gmock/gmock.h>

#include <functional>

#define CALL(entry, ...) check(pi.entry(__VA_ARGS__), #entry)

class plugin_fixture : public testing::Test {
protected:
  /// Each is a variable without its prefix SYCL_PI_LEVEL_ZERO_, and a value.
  using variables = std::vector<std::pair<std::string, std::string>>;

  void SetUp() override;
  void TearDown() override;
  void set(const variables& settings);
  /// Has the driver lack these capabilities. Call it before `start`.
  void without(const char* capabilities);
  /// Makes `queue` on the first device, in a context of `device_count` devices.
  void start(const variables& settings = {}, std::uint32_t device_count = 1);

  void check(pi_result result, const char* entry) const;
  std::string last_error() const;
  std::int64_t count(const char* counter) const;

  pi_queue make_queue(pi_device device, pi_queue_flags flags = PI_QUEUE_DEFAULT);
  /// On the first device by default.
  std::uint32_t* allocate(std::size_t words, pi_device device = nullptr);
  std::vector<std::uint32_t> read(const std::uint32_t* memory, std::size_t words);
  /// Enqueues one command a word, each of which writes its word's index.
  void fill_each(std::uint32_t* memory, std::uint32_t words, pi_event* last = nullptr);
  /// A kernel that writes `value + id` to `out[id]`, for 64 ids. Only the launch keeps it alive.
  void launch_store(pi_queue on, std::uint32_t* out, std::uint32_t value);
  /// Takes over the reference.
  pi_event own(pi_event event);

  pi_function_table pi{};
  decltype(&ze_test_driver_hold) hold = nullptr;
  decltype(&ze_test_driver_reset_counters) reset_counters = nullptr;
  pi_device devices[2] = {};
  pi_context context = nullptr;
  pi_queue queue = nullptr;

private:
  decltype(&ze_test_driver_counter) counter_ = nullptr;
  std::vector<std::function<void()>> cleanups_;
};
