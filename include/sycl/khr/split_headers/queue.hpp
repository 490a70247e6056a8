#pragma once

#include <sycl/khr/split_headers/version.hpp>
#include <sycl/properties.hpp>
#include <sycl/queue.hpp>
