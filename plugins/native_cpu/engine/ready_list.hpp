#pragma once

#include "engine/waiting.hpp"

#include <mutex>
#include <utility>

namespace pi::cpu {

struct seat;

/// Something that needs a thread, such as a queue with commands.
class runnable {
public:
  /// Called once for each time that it is posted.
  virtual void attend(seat& place) noexcept = 0;

protected:
  ~runnable() = default;

private:
  friend class ready_list;
  runnable* next_ready_ = nullptr;
};

/// First in, first out. Adding takes no lock and no memory.
class alignas(line_size) ready_list {
public:
  /// `item` is not in the list.
  void push(runnable& item) {
    item.next_ready_ = newest_.load(std::memory_order_relaxed);
    while (!newest_.compare_exchange_weak(item.next_ready_, &item)) continue;
    // A pop may come first, and make the size negative for a moment.
    size_.fetch_add(1);
  }

  /// Null if the list is empty.
  runnable* pop() {
    if (is_empty()) return nullptr;
    const std::lock_guard lock(pop_lock_);
    if (!oldest_)
      for (runnable* item = newest_.exchange(nullptr); item;)
        oldest_ = std::exchange(item, std::exchange(item->next_ready_, oldest_));
    if (!oldest_) return nullptr;
    size_.fetch_sub(1);
    return std::exchange(oldest_, oldest_->next_ready_);
  }

  bool is_empty() const { return size_.load() <= 0; }

private:
  std::atomic<runnable*> newest_{nullptr};
  std::atomic<int> size_{0};
  spin_lock pop_lock_;
  runnable* oldest_ = nullptr;
};

} // namespace pi::cpu
