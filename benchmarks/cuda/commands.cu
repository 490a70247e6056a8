#include "../cases/implementation.hpp"
#include "stream.cuh"

namespace bench::device {

std::string name() {
  cudaDeviceProp properties;
  check(cudaGetDeviceProperties(&properties, 0));
  return properties.name;
}

bool is_gpu() { return true; }

void* allocate(std::size_t bytes) {
  void* memory;
  check(cudaMalloc(&memory, bytes));
  return memory;
}

void* allocate_pinned(std::size_t bytes) {
  void* memory;
  check(cudaMallocHost(&memory, bytes));
  return memory;
}

void free(void* memory) { cudaFree(memory); }
void free_pinned(void* memory) { cudaFreeHost(memory); }

void copy(void* to, const void* from, std::size_t bytes) {
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream()));
  wait();
}

void set(void* memory, int byte, std::size_t bytes) {
  check(cudaMemsetAsync(memory, byte, bytes, stream()));
}

void wait() {
  check(cudaGetLastError());
  check(cudaStreamSynchronize(stream()));
}

} // namespace bench::device

namespace bench::commands {
namespace {

__global__ void add_one(int* counters) { ++counters[threadIdx.x]; }

} // namespace

void increment(int* counter) {
  add_one<<<1, 1, 0, stream()>>>(counter);
  device::wait();
}

void increment_in_host_task(int* host_counter) {
  check(cudaLaunchHostFunc(
      stream(), [](void* counter) { ++*static_cast<int*>(counter); }, host_counter));
  device::wait();
}

void chain_in_order(int* counters, int length) {
  for (int link = 0; link < length; ++link) add_one<<<1, chain_items, 0, stream()>>>(counters);
  device::wait();
}

void chain_events(int* counters, int length) {
  cudaEvent_t last;
  check(cudaEventCreateWithFlags(&last, cudaEventDisableTiming));
  for (int link = 0; link < length; ++link) {
    add_one<<<1, chain_items, 0, stream()>>>(counters);
    check(cudaEventRecord(last, stream()));
  }
  check(cudaEventSynchronize(last));
  check(cudaEventDestroy(last));
}

/// CUDA has no buffers: a program keeps its own device copy, and the stream orders the kernels.
void chain_buffers(int* host_counters, int length) {
  constexpr std::size_t bytes = chain_items * sizeof(int);
  static int* const counters = static_cast<int*>(device::allocate(bytes));
  device::copy(counters, host_counters, bytes);
  chain_in_order(counters, length);
  device::copy(host_counters, counters, bytes);
}

} // namespace bench::commands
