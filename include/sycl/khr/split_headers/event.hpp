#pragma once

#include <sycl/event.hpp>
#include <sycl/khr/split_headers/version.hpp>
