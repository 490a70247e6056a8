// The primitives for both passes of the compiler. The host pass emits copies of kernel code that
// must link though they never run, so there the caller is the only work-item of its launch.
#pragma once

#include <sycl/detail/primitives.hpp>

#ifndef __SYCL_DEVICE_ONLY__
extern "C" {

inline std::size_t __pisycl_global_id(int) noexcept { return 0; }
inline std::size_t __pisycl_global_size(int) noexcept { return 1; }
inline std::size_t __pisycl_local_id(int) noexcept { return 0; }
inline std::size_t __pisycl_local_size(int) noexcept { return 1; }
inline std::size_t __pisycl_group_id(int) noexcept { return 0; }
inline std::size_t __pisycl_group_count(int) noexcept { return 1; }
inline std::uint32_t __pisycl_sub_group_max_size() noexcept { return 1; }
inline std::uint32_t __pisycl_sub_group_id() noexcept { return 0; }
inline std::uint32_t __pisycl_sub_group_lane() noexcept { return 0; }
inline void* __pisycl_local_memory() noexcept { return nullptr; }
inline void* __pisycl_group_scratch(std::size_t) noexcept { return nullptr; }
inline void __pisycl_take_buffer_pointer() noexcept {}
inline std::size_t __pisycl_hierarchy_size(int) noexcept { return 1; }
inline void __pisycl_begin_items() noexcept {}
inline void __pisycl_end_items() noexcept {}
inline std::size_t __pisycl_reserve_in_arena(std::size_t, std::size_t) noexcept { return 0; }
inline void* __pisycl_arena() noexcept { return nullptr; }
inline void __pisycl_work_group_barrier() noexcept {}
inline void __pisycl_sub_group_barrier() noexcept {}
inline std::uint32_t __pisycl_shuffle(std::uint32_t value, std::uint32_t) noexcept { return value; }
inline std::uint64_t __pisycl_ballot(bool predicate) noexcept { return predicate ? 1 : 0; }
inline bool __pisycl_is_cpu() noexcept { return true; }
inline bool __pisycl_has_collectives() noexcept { return false; }
inline void __pisycl_specialize(const char*, void*, std::size_t) noexcept {}

// The math built-ins also serve host code, so these give true values.
inline float __pisycl_rsqrt(float x) noexcept { return 1.0F / __builtin_sqrtf(x); }
inline float __pisycl_native_rsqrt(float x) noexcept { return __pisycl_rsqrt(x); }
inline float __pisycl_native_sqrt(float x) noexcept { return __builtin_sqrtf(x); }
inline float __pisycl_native_divide(float x, float y) noexcept { return x / y; }
inline float __pisycl_native_exp2(float x) noexcept { return __builtin_exp2f(x); }
inline float __pisycl_native_log2(float x) noexcept { return __builtin_log2f(x); }
inline float __pisycl_native_sin(float x) noexcept { return __builtin_sinf(x); }
inline float __pisycl_native_cos(float x) noexcept { return __builtin_cosf(x); }
}
#endif
