// What a GPU plugin needs of its vendor's driver. Each backend defines these.
//
// A call that fails throws pi::error. One that takes no device or context acts on the thread's
// current context. Once the driver has shut down at exit, waits and queries find all work done.
#pragma once

#include "common/grid.hpp"

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pi::gpu::driver {

using context = struct native_context*;
using stream = struct native_stream*;
using event = struct native_event*;
using module = struct native_module*;
using function = struct native_function*;
using array = struct native_array*;
using pi::extent;

struct device_properties {
  int ordinal;
  std::string name;
  std::string version;
  std::string architecture;
  std::uint64_t features; ///< pi_device_feature bits.
  std::uint32_t compute_units;
  std::uint32_t warp_size;
  extent max_block_size;
  extent max_grid_size;
  std::size_t memory_size;
  std::size_t cache_size;
  std::size_t local_memory_size;
  std::size_t max_pitch;
  std::size_t cache_line_size;
  std::size_t max_parameter_size; ///< Of all arguments of a kernel together.
  std::uint32_t timer_resolution_ns;

  grid_limits limits() const {
    return {compute_units, warp_size, max_block_size, max_grid_size, local_memory_size};
  }
};

struct platform_properties {
  std::string name;
  std::string vendor;
  std::string version;
  std::uint32_t vendor_id;
  pi_binary_format binary_format;
  std::vector<device_properties> devices;
};

/// Loads and starts the driver. Throws PI_ERROR_DEVICE_NOT_FOUND if no device is usable.
platform_properties start();
/// Apart from the properties, since the driver takes milliseconds over it.
std::uint32_t clock_mhz(int ordinal);
std::string pci_address(int ordinal);

/// The device's context that the whole process shares, other GPU libraries included.
context retain_context(int ordinal);
void release_context(int ordinal) noexcept;
/// Makes `next` current on this thread, and gives the context that was.
context exchange_context(context next) noexcept;
void synchronize_context() noexcept;
int current_ordinal();
std::size_t printf_buffer_size();
std::size_t free_memory();

/// Of all that `allocate` returns.
inline constexpr std::size_t allocation_alignment = 256;
/// Gives null if memory is exhausted. All devices can use host memory.
void* allocate(pi_usm_kind kind, std::size_t size);
void release(pi_usm_kind kind, void* memory) noexcept;
struct found_memory {
  int ordinal;
  void* base;
  std::size_t size;
};
/// Throws PI_ERROR_INVALID_VALUE unless `address` is within an allocation of a device.
found_memory find_memory(const void* address);

stream create_stream();
void destroy(stream handle) noexcept;
void synchronize(stream handle);
/// Work that a fault has ended counts as done.
bool is_done(stream handle) noexcept;
context context_of(stream handle);
void wait_for(stream waiter, event awaited);

event create_event(bool is_timed);
void destroy(event handle) noexcept;
void record(event handle, stream after);
void synchronize(event handle);
bool is_done(event handle) noexcept;
/// Both are timed and done. Negative if `to` came first.
std::int64_t elapsed_ns(event from, event to);

struct function_properties {
  std::uint32_t max_block_size;
  std::size_t local_memory_size;
  std::size_t private_memory_size;
};

/// Its last owner unloads it, and needs its context current.
using loaded_module = std::shared_ptr<native_module>;

/// `binary` has a zero byte after its end, and outlives the module.
loaded_module load(std::string_view binary);
function find_function(module in, const std::string& symbol);
/// Throws PI_ERROR_UNSUPPORTED if the driver does not tell.
std::vector<std::string> function_names(module in);
function_properties describe(function handle);
/// Absent if the driver does not tell.
std::optional<std::vector<std::size_t>> parameter_sizes(function handle);
/// Lets launches ask for up to `size` bytes of local memory.
void allow_local_memory(function handle, std::size_t size);
/// `waits_itself` is as in pi/gpu_kernel.h.
void launch(stream on, function handle, const extent& grid, const extent& block,
            std::size_t local_memory_size, void** arguments, bool waits_itself = false);

/// Holds the kernel `fill(uint64_t* words, uint64_t count, uint64_t even, uint64_t odd)`, which
/// writes `even` and `odd` in turn and takes any one-dimensional grid. Null if the backend has
/// none.
extern const char* const fill_binary;

/// Whether a copy of this host memory goes through pinned memory of the driver's.
bool would_stage(const void* memory);
/// May block if either side is pageable.
void copy(stream on, void* destination, const void* source, std::size_t size);
/// Each slice pitch is a multiple of its row pitch, which is at most `max_pitch`.
void copy(stream on, const pi_rect_copy& rectangle);
/// `width` is 1, 2 or 4 bytes, and `destination` is aligned to it.
void fill(stream on, void* destination, std::uint32_t value, std::size_t width, std::size_t count);
/// These two take shared memory.
void prefetch(stream on, const void* memory, std::size_t size, int ordinal);
void advise(const void* memory, std::size_t size, std::int32_t advice, int ordinal);

/// Texels, and the texture or surface through which kernels use them.
struct image {
  pi_image_desc desc;
  array texels;
  std::optional<std::uint64_t> handle;
};
/// Throws PI_ERROR_UNSUPPORTED if the device takes no such image.
image create_image(const pi_image_desc& desc);
/// Gives all but the pitches. Throws PI_ERROR_UNSUPPORTED unless SYCL has its format.
pi_image_desc describe(array texels);
void destroy(const image& made) noexcept;
/// These may block, as `copy` does.
void write_image(stream on, const image& destination, const void* source);
void read_image(stream on, const image& source, void* destination);

} // namespace pi::gpu::driver
