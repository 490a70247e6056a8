#pragma once

#include <sycl/builtins/libm.hpp>
#include <sycl/builtins/math.hpp>
#include <sycl/builtins/native.hpp>
#include <sycl/builtins/two_results.hpp>
#include <sycl/khr/split_headers/version.hpp>
