#pragma once

#include "opencl/context.hpp"

struct pi_program_t : pi::ref_counted<pi_program_t> {
  /// `device` is the one that it was built for, or null for all of the context.
  pi_program_t(pi_context context, pi_device device, pi::opencl::program_ref handle,
               pi::spirv_traits traits = pi::spirv_traits())
      : context(context), device(device), handle(std::move(handle)), traits(traits) {}

  const pi::ref<pi_context_t> context;
  const pi_device device;
  const pi::opencl::program_ref handle;
  const pi::spirv_traits traits;
  /// The programs that it was linked from.
  std::vector<pi::opencl::program_ref> parts;
};

namespace pi::opencl {

/// Throws unless `owner`, the answer to a query such as CL_QUEUE_CONTEXT, is `context`.
inline void require_owner(const pi_context_t& context, cl_context owner) {
  if (owner != context.handle)
    throw error(PI_ERROR_INVALID_VALUE, "the native object is of another context");
}

} // namespace pi::opencl
