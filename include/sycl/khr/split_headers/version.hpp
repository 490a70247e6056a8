// The macros that say what this implementation has.
#pragma once

#if __cplusplus < 201703L
#error "SYCL 2020 needs C++17 or later: use -std=c++17"
#endif

#ifndef SYCL_LANGUAGE_VERSION
#define SYCL_LANGUAGE_VERSION 202012L
#endif
// sycl++ defines it to an attribute.
#ifndef SYCL_EXTERNAL
#define SYCL_EXTERNAL
#endif
#define SYCL_IMPLEMENTATION_PISYCL 1
#define SYCL_DEVICE_COPYABLE 1
#define SYCL_FEATURE_SET_FULL 1

#define SYCL_BACKEND_OPENCL 1
#define SYCL_EXT_ONEAPI_BACKEND_HIP 1
#define SYCL_EXT_ONEAPI_BACKEND_LEVEL_ZERO 1
#define SYCL_EXT_ONEAPI_BACKEND_CUDA 1
// The program defines this to get the types of Khronos's draft CUDA backend.
#ifdef SYCL_EXT_ONEAPI_BACKEND_CUDA_EXPERIMENTAL
#define SYCL_BACKEND_CUDA 1
#endif
#define SYCL_EXT_ONEAPI_GRAPH 1
#define SYCL_EXT_ONEAPI_USM_DEVICE_READ_ONLY 1

#define SYCL_KHR_DEFAULT_CONTEXT 1
#define SYCL_KHR_DYNAMIC_ADDRSPACE_CAST 1
#define SYCL_KHR_GROUP_INTERFACE 1
#define SYCL_KHR_MAX_WORK_GROUP_QUERIES 1
#define SYCL_KHR_QUEUE_EMPTY_QUERY 1
#define SYCL_KHR_QUEUE_FLUSH 1
#define SYCL_KHR_SPLIT_HEADERS 1
#define SYCL_KHR_STATIC_ADDRSPACE_CAST 1
#define SYCL_KHR_WORK_ITEM_QUERIES 1
