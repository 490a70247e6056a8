#include "objects/command_group.hpp"
#include "objects/stream_text.hpp"
#include "support/error.hpp"
#include "trace/call_trace.hpp"

namespace sycl::detail {
namespace {

std::atomic<std::uint64_t> stream_count = 0;

stream_record* allocate_records(lane_set& lanes, std::size_t capacity) {
  void* memory = nullptr;
  if (capacity < PTRDIFF_MAX / sizeof(stream_record)) {
    memory = lanes.context().allocate(PI_USM_DEVICE, &lanes.device(),
                                      (capacity + 1) * sizeof(stream_record), 0);
  }
  if (memory == nullptr) {
    throw_error(errc::memory_allocation, "a stream of ", describe_size(capacity), " needs ",
                sizeof(stream_record), " times that, but ", lanes.device().label(),
                " has not that much memory free");
  }
  return static_cast<stream_record*>(memory);
}

} // namespace

stream_impl::stream_impl(lane_set& lanes, std::size_t capacity)
    : log{allocate_records(lanes, capacity), capacity, stream_count++}, lanes_(&lanes) {}

stream_impl::~stream_impl() {
  try {
    lanes_->context().free(log.records);
  } catch (const exception&) { // A device that has failed cannot free, and says so elsewhere.
  }
}

ref<event_impl> stream_impl::clear() {
  std::byte zero{};
  return submit(*lanes_, {pattern_fill{log.records, sizeof(stream_record)}, {&zero, 1}}, {});
}

ref<event_impl> stream_impl::print_after(const ref<event_impl>& kernel) {
  event_impl* const dependencies[] = {kernel.get()};
  ref<event_impl> printing =
      submit_host(lanes_.get(), [self = ref(this)] { self->print(); }, dependencies);
  printing->stands_for = kernel->stands_for ? kernel->stands_for : kernel;
  return printing;
}

void stream_impl::read(stream_record* into, std::size_t first, std::size_t count) {
  const linear_copy copy{into, log.records + first, count * sizeof(stream_record)};
  if (count > 0) submit(*lanes_, {.action = copy, .is_implicit = true}, {})->wait();
}

void stream_impl::print() {
  const bool is_in_reach = lanes_->device().has(PI_FEATURE_HOST_MEMORY);
  stream_record header{};
  if (is_in_reach)
    header = *log.records;
  else
    read(&header, 0, 1);
  const std::size_t count = std::min(header.value, log.capacity);
  std::vector<stream_record> copies(is_in_reach ? 0 : count);
  read(copies.data(), 1, copies.size());
  write_record(text_of({is_in_reach ? log.records + 1 : copies.data(), count}));
  if (header.value > count)
    warn(concat("a kernel wrote more than the ", log.capacity,
                " characters that its stream was made for, and the rest is left out"));
}

stream_log open_stream(handler& cgh, std::size_t capacity) {
  return group_of(cgh).add_stream(capacity).log;
}

void print_at_once(const stream_record& record) { write_record(text_of({&record, 1})); }

} // namespace sycl::detail
