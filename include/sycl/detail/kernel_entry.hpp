// Where a kernel crosses from the host compilation to the device compilation. The Clang plugin
// (compiler/plugin) knows `kernel_key`, `kernel_of` and the symbols below by name.
#pragma once

#if defined(__PISYCL__) && !defined(__SYCL_DEVICE_ONLY__)
/// This translation unit's device image. The plugin defines it, with internal linkage.
extern "C" [[gnu::visibility("hidden")]] const struct pi_image __pisycl_image;
#endif

struct pi_image;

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

/// The record of the kernel that runs `body()`, and whose one argument is the bytes of `body`.
/// `Name` may be incomplete. The host compilation does not instantiate `Body::operator()`.
template <class Name, class Body>
[[gnu::visibility("hidden")]] kernel_record& kernel_of([[maybe_unused]] const Body& body) {
#if defined(__SYCL_DEVICE_ONLY__)
  // Never called: naming it is what emits the kernel.
  (void)&kernel_entry<kernel_key<Name, Body>, Body>;
  static kernel_record record{};
#elif defined(__PISYCL__)
  static kernel_record record{&__pisycl_image,
                              __builtin_sycl_unique_stable_name(kernel_key<Name, Body>), nullptr};
#else
  static kernel_record record{};
#endif
  return record;
}

} // namespace sycl::detail
