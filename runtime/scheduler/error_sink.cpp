#include "scheduler/error_sink.hpp"

#include "support/error.hpp"

namespace sycl::detail {
namespace {

std::string describe(const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const std::exception& thrown) {
    return thrown.what();
  } catch (...) {
    return "an exception that is not a std::exception";
  }
}

/// The specification has the default handler report the errors and then end the program.
[[noreturn]] void default_handler(const std::vector<std::exception_ptr>& errors) {
  for (const auto& error : errors)
    warn("asynchronous error on a queue that has no async_handler: " + describe(error));
  std::terminate();
}

/// For callers that cannot throw.
void deliver_quietly(error_sink& sink) noexcept {
  try {
    sink.deliver();
  } catch (...) {
    warn("the async_handler of a destroyed queue threw: " + describe(std::current_exception()));
  }
}

} // namespace

void error_sink::report(std::exception_ptr error) {
  std::unique_lock lock(mutex_);
  errors_.push_back(std::move(error));
  if (!is_closed_) return;
  lock.unlock();
  deliver_quietly(*this);
}

void error_sink::report_failure(std::exception_ptr error) {
  std::unique_lock lock(mutex_);
  if (has_handler() || is_closed_) {
    lock.unlock();
    return report(std::move(error));
  }
  failures_.push_back(std::move(error));
  has_failure_ = true;
}

void error_sink::throw_failure() {
  std::unique_lock lock(mutex_);
  const auto failures = std::exchange(failures_, {});
  has_failure_ = false;
  lock.unlock();
  // Later failures mostly follow from the first.
  if (!failures.empty()) std::rethrow_exception(failures.front());
}

void error_sink::deliver() {
  std::unique_lock lock(mutex_);
  if (errors_.empty() && failures_.empty()) return;
  auto errors = std::exchange(errors_, {});
  errors.insert(errors.end(), failures_.begin(), failures_.end());
  failures_.clear();
  const auto of_queue = of_queue_;
  lock.unlock();
  const async_handler& handler = of_queue ? *of_queue : of_context_;
  if (!handler) default_handler(errors);
  handler(exception_list(std::move(errors)));
}

void error_sink::close() {
  std::unique_lock lock(mutex_);
  // A wait has likely just thrown the first of them, and the program is on its way to a catch.
  if (std::uncaught_exceptions() > 0) failures_.clear();
  while (!errors_.empty() || !failures_.empty()) {
    lock.unlock();
    deliver_quietly(*this);
    lock.lock();
  }
  is_closed_ = true;
  const auto dropped = std::move(of_queue_);
  lock.unlock();
}

} // namespace sycl::detail
