#pragma once

#include "module.hpp"

#include <optional>

namespace ze_test {

struct argument {
  argument_kind kind;
  /// The size of a value, or of local memory.
  size_t size = 0;
  std::string value;
  const void* pointer = nullptr;
};

struct kernel final : object {
  static constexpr const char* noun = "kernel";
  device_module& source() const { return static_cast<device_module&>(*parent); }

  const kernel_signature* signature = nullptr;
  std::vector<std::optional<argument>> arguments;
  /// Zero until it is set.
  std::array<uint32_t, 3> group_size{};
  ze_kernel_indirect_access_flags_t indirect_access = 0;
  cl_ulong static_local_memory = 0;

  opencl_owner<cl_kernel> native;
  /// Guards the arguments of `native`, which workers set without the driver's lock.
  std::mutex native_lock;
};

} // namespace ze_test
