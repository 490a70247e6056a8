#pragma once

#include "common/ref_counted.hpp"
#include "engine/waiting.hpp"

#include <pi/cpu_kernel.h>
#include <pi/pi.h>

#include <dlfcn.h>
#include <memory>
#include <string>

struct pi_program_t : pi::ref_counted<pi_program_t> {
  explicit pi_program_t(pi_bytes binary);

  const std::unique_ptr<void, int (*)(void*)> library;
};

struct pi_kernel_t : pi::ref_counted<pi_kernel_t> {
  pi_kernel_t(pi_program program, const char* name);

  const pi::ref<pi_program_t> program;
  const std::string name;
  alignas(pi::cpu::line_size) const pi_cpu_kernel code;
  alignas(pi::cpu::line_size) std::atomic<float> ns_per_item{0};
};
