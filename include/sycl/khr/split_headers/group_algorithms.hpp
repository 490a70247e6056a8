#pragma once

#include <sycl/joint_algorithm.hpp>
#include <sycl/khr/split_headers/version.hpp>
