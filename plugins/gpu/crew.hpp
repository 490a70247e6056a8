#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

namespace pi::gpu {

/// Threads that sleep between the jobs that they share with one caller at a time.
class crew {
public:
  using job = std::function<void(std::size_t member)>;

  /// Has at most `size` members, the caller included, and fewer if threads cannot be had.
  explicit crew(std::size_t size) : failures_(size) {
    helpers_.reserve(size);
    try {
      for (std::size_t member = 1; member < size; ++member)
        helpers_.emplace_back([this, member] { serve(member); });
    } catch (const std::system_error&) {
      return;
    }
  }
  crew(const crew&) = delete;
  crew& operator=(const crew&) = delete;
  ~crew() { announce(nullptr); }

  /// Has each member call `work`. Once all are done, throws what any of them threw.
  void run(const job& work) {
    announce(&work);
    perform(0);
    while (const auto left = busy_.load()) busy_.wait(left);
    std::exception_ptr thrown;
    for (std::exception_ptr& each : failures_)
      if (each) thrown = std::exchange(each, nullptr);
    if (thrown) std::rethrow_exception(thrown);
  }

private:
  void announce(const job* work) {
    work_ = work;
    busy_ = static_cast<int>(helpers_.size());
    ++round_;
    round_.notify_all();
  }

  void serve(std::size_t member) {
    for (unsigned seen = 0; round_.wait(seen), work_ != nullptr; ++seen) {
      perform(member);
      if (--busy_ == 0) busy_.notify_one();
    }
  }

  void perform(std::size_t member) {
    try {
      (*work_)(member);
    } catch (...) {
      failures_[member] = std::current_exception();
    }
  }

  const job* work_ = nullptr; ///< Null at the end.
  std::atomic<unsigned> round_ = 0;
  std::atomic<int> busy_ = 0;
  std::vector<std::exception_ptr> failures_;
  std::vector<std::jthread> helpers_;
};

} // namespace pi::gpu
