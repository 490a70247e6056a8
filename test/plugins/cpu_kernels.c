/* Kernels that hand each call to a function of the test, named at the start of the closure. */
#include <pi/cpu_kernel.h>

typedef void body(const void*, const pi_cpu_launch*, uint64_t, uint64_t, void*, void*);

static void forward(const void* closure, const pi_cpu_launch* launch, uint64_t begin, uint64_t end,
                    void* local_memory, void* private_memory) {
  (*(body* const*)closure)(closure, launch, begin, end, local_memory, private_memory);
}

#define KERNEL(name) const pi_cpu_kernel name __asm__(#name PI_CPU_KERNEL_SUFFIX)

KERNEL(straight) = {.run = forward, .width = 8, .cost = 10};
KERNEL(looping) = {.run = forward, .width = 8};
KERNEL(grouped) = {.run = forward,
                   .runs_groups = 1,
                   .width = 8,
                   .private_size = 128,
                   .private_size_per_vector = 64};
KERNEL(greedy) = {.run = forward, .width = 8, .private_size = 1ULL << 60};
