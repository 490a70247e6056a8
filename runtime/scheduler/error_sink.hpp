#pragma once

#include <sycl/exception.hpp>

#include <atomic>
#include <memory>
#include <mutex>

namespace sycl::detail {

/// A queue's asynchronous errors, from when they happen until a handler gets them. Callable from
/// any thread. Any member may call a handler, so no lock may be held around one.
class error_sink {
public:
  /// Either handler may be empty. The context's outlives the sink.
  error_sink(const async_handler& of_queue, const async_handler& of_context)
      : has_handler_(of_queue || of_context), of_context_(of_context) {
    if (of_queue) of_queue_ = std::make_shared<const async_handler>(of_queue);
  }

  bool has_handler() const { return has_handler_; }
  /// For what a host task threw.
  void report(std::exception_ptr error);
  /// For a command that the device did not carry out.
  void report_failure(std::exception_ptr error);

  /// Throws a reported failure if there is no handler, so that a program that only waits does not
  /// go on with wrong results.
  void throw_unhandled_failure() {
    if (has_failure_.load(std::memory_order_acquire)) [[unlikely]]
      throw_failure();
  }
  /// Passes the errors so far to the handler.
  void deliver();
  /// The queue is gone: delivers, and passes later errors to the context's handler as they come.
  void close();

private:
  void throw_failure();

  std::mutex mutex_;
  const bool has_handler_;
  /// Dropped with the queue, since its code may then be unloaded.
  std::shared_ptr<const async_handler> of_queue_;
  const async_handler& of_context_;
  std::vector<std::exception_ptr> errors_;
  std::vector<std::exception_ptr> failures_; ///< Those that the next wait throws.
  std::atomic<bool> has_failure_ = false;
  bool is_closed_ = false;
};

} // namespace sycl::detail
