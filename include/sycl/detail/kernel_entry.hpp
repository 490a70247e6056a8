// Where a kernel crosses from the host compilation to the device compilation. The Clang plugin
// (compiler/plugin) knows `record_of`, `unnamed_kernel` and `__pisycl_image` by name.
#pragma once

struct pi_image;

#ifdef __PISYCL__
// Clang lets a plugin's attribute follow a parameter list only as an annotation, whose first
// argument is a string.
#define reqd_work_group_size(...) reqd_work_group_size("reqd_work_group_size", __VA_ARGS__)
#define work_group_size_hint(...) work_group_size_hint("work_group_size_hint", __VA_ARGS__)
#define reqd_sub_group_size(...) reqd_sub_group_size("reqd_sub_group_size", __VA_ARGS__)
#define device_has(...) device_has("device_has" __VA_OPT__(, ) __VA_ARGS__)
#define vec_type_hint(...) pisycl_ignored("vec_type_hint")

/// This translation unit's device image. The plugin defines it, with internal linkage.
extern "C" [[gnu::visibility("hidden")]] const pi_image __pisycl_image;

// The host's preprocessed text lacks the device-only code, so it must not be a cache key. These
// words make ccache compile afresh, except in its depend mode, which sees every file.
static_assert(true, ".incbin \"device image\"");
#endif

namespace sycl::detail {

/// The name of a kernel that the user did not name.
struct unnamed_kernel;

/// How the runtime finds a kernel. It is constant-initialized, so it is usable from any static
/// constructor or destructor, and it lives as long as the program or library that holds it.
struct kernel_record {
  const pi_image* image; ///< Null if the source was not compiled by sycl++.
  const char* entry;     ///< The kernel's name in `image`.
  const void* code;      ///< The runtime's, which sets it on first use.
};

template <class Name, class Body>
struct kernel_key;

#ifdef __SYCL_DEVICE_ONLY__
template <class Key, class Body>
[[clang::sycl_kernel_entry_point(Key)]] void kernel_entry(const Body body) {
  body();
}
#endif

template <class Key, class Body>
[[gnu::visibility("hidden")]] kernel_record& record_of() {
#if defined(__SYCL_DEVICE_ONLY__)
  (void)&kernel_entry<Key, Body>; // Naming it is what emits the kernel.
  static kernel_record record{};
#elif defined(__PISYCL__)
  static kernel_record record{&__pisycl_image, __builtin_sycl_unique_stable_name(Key), nullptr};
#else
  static kernel_record record{};
#endif
  return record;
}

/// The record of the kernel that runs `body()`, and whose one argument is the bytes of `body`.
/// `Name` may be incomplete. The host compilation does not instantiate `Body::operator()`.
template <class Name, class Body>
kernel_record& kernel_of(const Body& /*body*/) {
  return record_of<kernel_key<Name, Body>, Body>();
}

/// How the runtime finds a kernel by the type that names it.
struct kernel_name {
  const pi_image* image; ///< The asker's, which is searched first. It may be null.
  const char* mangled;
};

template <class Name>
kernel_name name_of() {
#ifdef __PISYCL__
  return {&__pisycl_image, __builtin_sycl_unique_stable_name(Name)};
#else
  return {nullptr, "?"};
#endif
}

} // namespace sycl::detail
