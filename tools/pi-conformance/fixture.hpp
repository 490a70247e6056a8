#pragma once

#include "subject.hpp"

#include <gmock/gmock.h>

#include <functional>
#include <mutex>

/// A call that must succeed. If it does not, the test ends as failed.
#define CALL(entry, ...) conformance::check(conformance::pi.entry(__VA_ARGS__), #entry)
/// The same for an optional entry. If the plugin does not offer it, the test ends as unsupported.
#define CALL_OPTIONAL(entry, ...)                                                                  \
  conformance::check_optional(                                                                     \
      conformance::pi.entry ? conformance::pi.entry(__VA_ARGS__) : PI_ERROR_UNSUPPORTED, #entry)
/// A call that must fail with this result and some message.
#define EXPECT_REFUSAL(result, entry, ...)                                                         \
  EXPECT_PRED_FORMAT2(conformance::is_refusal, conformance::pi.entry(__VA_ARGS__), result)

/// Declares a suite whose tests run on each device.
#define DEVICE_SUITE(name)                                                                         \
  INSTANTIATE_TEST_SUITE_P(, name, testing::ValuesIn(conformance::devices),                        \
                           testing::PrintToStringParamName())

namespace conformance {

using bytes = std::vector<unsigned char>;

/// They depend only on `size`.
bytes random_bytes(std::size_t size);

[[noreturn]] void unsupported(const std::string& what);
void check_optional(pi_result result, const char* entry);
testing::AssertionResult is_refusal(const char* call, const char*, pi_result actual,
                                    pi_result expected);

/// That of each kernel in kernels.ll.
struct closure {
  void* data;
  std::uint64_t number;
};

/// A context and a queue on one device. What its members make is released at the end of the test.
class device_fixture : public testing::TestWithParam<test_device> {
protected:
  void SetUp() override;
  void TearDown() override;

  std::uint64_t number(pi_device_info name) const;
  std::string text(pi_device_info name) const;

  pi_queue make_queue(pi_queue_flags flags = PI_QUEUE_DEFAULT);
  unsigned char* allocate(std::size_t size, pi_usm_kind kind = PI_USM_DEVICE,
                          std::size_t alignment = 0);
  pi_usm_allocation find(const void* pointer) const;
  std::string binary_of(const char* kernel, std::uint32_t group_size = 0) const;
  pi_kernel make_kernel(const char* name, std::uint32_t group_size = 0);

  pi_event own(pi_event event);
  pi_event copy(pi_queue on, void* to, const void* from, std::size_t size,
                pi_event after = nullptr);
  pi_event launch(pi_queue on, pi_kernel kernel, pi_launch shape, closure values);
  /// Makes the first of these eight bytes odd, some tens of milliseconds from now.
  pi_event set_late(pi_queue on, unsigned char* flag);

  // These two wait.
  unsigned char* upload(const bytes& values);
  bytes download(const void* memory, std::size_t size);

  static void wait(pi_event event) { CALL(piEventsWait, 1, &event); }
  static pi_event_status status(pi_event event);

  void at_end(std::function<pi_result()> release);

  const pi_device device = GetParam().handle;
  pi_context context = nullptr;
  pi_queue queue = nullptr;

private:
  std::mutex mutex_;
  std::vector<pi_queue> queues_;
  std::vector<std::function<pi_result()>> releases_;
  pi_kernel delay_ = nullptr;
};

} // namespace conformance
