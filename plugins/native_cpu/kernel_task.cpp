#include "common/checks.hpp"
#include "common/error.hpp"
#include "device.hpp"
#include "tasks.hpp"

#include <algorithm>
#include <cstring>
#include <xmmintrin.h>

namespace pi::cpu {
namespace {

static_assert(line_size % PI_CPU_ALIGNMENT == 0);

/// A few microseconds' worth of vector instructions.
constexpr std::uint64_t tiny_instructions = 16'384;

/// Fewer work-items neither overflow the cache nor make plenty of chunks.
constexpr std::uint64_t many_items = 65'536;

/// Kernels run on the program's threads too, whose rounding mode, flushing of denormals or traps
/// must not reach them.
class default_floating_point {
public:
  default_floating_point() {
    if ((saved_ & ~flag_bits) != standard) _mm_setcsr(standard);
  }
  default_floating_point(const default_floating_point&) = delete;
  default_floating_point& operator=(const default_floating_point&) = delete;
  ~default_floating_point() {
    if ((saved_ & ~flag_bits) != standard) _mm_setcsr(saved_);
  }

private:
  static constexpr unsigned flag_bits = 0x3f;
  static constexpr unsigned standard = 0x1f80;
  const unsigned saved_ = _mm_getcsr();
};

/// For a kernel whose units are work-items.
std::uint64_t granule_for(const pi_cpu_kernel& code, std::uint64_t items, unsigned threads) {
  // Whole cache lines, even of bytes.
  if (items >= many_items) return 4 * code.width;
  // A few work-items with long loops gain more from threads than from lanes.
  const bool are_few = items < code.width || items <= 2 * threads;
  return code.cost == 0 && are_few ? (items - 1) / threads + 1 : code.width;
}

const void* copy_closure(const pi_launch& launch, scratch& storage) {
  if (launch.num_args == 0) return nullptr;
  if (launch.num_args > 1)
    throw error(PI_ERROR_INVALID_KERNEL_ARGS, "a CPU kernel has one argument");
  const auto [data, size] = launch.args[0];
  if (size > max_closure_size)
    throw error(PI_ERROR_INVALID_KERNEL_ARGS, "the kernel captures " + std::to_string(size) +
                                                  " bytes, but the CPU device allows " +
                                                  std::to_string(max_closure_size));
  return size == 0 ? nullptr : std::memcpy(storage.reserve(size), data, size);
}

} // namespace

kernel_task::kernel_task(pi_device device, pi_kernel kernel, const pi_launch& launch,
                         scratch& storage, failure_log& failures, std::uint64_t sequence)
    : kernel_(kernel), closure_(copy_closure(launch, storage)), failures_(&failures),
      sequence_(sequence) {
  const pi_cpu_kernel& code = kernel->code;
  items = check_launch(launch, PI_CPU_MAX_WORK_GROUP_SIZE, max_local_memory_size);
  cache_size = items >= many_items ? device->cache_size() : UINT64_MAX;
  ns_per_item = &kernel->ns_per_item;
  for (const int axis : {0, 1, 2}) {
    global_size[axis] = launch.global_size[axis];
    local_size[axis] = std::max(launch.local_size[axis], 1U);
  }
  fail = [](const pi_cpu_launch* failed, const char* message, const char* file,
            std::uint32_t line) {
    const auto& self = *static_cast<const kernel_task*>(failed);
    self.failures_->add(self.sequence_, self.kernel_->name, message, file, line);
  };

  std::uint64_t vectors_per_unit = 1;
  if (code.runs_groups) {
    vectors_per_unit = ((local_size[0] - 1) / code.width + 1) * local_size[1] * local_size[2];
    units = items / (local_size[0] * local_size[1] * local_size[2]);
  } else {
    units = items;
    granule = granule_for(code, items, device->limits.cores);
  }
  local_memory_size = (launch.local_memory_size + line_size - 1) / line_size * line_size;
  private_memory_size = code.private_size + code.private_size_per_vector * vectors_per_unit;

  // Only a kernel without loops is certain to be short, whatever it did last time.
  if (code.cost == 0 || code.cost > tiny_instructions || items > tiny_instructions * code.width)
    return;
  const auto vectors = code.runs_groups ? units * vectors_per_unit : items / code.width + 1;
  is_tiny = vectors * code.cost <= tiny_instructions;
}

void kernel_task::run(std::uint64_t begin, std::uint64_t end, scratch& memory) const noexcept {
  std::byte* local_memory = nullptr;
  try {
    local_memory = memory.reserve(local_memory_size + private_memory_size);
  } catch (const std::bad_alloc&) {
    return fail(this, "there is no memory for its local and private variables", nullptr, 0);
  }
  const default_floating_point environment;
  kernel_->code.run(closure_, this, begin, end, local_memory, local_memory + local_memory_size);
}

} // namespace pi::cpu
