#include "fixture.hpp"

#include "kernels.hpp"

namespace conformance {

bytes random_bytes(std::size_t size) {
  bytes values(size);
  std::uint32_t state = size;
  for (auto* value = values.data(); size-- != 0;) *value++ = (state = state * 1664525 + 1) >> 24;
  return values;
}

void unsupported(const std::string& what) {
  [&] { GTEST_SKIP() << "unsupported: " << what; }();
  // GoogleTest takes this exception to mean that the result is already known.
  throw testing::AssertionException({testing::TestPartResult::kSkip, __FILE__, __LINE__, ""});
}

void check_optional(pi_result result, const char* entry) {
  if (result == PI_ERROR_UNSUPPORTED) unsupported(entry);
  check(result, entry);
}

testing::AssertionResult is_refusal(const char* call, const char*, pi_result actual,
                                    pi_result expected) {
  if (actual != expected)
    return testing::AssertionFailure() << call << " gave " << testing::PrintToString(actual)
                                       << ", not " << testing::PrintToString(expected);
  if (last_error().empty()) return testing::AssertionFailure() << call << " left no message";
  return testing::AssertionSuccess();
}

void device_fixture::SetUp() {
  CALL(piContextCreate, 1, &device, &context);
  at_end([this] { return pi.piContextRelease(context); });
  queue = make_queue();
}

void device_fixture::TearDown() {
  for (const pi_queue each : queues_) EXPECT_EQ(pi.piQueueFinish(each), PI_SUCCESS) << last_error();
  for (; !releases_.empty(); releases_.pop_back())
    EXPECT_EQ(releases_.back()(), PI_SUCCESS) << last_error();
}

void device_fixture::at_end(std::function<pi_result()> release) {
  const std::scoped_lock lock(mutex_);
  releases_.push_back(std::move(release));
}

std::uint64_t device_fixture::number(pi_device_info name) const {
  std::uint64_t value = 0;
  CALL(piDeviceGetInfo, device, name, sizeof value, &value, nullptr);
  return value;
}

std::string device_fixture::text(pi_device_info name) const {
  std::size_t size = 0;
  CALL(piDeviceGetInfo, device, name, 0, nullptr, &size);
  std::string value(size, '?');
  CALL(piDeviceGetInfo, device, name, size, value.data(), nullptr);
  if (!value.ends_with('\0')) throw std::runtime_error("a string has no terminator: " + value);
  value.pop_back();
  return value;
}

pi_queue device_fixture::make_queue(pi_queue_flags flags) {
  pi_queue made = nullptr;
  CALL(piQueueCreate, context, device, flags, &made);
  at_end([made] { return pi.piQueueRelease(made); });
  const std::scoped_lock lock(mutex_);
  return queues_.emplace_back(made);
}

unsigned char* device_fixture::allocate(std::size_t size, pi_usm_kind kind, std::size_t alignment) {
  void* pointer = nullptr;
  if (kind == PI_USM_HOST) CALL_OPTIONAL(piextUSMHostAlloc, context, size, alignment, &pointer);
  if (kind == PI_USM_DEVICE) CALL(piextUSMDeviceAlloc, context, device, size, alignment, &pointer);
  if (kind == PI_USM_SHARED)
    CALL_OPTIONAL(piextUSMSharedAlloc, context, device, size, alignment, &pointer);
  at_end([this, pointer] { return pi.piextUSMFree(context, pointer); });
  return static_cast<unsigned char*>(pointer);
}

pi_usm_allocation device_fixture::find(const void* pointer) const {
  pi_usm_allocation found{};
  CALL(piextUSMGetMemAllocInfo, context, pointer, &found);
  return found;
}

std::string device_fixture::binary_of(const char* kernel, std::uint32_t group_size) const {
  return compile(kernel, static_cast<pi_binary_format>(number(PI_DEVICE_INFO_BINARY_FORMAT)),
                 text(PI_DEVICE_INFO_ARCHITECTURE), group_size);
}

pi_kernel device_fixture::make_kernel(const char* name, std::uint32_t group_size) {
  std::string binary = binary_of(name, group_size);
  pi_program program = nullptr;
  CALL(piProgramCreateWithBinary, context, device, binary.data(), binary.size(), &program);
  at_end([program] { return pi.piProgramRelease(program); });
  std::ranges::fill(binary, '\0');
  pi_kernel kernel = nullptr;
  CALL(piKernelCreate, program, name, &kernel);
  at_end([kernel] { return pi.piKernelRelease(kernel); });
  return kernel;
}

pi_event device_fixture::own(pi_event event) {
  at_end([event] { return pi.piEventRelease(event); });
  return event;
}

pi_event device_fixture::copy(pi_queue on, void* to, const void* from, std::size_t size,
                              pi_event after) {
  pi_event event = nullptr;
  CALL(piextUSMEnqueueMemcpy, on, to, from, size, after ? 1 : 0, &after, &event);
  return own(event);
}

pi_event device_fixture::launch(pi_queue on, pi_kernel kernel, pi_launch shape, closure values) {
  const pi_bytes argument{&values, sizeof values};
  shape.num_args = 1;
  shape.args = &argument;
  pi_event event = nullptr;
  CALL(piEnqueueKernelLaunch, on, kernel, &shape, 0, nullptr, &event);
  values.number = 0; // The plugin must have its own copy by now.
  return own(event);
}

pi_event device_fixture::set_late(pi_queue on, unsigned char* flag) {
  if (!delay_) delay_ = make_kernel("delay");
  return launch(on, delay_, {{1, 1, 1}}, {flag, 10'000'000});
}

unsigned char* device_fixture::upload(const bytes& values) {
  auto* const memory = allocate(values.size());
  wait(copy(queue, memory, values.data(), values.size()));
  return memory;
}

bytes device_fixture::download(const void* memory, std::size_t size) {
  bytes values(size);
  wait(copy(queue, values.data(), memory, size));
  return values;
}

pi_event_status device_fixture::status(pi_event event) {
  std::uint64_t value = 0;
  CALL(piEventGetInfo, event, PI_EVENT_INFO_STATUS, sizeof value, &value, nullptr);
  return static_cast<pi_event_status>(value);
}

} // namespace conformance
