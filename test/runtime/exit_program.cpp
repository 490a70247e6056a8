// Ends in the way that its argument names, with work pending.
#include <sycl/sycl.hpp>

#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <optional>
#include <thread>

namespace {

// These are made before the runtime starts, so they are destroyed after its first exit handler.
struct report {
  int value = 0;
  ~report() { std::printf("value %d\n", value); }
} result;
sycl::buffer<int> buffer(&result.value, 1);
std::optional<sycl::queue> queue;

void submit_work() {
  queue->submit([](sycl::handler& cgh) {
    cgh.host_task([] { std::this_thread::sleep_for(std::chrono::milliseconds(30)); });
  });
  for (int i = 0; i < 42; ++i) {
    queue->submit([](sycl::handler& cgh) {
      const sycl::accessor value(buffer, cgh);
      cgh.single_task([=] { ++value[0]; });
    });
  }
  queue->submit([](sycl::handler& cgh) { cgh.host_task([] { std::puts("last task"); }); });
}

} // namespace

int main(int /*argc*/, char** argv) {
  const std::string how = argv[1];
  queue.emplace(sycl::property::queue::in_order());
  submit_work();
  if (how == "destroyed-queue") queue.reset();
  if (how == "exit-in-task") {
    queue->submit([](sycl::handler& cgh) { cgh.host_task([] { std::exit(0); }); });
    std::this_thread::sleep_for(std::chrono::minutes(1));
    return 1;
  }
  if (how == "exit-in-task-on-buffer") {
    queue->submit([](sycl::handler& cgh) {
      const sycl::accessor value(buffer, cgh, sycl::read_write_host_task);
      cgh.host_task([value] {
        std::this_thread::sleep_for(std::chrono::milliseconds(30));
        std::exit(value[0] - 42);
      });
    });
    queue->wait();
    std::puts("the wait returned");
    return 1;
  }
  if (how == "copy-into-later-static") {
    static struct target {
      std::vector<int> values = std::vector<int>(1 << 20);
      ~target() { std::printf("copied %d\n", values.back()); }
    } later;
    int* const source = sycl::malloc_device<int>(later.values.size(), *queue);
    queue->fill(source, 7, later.values.size());
    queue->copy(source, later.values.data(), later.values.size());
  }
  if (how == "exit-with-accessor") {
    sycl::buffer<int> local(1);
    const sycl::host_accessor held(local);
    queue->fill(sycl::accessor(local), 1);
    const sycl::host_accessor also_held(buffer);
    std::exit(0);
  }
  if (how == "fork") {
    queue->wait();
    std::fflush(stdout);
    if (fork() == 0) {
      queue->submit([](sycl::handler& cgh) { cgh.host_task([] { std::puts("child"); }); }).wait();
      std::fflush(stdout);
      std::_Exit(0);
    }
    wait(nullptr);
  }
  if (how == "wait-under-accessor") {
    auto held = std::make_unique<sycl::host_accessor<int>>(buffer);
    queue->fill(sycl::accessor(buffer), 1);
    const std::jthread rescuer([&] {
      std::this_thread::sleep_for(std::chrono::seconds(3));
      held.reset();
    });
    queue->wait();
  }
  if (how == "unhandled-error") {
    queue->submit(
        [](sycl::handler& cgh) { cgh.host_task([] { throw std::range_error("oops"); }); });
    queue->wait_and_throw();
  }
}
