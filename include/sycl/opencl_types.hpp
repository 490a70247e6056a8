// The types of OpenCL C.
#pragma once

#include <sycl/vec.hpp>

namespace sycl::opencl {

using cl_bool = bool;
using cl_char = std::int8_t;
using cl_uchar = std::uint8_t;
using cl_short = std::int16_t;
using cl_ushort = std::uint16_t;
using cl_int = std::int32_t;
using cl_uint = std::uint32_t;
using cl_long = std::int64_t;
using cl_ulong = std::uint64_t;
using cl_half = half;
using cl_float = float;
using cl_double = double;

} // namespace sycl::opencl

namespace sycl {

// From SYCL 1.2.1, such as cl_float4.
PISYCL_ARRAY_ALIASES(vec, cl_)

} // namespace sycl
