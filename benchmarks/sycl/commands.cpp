#include "../cases/implementation.hpp"
#include "queue.hpp"

namespace bench::device {

std::string name() { return queue().get_device().get_info<sycl::info::device::name>(); }
bool is_gpu() { return queue().get_device().is_gpu(); }

void* allocate(std::size_t bytes) { return sycl::malloc_device(bytes, queue()); }
void free(void* memory) { sycl::free(memory, queue()); }
void* allocate_pinned(std::size_t bytes) { return sycl::malloc_host(bytes, queue()); }
void free_pinned(void* memory) { sycl::free(memory, queue()); }

void copy(void* to, const void* from, std::size_t bytes) { queue().memcpy(to, from, bytes).wait(); }
void set(void* memory, int byte, std::size_t bytes) { queue().memset(memory, byte, bytes); }
void wait() { queue().wait_and_throw(); }

} // namespace bench::device

namespace bench::commands {

void increment(int* counter) {
  queue().single_task([=] { ++*counter; }).wait();
}

void increment_in_host_task(int* host_counter) {
  queue().submit([&](sycl::handler& h) { h.host_task([=] { ++*host_counter; }); }).wait();
}

void chain_in_order(int* counters, int length) {
  sycl::queue& q = queue();
  for (int link = 0; link < length; ++link)
    q.parallel_for(sycl::range{chain_items}, [=](sycl::id<1> i) { ++counters[i]; });
  q.wait();
}

void chain_events(int* counters, int length) {
  sycl::queue& q = out_of_order_queue();
  sycl::event last;
  for (int link = 0; link < length; ++link)
    last = q.parallel_for(sycl::range{chain_items}, last, [=](sycl::id<1> i) { ++counters[i]; });
  last.wait();
}

void chain_buffers(int* host_counters, int length) {
  sycl::queue& q = out_of_order_queue();
  sycl::buffer buffer{host_counters, sycl::range{chain_items}};
  for (int link = 0; link < length; ++link)
    q.submit([&](sycl::handler& h) {
      sycl::accessor counters{buffer, h};
      h.parallel_for(sycl::range{chain_items}, [=](sycl::id<1> i) { ++counters[i]; });
    });
}

} // namespace bench::commands
