#pragma once

#include <sycl/h_item.hpp>
#include <sycl/khr/split_headers/version.hpp>
