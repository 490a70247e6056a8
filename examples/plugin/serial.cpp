// A whole PI plugin: the backend "serial" runs each command at once, on the thread that enqueues
// it. It asks the JIT for x86-64 code, so any SYCL program runs on it:
//
//     PISYCL_PLUGINS=build/libpi_serial.so ONEAPI_DEVICE_SELECTOR=serial:0 ./app
//
// pi/entry_points.def has the contract of each entry.
#include <pi/cpu_kernel.h>
#include <pi/elf.h>
#include <pi/pi.h>

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cfenv>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

namespace {

constexpr std::uint64_t local_memory_limit = 64 << 10;
constexpr std::uint64_t closure_limit = 64 << 10;

/// Entries throw this, and `guarded` turns it into a result.
struct failure {
  pi_result result;
  std::string message;
};

void require(bool holds, pi_result result, const char* message) {
  if (!holds) throw failure{result, message};
}

// A plugin is called after static objects are destroyed, so it has none with a destructor.
thread_local char last_error[512];

/// No exception may cross the table.
template <auto Entry, class... Args>
pi_result guarded(Args... args) noexcept {
  const auto fail = [](pi_result result, const char* message) {
    std::snprintf(last_error, sizeof last_error, "%s", message);
    return result;
  };
  try {
    Entry(args...);
    return PI_SUCCESS;
  } catch (const failure& error) {
    return fail(error.result, error.message.c_str());
  } catch (const std::bad_alloc&) {
    return fail(PI_ERROR_OUT_OF_HOST_MEMORY, "out of memory");
  }
}

struct counted {
  std::atomic<std::size_t> references = 1;
};

template <class Object>
void retain(Object* object) {
  ++object->references;
}

template <class Object>
void release(Object* object) {
  if (--object->references == 0) delete object;
}

using block = std::unique_ptr<std::byte, void (*)(void*)>;

std::uint64_t memory_size() { return sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE); }

block allocate(std::size_t size, std::size_t alignment = PI_CPU_ALIGNMENT) {
  void* memory = nullptr;
  require(std::max(size, alignment) <= memory_size() &&
              posix_memalign(&memory, alignment, size) == 0,
          PI_ERROR_OUT_OF_DEVICE_MEMORY, "there is not so much memory");
  return {static_cast<std::byte*>(memory), std::free};
}

/// A shared object in a memory file. The file stays open, so that no other gets its path.
struct library {
  library() = default;
  library(const library&) = delete;
  library& operator=(const library&) = delete;
  ~library() {
    if (handle) dlclose(handle);
    close(file);
  }

  int file = memfd_create("serial-kernel", MFD_CLOEXEC);
  void* handle = nullptr;
};

} // namespace

// PI leaves these types to the plugin.
struct pi_platform_t {};
struct pi_device_t {};
struct pi_event_t : counted {};
struct pi_context_t : counted {
  std::mutex mutex;
  std::map<const void*, std::pair<pi_usm_allocation, block>> allocations;
};
struct pi_queue_t : counted {
  std::mutex mutex;
};
struct pi_program_t : counted {
  std::shared_ptr<library> code;
};
struct pi_kernel_t : counted {
  std::shared_ptr<library> code;
  pi_cpu_kernel entry;
};

namespace {

pi_platform_t the_platform;
pi_device_t the_device;

// Queries

/// The last three arguments of an info query.
struct answer {
  std::size_t room;
  void* value;
  std::size_t* size_ret;

