// All of SYCL.
#pragma once

#if __cplusplus < 201703L
#error "SYCL 2020 needs C++17 or later: use -std=c++17"
#endif

#ifndef SYCL_LANGUAGE_VERSION
#define SYCL_LANGUAGE_VERSION 202012L
#endif
#define SYCL_IMPLEMENTATION_PISYCL 1
#define SYCL_KHR_DEFAULT_CONTEXT 1
#define SYCL_KHR_QUEUE_EMPTY_QUERY 1
#define SYCL_KHR_QUEUE_FLUSH 1

#include <sycl/accessor.hpp>
#include <sycl/buffer.hpp>
#include <sycl/detail/device_library.hpp>
#include <sycl/ext/oneapi/filter_selector.hpp>
#include <sycl/host_accessor.hpp>
#include <sycl/image.hpp>
#include <sycl/interop.hpp>
#include <sycl/kernel_bundle.hpp>
#include <sycl/local_accessor.hpp>
#include <sycl/queue.hpp>
#include <sycl/usm.hpp>
#include <sycl/usm_allocator.hpp>

// Programs written for other implementations rely on getting these.
#include <cassert>
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstring>
#include <iostream>
