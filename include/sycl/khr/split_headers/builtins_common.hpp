#pragma once

#include <sycl/builtins/common.hpp>
#include <sycl/khr/split_headers/version.hpp>