  void bytes(const void* data, std::size_t size) const {
    if (size_ret) *size_ret = size;
    if (!value) return;
    require(size <= room, PI_ERROR_INVALID_VALUE, "there is too little room for the answer");
    std::memcpy(value, data, size);
  }
  void text(const char* text) const { bytes(text, std::strlen(text) + 1); }
  template <class... Numbers>
  void number(Numbers... numbers) const {
    const std::array all{static_cast<std::uint64_t>(numbers)...};
    bytes(all.data(), sizeof all);
  }
};

template <class Handle>
void list_one(Handle only, std::uint32_t capacity, Handle* handles, std::uint32_t* count) {
  if (handles && capacity != 0) *handles = only;
  if (count) *count = 1;
}

/// Part of the kernel cache's key. The JIT compiles for this very processor, and machines may share
/// a cache.
std::string architecture() {
  char host[HOST_NAME_MAX + 1] = {};
  gethostname(host, HOST_NAME_MAX);
  return std::string("x86-64 of ") + host;
}

void device_info(pi_device_info name, const answer& give) {
  constexpr auto group_size = PI_CPU_MAX_WORK_GROUP_SIZE;
  switch (name) {
    // clang-format off
  case PI_DEVICE_INFO_TYPE: return give.number(PI_DEVICE_TYPE_ACCELERATOR);
  case PI_DEVICE_INFO_NAME: return give.text("Serial device");
  case PI_DEVICE_INFO_VENDOR: return give.text("PiSYCL");
  case PI_DEVICE_INFO_VERSION:
  case PI_DEVICE_INFO_DRIVER_VERSION: return give.text("1.0");
  case PI_DEVICE_INFO_BINARY_FORMAT: return give.number(PI_BINARY_HOST_ELF);
  case PI_DEVICE_INFO_ARCHITECTURE: return give.text(architecture().c_str());
  case PI_DEVICE_INFO_FEATURES:
    return give.number(PI_FEATURE_FP16 | PI_FEATURE_FP64 | PI_FEATURE_ATOMIC64 |
                       PI_FEATURE_USM_HOST | PI_FEATURE_USM_SHARED | PI_FEATURE_HOST_MEMORY);
  case PI_DEVICE_INFO_COMPUTE_UNITS: return give.number(1);
  case PI_DEVICE_INFO_MAX_WORK_GROUP_SIZE: return give.number(group_size);
  case PI_DEVICE_INFO_MAX_WORK_ITEM_SIZES: return give.number(group_size, group_size, group_size);
  case PI_DEVICE_INFO_SUB_GROUP_SIZES: return give.number(PI_CPU_SUB_GROUP_SIZES);
  case PI_DEVICE_INFO_GLOBAL_MEM_SIZE:
  case PI_DEVICE_INFO_MAX_ALLOC_SIZE: return give.number(memory_size());
  case PI_DEVICE_INFO_LOCAL_MEM_SIZE: return give.number(local_memory_limit);
  case PI_DEVICE_INFO_MAX_PARAMETER_SIZE: return give.number(closure_limit);
  case PI_DEVICE_INFO_VENDOR_ID:
  case PI_DEVICE_INFO_CLOCK_MHZ:
  case PI_DEVICE_INFO_VECTOR_SIZE:
  case PI_DEVICE_INFO_CACHE_SIZE:
  case PI_DEVICE_INFO_CACHE_LINE_SIZE:
  case PI_DEVICE_INFO_TIMER_RESOLUTION_NS: return give.number(0);
  default: throw failure{PI_ERROR_UNSUPPORTED, "unknown query"};
    // clang-format on
  }
}

void kernel_info(pi_kernel kernel, pi_kernel_group_info name, const answer& give) {
  const std::uint64_t lanes = kernel->entry.sub_group_size;
  switch (name) {
    // clang-format off
  case PI_KERNEL_MAX_WORK_GROUP_SIZE: return give.number(PI_CPU_MAX_WORK_GROUP_SIZE);
  case PI_KERNEL_SUB_GROUP_SIZE: return give.number(lanes != 0 ? lanes : PI_CPU_SUB_GROUP_SIZE);
  case PI_KERNEL_LOCAL_MEM_SIZE: return give.number(0);
  case PI_KERNEL_PRIVATE_MEM_SIZE: return give.number(kernel->entry.private_size);
  default: throw failure{PI_ERROR_UNSUPPORTED, "unknown query"};
    // clang-format on
  }
}

// Memory

template <pi_usm_kind Kind>
void usm_allocate(pi_context context, pi_device device, std::size_t size, std::size_t alignment,
                  void** pointer) {
  require(alignment == 0 || std::has_single_bit(alignment), PI_ERROR_INVALID_VALUE,
          "the alignment is not a power of two");
  block memory = allocate(size, std::max<std::size_t>(alignment, PI_CPU_ALIGNMENT));
  *pointer = memory.get();
  const std::scoped_lock lock(context->mutex);
  context->allocations.try_emplace(*pointer, pi_usm_allocation{Kind, device, *pointer, size},
                                   std::move(memory));
}

void usm_free(pi_context context, void* pointer) {
  const std::scoped_lock lock(context->mutex);
  require(context->allocations.erase(pointer) == 1, PI_ERROR_INVALID_VALUE,
          "this is not the start of an allocation");
}

void usm_find(pi_context context, const void* pointer, pi_usm_allocation* found) {
  const std::scoped_lock lock(context->mutex);
  *found = {};
  const auto next = context->allocations.upper_bound(pointer);
  if (next == context->allocations.begin()) return;
  const pi_usm_allocation& below = std::prev(next)->second.first;
  if (pointer < static_cast<const char*>(below.base) + below.size) *found = below;
}

// Programs

void create_program(pi_context, pi_device, const void* binary, std::size_t size,
                    pi_program* program) {
  require(pi_elf_is_complete(binary, size, size), PI_ERROR_INVALID_BINARY, "the binary is not ELF");
  const auto code = std::make_shared<library>();
  require(std::cmp_equal(write(code->file, binary, size), size), PI_ERROR_OUT_OF_RESOURCES,
          "cannot write the binary to a memory file");
  code->handle = dlopen(("/proc/self/fd/" + std::to_string(code->file)).c_str(), RTLD_NOW);
  if (!code->handle) throw failure{PI_ERROR_INVALID_BINARY, dlerror()};
  *program = new pi_program_t{{}, code};
}

void create_kernel(pi_program program, const char* name, pi_kernel* kernel) {
  const void* entry =
      dlsym(program->code->handle, (std::string(name) + PI_CPU_KERNEL_SUFFIX).c_str());
  require(entry, PI_ERROR_INVALID_KERNEL_NAME, "the program has no such kernel");
  *kernel = new pi_kernel_t{{}, program->code, *static_cast<const pi_cpu_kernel*>(entry)};
}

// Commands

/// Every event is complete from the start, so a command has nothing to wait for.
template <class Work>
void run(pi_queue queue, pi_event* event, Work work) {
  const std::scoped_lock lock(queue->mutex);
  work();
  if (event) *event = new pi_event_t;
}

void copy_rectangle(const pi_rect_copy& copy) {
  for (std::size_t slice = 0; slice < copy.size[2]; ++slice)
    for (std::size_t row = 0; row < copy.size[1]; ++row)
      std::copy_n(static_cast<const char*>(copy.source) + slice * copy.source_slice_pitch +
                      row * copy.source_row_pitch,
                  copy.size[0],
                  static_cast<char*>(copy.destination) + slice * copy.destination_slice_pitch +
                      row * copy.destination_row_pitch);
}

void run_kernel(const pi_cpu_kernel& kernel, const pi_launch& launch) {
  struct state : pi_cpu_launch {
    mutable std::string assertion;
  } shape{};
  std::uint64_t items = 1, group_size = 1;
  for (const int axis : {0, 1, 2}) {
    const auto global = shape.global_size[axis] = launch.global_size[axis];
    const auto local = shape.local_size[axis] = std::max(launch.local_size[axis], 1U);
    require(global != 0 && !__builtin_mul_overflow(items, global, &items),
            PI_ERROR_INVALID_GLOBAL_WORK_SIZE, "the range is empty or too large");
    group_size *= local;
    require(global % local == 0 && group_size <= PI_CPU_MAX_WORK_GROUP_SIZE,
            PI_ERROR_INVALID_WORK_GROUP_SIZE,
            "the work-group is too large or does not divide the range");
  }
  require(launch.local_memory_size <= local_memory_limit, PI_ERROR_OUT_OF_RESOURCES,
          "too much local memory");
  require(launch.num_args == 1, PI_ERROR_INVALID_KERNEL_ARGS, "a kernel has one argument");

  const std::uint64_t row = shape.local_size[0];
  const std::uint64_t vectors =
      kernel.runs_groups ? ((row - 1) / kernel.width + 1) * (group_size / row) : 1;
  shape.cache_size = UINT64_MAX;
  shape.local_memory_size = local_memory_limit;
  shape.private_memory_size = kernel.private_size + kernel.private_size_per_vector * vectors;
  shape.fail = [](const pi_cpu_launch* failed, const char* message, const char*, std::uint32_t) {
    static_cast<const state*>(failed)->assertion = std::string("a kernel failed: ") + message;
  };
  const block closure = allocate(launch.args->size), local = allocate(shape.local_memory_size),
              own = allocate(shape.private_memory_size);
  std::memcpy(closure.get(), launch.args->data, launch.args->size);

  std::fenv_t callers;
  std::fegetenv(&callers);
  std::fesetenv(FE_DFL_ENV);
  kernel.run(closure.get(), &shape, 0, kernel.runs_groups ? items / group_size : items, local.get(),
             own.get());
  std::fesetenv(&callers);
  require(shape.assertion.empty(), PI_ERROR_EXECUTION_FAILED, shape.assertion.c_str());
}

// The table

void fill_queries(pi_function_table& table) {
  table.piPluginGetLastError = guarded<[](const char** message, std::int32_t* native_code) {
    *message = last_error;
    *native_code = 0;
  }>;
  table.piTearDown = guarded<[](void*) {}>;
  table.piPlatformsGet = guarded<[](auto... list) { list_one(&the_platform, list...); }>;
  table.piDevicesGet = guarded<[](pi_platform, auto... list) { list_one(&the_device, list...); }>;
  table.piPlatformGetInfo = guarded<[](pi_platform, pi_platform_info name, auto... result) {
    answer{result...}.text(name == PI_PLATFORM_INFO_VERSION ? "1.0" : "Serial");
  }>;
  table.piDeviceGetInfo = guarded<[](pi_device, pi_device_info name, auto... result) {
    device_info(name, {result...});
  }>;
  table.piKernelGetGroupInfo =
      guarded<[](pi_kernel kernel, pi_kernel_group_info name, auto... result) {
        kernel_info(kernel, name, {result...});
      }>;
  table.piEventGetInfo = guarded<[](pi_event, pi_event_info, auto... result) {
    answer{result...}.number(PI_EVENT_COMPLETE);
  }>;
}

void fill_objects(pi_function_table& table) {
  table.piContextCreate = guarded<[](std::uint32_t, const pi_device*, pi_context* context) {
    *context = new pi_context_t;
  }>;
  table.piQueueCreate = guarded<[](pi_context, pi_device, pi_queue_flags, pi_queue* queue) {
    *queue = new pi_queue_t;
  }>;
  table.piProgramCreateWithBinary = guarded<create_program>;
  table.piKernelCreate = guarded<create_kernel>;
#define COUNT_REFERENCES(Object, type)                                                             \
  table.pi##Object##Retain = guarded<retain<type>>;                                                \
  table.pi##Object##Release = guarded<release<type>>
  COUNT_REFERENCES(Context, pi_context_t);
  COUNT_REFERENCES(Queue, pi_queue_t);
  COUNT_REFERENCES(Event, pi_event_t);
  COUNT_REFERENCES(Program, pi_program_t);
  COUNT_REFERENCES(Kernel, pi_kernel_t);

  table.piextUSMDeviceAlloc = guarded<usm_allocate<PI_USM_DEVICE>>;
  table.piextUSMSharedAlloc = guarded<usm_allocate<PI_USM_SHARED>>;
  table.piextUSMHostAlloc = guarded<[](pi_context context, auto... rest) {
    usm_allocate<PI_USM_HOST>(context, nullptr, rest...);
  }>;
  table.piextUSMFree = guarded<usm_free>;
  table.piextUSMGetMemAllocInfo = guarded<usm_find>;
}

void fill_commands(pi_function_table& table) {
  table.piQueueFinish = guarded<[](pi_queue queue) { run(queue, nullptr, [] {}); }>;
  table.piextQueueIsIdle = guarded<[](pi_queue queue, pi_bool* idle) {
    *idle = std::unique_lock(queue->mutex, std::try_to_lock).owns_lock();
  }>;
  table.piEventsWait = guarded<[](std::uint32_t, const pi_event*) {}>;
  table.piEnqueueEventsWait =
      guarded<[](pi_queue queue, auto, auto, pi_event* event) { run(queue, event, [] {}); }>;
  table.piEnqueueKernelLaunch = guarded<[](pi_queue queue, pi_kernel kernel,
                                           const pi_launch* launch, auto, auto, pi_event* event) {
    run(queue, event, [&] { run_kernel(kernel->entry, *launch); });
  }>;
  table.piextUSMEnqueueMemcpy = guarded<[](pi_queue queue, void* to, const void* from,
                                           std::size_t size, auto, auto, pi_event* event) {
    run(queue, event, [&] { copy_rectangle({to, 0, 0, from, 0, 0, {size, 1, 1}}); });
  }>;
  table.piextUSMEnqueueMemcpyRect =
      guarded<[](pi_queue queue, const pi_rect_copy* copy, auto, auto, pi_event* event) {
        run(queue, event, [&] { copy_rectangle(*copy); });
      }>;
  table.piextUSMEnqueueFill =
      guarded<[](pi_queue queue, void* to, const void* pattern, std::size_t size, std::size_t count,
                 auto, auto, pi_event* event) {
        run(queue, event, [&] { copy_rectangle({to, size, 0, pattern, 0, 0, {size, count, 1}}); });
      }>;
}

} // namespace

pi_result piPluginInit(pi_plugin* plugin) {
  plugin->plugin_major = PI_VERSION_MAJOR;
  plugin->plugin_minor = PI_VERSION_MINOR;
  if (plugin->runtime_major != PI_VERSION_MAJOR) return PI_ERROR_INCOMPATIBLE_VERSION;
  plugin->backend = "serial";
  plugin->version = "1.0";

  pi_function_table table{};
  fill_queries(table);
  fill_objects(table);
  fill_commands(table);
  // An older runtime has a shorter table.
  std::memcpy(&plugin->table, &table, std::min(plugin->table_size, sizeof table));
  return PI_SUCCESS;
}
