// What each JIT target supplies to device code. All else in a kernel is written over these, Clang's
// __scoped_atomic builtins, LLVM's generic intrinsics and the C math library.
//
// They exist on the device only, and a kernel that names one must not be run on the host. An
// argument marked "constant" must fold to one once the kernel is inlined.
#pragma once

#include <cstddef>
#include <cstdint>

namespace sycl::detail {

/// Integers are signed for `min` and `max`. On floats those two ignore a NaN.
enum class collective_op : int { add, mul, min, max, umin, umax, bit_and, bit_or, bit_xor };
enum class collective_form : int { reduce, inclusive_scan, exclusive_scan };
enum class collective_scope : int { sub_group, work_group };
using texel_words [[gnu::vector_size(16)]] = std::uint32_t;
enum class memory_space : int { global, local, of_work_item };

} // namespace sycl::detail

extern "C" {

// `axis` is constant. Axis 0 varies fastest, so it is SYCL's last dimension.
[[gnu::const]] std::size_t __pisycl_global_id(int axis) noexcept;
[[gnu::const]] std::size_t __pisycl_global_size(int axis) noexcept;
[[gnu::const]] std::size_t __pisycl_local_id(int axis) noexcept;
[[gnu::const]] std::size_t __pisycl_local_size(int axis) noexcept;
[[gnu::const]] std::size_t __pisycl_group_id(int axis) noexcept;
[[gnu::const]] std::size_t __pisycl_group_count(int axis) noexcept;

// Sub-groups cut a work-group, in the order of its linear ids, into runs of this size. Only the
// last may be shorter. It is a power of two, at most 64.
[[gnu::const]] std::uint32_t __pisycl_sub_group_max_size() noexcept;
[[gnu::const]] std::uint32_t __pisycl_sub_group_id() noexcept;
[[gnu::const]] std::uint32_t __pisycl_sub_group_lane() noexcept;

/// The launch's local memory, aligned to 128 bytes.
[[gnu::const]] void* __pisycl_local_memory() noexcept;
/// Further local memory for group algorithms, aligned to 128 bytes. `size` is constant, and all
/// calls of a kernel get the same block.
[[gnu::const]] void* __pisycl_group_scratch(std::size_t size) noexcept;

/// A block of the work-item's own, aligned to 8, that is zero when it starts. `size` is constant,
/// and all calls of a kernel get the same block.
[[gnu::const]] void* __pisycl_item_state(std::size_t size) noexcept;
[[gnu::const]] sycl::detail::memory_space __pisycl_space_of(const volatile void* address) noexcept;

/// Does nothing. It gives a kernel PI_PROPERTY_BUFFER_POINTERS.
void __pisycl_take_buffer_pointer() noexcept;

// A kernel that calls the first of these is hierarchical. It runs as one work-item with a local
// size of 1, whose variables the work-group shares. The exception is a function that begins and
// ends with the next two, which all work-items run. It must not have been inlined.
std::size_t __pisycl_hierarchy_size(int axis) noexcept;
void __pisycl_begin_items() noexcept;
void __pisycl_end_items() noexcept;
/// Gives each call its own offset into the arena, of which each work-item has one. Both arguments
/// are constant.
std::size_t __pisycl_reserve_in_arena(std::size_t size, std::size_t alignment) noexcept;
[[gnu::const]] void* __pisycl_arena() noexcept;

// Each also orders the group's accesses to local and global memory.
void __pisycl_work_group_barrier() noexcept;
void __pisycl_sub_group_barrier() noexcept;

// The whole sub-group calls these together. A `lane` outside it gives an unspecified value.
std::uint32_t __pisycl_shuffle(std::uint32_t value, std::uint32_t lane) noexcept;
std::uint64_t __pisycl_ballot(bool predicate) noexcept;

/// How many rounds a loop should make, if it counts up to this, for its loads of consecutive
/// elements to merge into the widest. It is a power of two, and a constant after the JIT.
[[gnu::const]] std::size_t __pisycl_run_length() noexcept;

/// Whether work-items are the SIMD lanes of a CPU. It is a constant after the JIT.
[[gnu::const]] bool __pisycl_is_cpu() noexcept;
/// Whether the target supplies the collectives below. It is a constant after the JIT.
[[gnu::const]] bool __pisycl_has_collectives() noexcept;

// The whole group calls these together, and all arguments but `value` are constant. An exclusive
// scan gives the first work-item the operation's identity. They order no memory.
#define PISYCL_COLLECTIVE(type, suffix)                                                            \
  type __pisycl_collective_##suffix(type value, sycl::detail::collective_op op,                    \
                                    sycl::detail::collective_form form,                            \
                                    sycl::detail::collective_scope scope) noexcept
PISYCL_COLLECTIVE(std::uint32_t, i32);
PISYCL_COLLECTIVE(std::uint64_t, i64);
PISYCL_COLLECTIVE(float, f32);
PISYCL_COLLECTIVE(double, f64);
#undef PISYCL_COLLECTIVE

/// Whether the target supplies the three below. It is a constant after the JIT.
[[gnu::const]] bool __pisycl_has_textures() noexcept;
// `handle` is from piMemImageCreate, and the next two arguments are constant.
/// Gives the bits of the four channels, as integers or as floats.
sycl::detail::texel_words __pisycl_sample(std::uint64_t handle, int dimensions, bool as_floats,
                                          float x, float y, float z) noexcept;
// These move a texel of 1, 2 or 4 words as it is. It must be within the image.
sycl::detail::texel_words __pisycl_load_texel(std::uint64_t handle, int dimensions, int words,
                                              int x, int y, int z) noexcept;
void __pisycl_store_texel(std::uint64_t handle, int dimensions, int words, int x, int y, int z,
                          sycl::detail::texel_words value) noexcept;

/// Within 2 ulp.
[[gnu::const]] float __pisycl_rsqrt(float x) noexcept;

// The target's fastest form, with an accuracy and a range of its choice.
[[gnu::const]] float __pisycl_native_rsqrt(float x) noexcept;
[[gnu::const]] float __pisycl_native_sqrt(float x) noexcept;
[[gnu::const]] float __pisycl_native_divide(float x, float y) noexcept;
[[gnu::const]] float __pisycl_native_exp2(float x) noexcept;
[[gnu::const]] float __pisycl_native_log2(float x) noexcept;
[[gnu::const]] float __pisycl_native_sin(float x) noexcept;
[[gnu::const]] float __pisycl_native_cos(float x) noexcept;
}
