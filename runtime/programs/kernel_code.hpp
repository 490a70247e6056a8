#pragma once

#include <sycl/detail/kernel_entry.hpp>

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace sycl::detail {

/// All that a device needs to build a kernel, copied out of the images on its first use. It is
/// never freed, and a library that is loaded again finds the same one.
struct kernel_code {
  /// Counts from 0 in the order of first use.
  std::size_t index = 0;
  std::string entry;
  std::string description;
  /// The first defines the kernel, and the rest what it imports.
  std::vector<std::string> binaries;
  /// Of the entry and the binaries.
  std::array<std::uint64_t, 2> hash{};
  /// In the order of SYCL's dimensions. Empty for any.
  std::vector<std::uint64_t> required_work_group_size;
  /// 0 for any.
  std::uint64_t required_sub_group_size = 0;
  /// Bit n is set if a device needs sycl::aspect n to run it.
  std::uint64_t aspects = 0;
  /// It asks an accessor for the start of its buffer, so it can reach past the accessor's range.
  bool takes_buffer_pointers = false;
  /// It is known not to wait for another kernel, or for the host.
  bool is_independent = true;
  /// It is the driver's own, and has only a name. A bundle holds its handle.
  bool is_native = false;
  /// The names of the specialization constants that it reads, sorted.
  std::vector<std::string> constants;

  /// Whether the JIT can read all of it.
  bool is_bitcode() const;
};

/// The kernels of all loaded images, each once.
std::vector<const kernel_code*> all_kernels();

/// Null if no loaded image has a kernel of that name.
const kernel_code* find_kernel(const kernel_name& name);

const kernel_code& load_code(kernel_record& record);

/// Takes no lock after the record's first use. Throws errc::kernel_not_supported if the record has
/// no image, and errc::build if the kernel's imports do not resolve.
inline const kernel_code& code_of(kernel_record& record) {
  if (const void* code = __atomic_load_n(&record.code, __ATOMIC_ACQUIRE)) [[likely]]
    return *static_cast<const kernel_code*>(code);
  return load_code(record);
}

} // namespace sycl::detail
