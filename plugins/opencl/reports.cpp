#include "opencl/reports.hpp"

#include "opencl/queue.hpp"

namespace pi::opencl {
namespace {

constexpr std::size_t max_copies = 1024;

struct heap_source final : common::memory_source {
  static constexpr std::align_val_t alignment{64};
  void* allocate(std::size_t size) override { return operator new(size, alignment, std::nothrow); }
  void release(void* memory, std::size_t /*size*/) noexcept override {
    operator delete(memory, alignment);
  }
};

std::optional<common::usm_pool> heap_unless_shared(const pi_context_t& context,
                                                   const pi_device_t& device) {
  if (context.usm ? device.get<cl_bitfield>(CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL) &
                        CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL
                  : device.svm & CL_DEVICE_SVM_FINE_GRAIN_BUFFER)
    return std::nullopt;
  return std::make_optional<common::usm_pool>(std::make_unique<heap_source>(),
                                              common::pool_options{64, PI_GPU_PRINT_LOG_SIZE});
}

template <class Report>
Report* allocate(common::usm_pool* pool) {
  if (void* const memory = pool ? pool->allocate(sizeof(Report), 0) : nullptr)
    return static_cast<Report*>(memory);
  throw error(PI_ERROR_OUT_OF_HOST_MEMORY, "no memory is left for a kernel's printf or assert");
}

} // namespace

reports::reports(pi_context_t& context, pi_device_t& device)
    : context_(context), device_(device), heap_(heap_unless_shared(context, device)),
      host_memory_(heap_ ? *heap_ : *context.pool_for(PI_USM_HOST, nullptr)), logs_(host_memory_) {}

reports::~reports() {
  host_memory_.free(failure_);
  context_.memory.free(device_failure_);
  context_.memory.free(device_log_);
}

bool reports::is_full() {
  const std::lock_guard lock(mutex_);
  return logs_.is_full() || copies_.size() >= max_copies;
}

void reports::open(pi_gpu_launch& launch, bool prints, command& before) {
  static constexpr std::uint32_t no_failure = PI_GPU_NO_FAILURE;
  if (!failure_) {
    auto* const fresh = allocate<pi_gpu_failure>(&host_memory_);
    fresh->state = no_failure;
    failure_ = fresh;
  }
  launch.failure = failure_;
  launch.print_log = open_log_ = prints ? logs_.open(launch.number) : nullptr;
  if (!heap_) return;

  common::usm_pool* const own = context_.pool_for(PI_USM_DEVICE, &device_);
  if (!device_failure_) device_failure_ = allocate<pi_gpu_failure>(own);
  launch.failure = device_failure_;
  before.copy(&device_failure_->state, &no_failure, sizeof no_failure);
  if (!prints) return;
  if (!device_log_) device_log_ = allocate<pi_gpu_print_log>(own);
  launch.print_log = device_log_;
  before.copy(device_log_, open_log_, offsetof(pi_gpu_print_log, records));
}

void reports::close(const pi_gpu_launch& launch, command& after) {
  if (!heap_) return;
  if (open_log_) after.copy(open_log_, device_log_, sizeof *device_log_);
  const std::lock_guard lock(mutex_);
  after.copy(&copies_.emplace_back(launch.number, pi_gpu_failure{}).second, device_failure_,
             sizeof *device_failure_);
}

void reports::gather(std::uint64_t last_launch) {
  logs_.flush(last_launch);
  const std::lock_guard lock(mutex_);
  for (; !copies_.empty() && copies_.front().first <= last_launch; copies_.pop_front())
    if (pi_gpu_failure& first = *failure_; first.state == PI_GPU_NO_FAILURE)
      first = copies_.front().second;
}

void reports::report(std::uint64_t last_launch) {
  if (last_launch == 0) return;
  gather(last_launch);
  const std::lock_guard lock(mutex_);
  report_failure(*failure_, last_launch);
}

} // namespace pi::opencl
