#include "level_zero/stream_set.hpp"

#include <pthread.h>

namespace pi::ze {
namespace {

constexpr std::chrono::microseconds flush_period{200};
/// With this many streams busy for queues that are gone, a new queue waits for one of them.
constexpr std::size_t max_abandoned_streams = 64;

template <class Action>
void try_each(const std::vector<stream*>& streams, const Action& action) {
  for (stream* const each : streams) {
    try {
      action(*each);
    } catch (const error&) { // Best effort, as the header says.
    }
  }
}

} // namespace

stream_set::~stream_set() {
  {
    const std::lock_guard lock(mutex_);
    is_ending_ = true;
  }
  wake_.notify_one();
  if (flusher_.joinable()) flusher_.join();
  finish_all();
}

std::shared_ptr<stream> stream_set::slot::lend() {
  std::shared_ptr<stream> lent(owner.get(), [](stream*) {});
  lease = lent;
  return lent;
}

std::vector<stream*> stream_set::snapshot() {
  std::vector<stream*> all;
  const std::lock_guard lock(mutex_);
  for (const slot& each : streams_) all.push_back(each.owner.get());
  return all;
}

std::vector<std::shared_ptr<stream>> stream_set::unused(pi_device device) {
  std::vector<std::shared_ptr<stream>> found;
  const std::lock_guard lock(mutex_);
  for (slot& each : streams_)
    if (each.lease.expired() && each.owner->device == device) found.push_back(each.lend());
  return found;
}

std::shared_ptr<stream> stream_set::take(pi_device device, bool is_profiled,
                                         ze_command_list_handle_t given) {
  const auto candidates = unused(device);
  const auto at_rest = std::ranges::find_if(candidates, &stream::poll);
  std::shared_ptr<stream> taken;
  if (at_rest != candidates.end()) {
    taken = *at_rest;
  } else if (candidates.size() >= max_abandoned_streams) {
    taken = candidates.front();
    taken->drain();
  } else {
    const std::lock_guard lock(mutex_);
    const auto& engines = device->copy_engines;
    const engine& copier =
        engines.empty() ? device->compute : engines[next_copy_engine_++ % engines.size()];
    taken = streams_.emplace_back(std::make_unique<stream>(context_, device, copier)).lend();
  }
  taken->restart(is_profiled, given);
  return taken;
}

std::shared_ptr<stream> stream_set::find(ze_command_list_handle_t list) {
  const std::lock_guard lock(mutex_);
  for (const slot& each : streams_)
    if (auto used = each.lease.lock(); used && used->is_shared_as(list)) return used;
  return nullptr;
}

void stream_set::flush_all() noexcept {
  try_each(snapshot(), [](stream& each) { each.flush(); });
}

void stream_set::poll_all() noexcept {
  try_each(snapshot(), [](stream& each) { each.poll(); });
}

void stream_set::finish_all() noexcept {
  try_each(snapshot(), [](stream& each) { each.drain(); });
}

void stream_set::flush_soon() {
  const std::lock_guard lock(mutex_);
  if (!flusher_.joinable()) {
    flusher_ = std::thread(&stream_set::run_flusher, this);
    pthread_setname_np(flusher_.native_handle(), "pisycl-ze-flush");
  }
  if (!std::exchange(has_open_batch_, true)) wake_.notify_one();
}

void stream_set::run_flusher() {
  std::unique_lock lock(mutex_);
  while (true) {
    wake_.wait(lock, [&] { return has_open_batch_ || is_ending_; });
    if (wake_.wait_for(lock, flush_period, [&] { return is_ending_; })) return;
    has_open_batch_ = false;
    lock.unlock();
    bool is_any_open = false;
    for (stream* const each : snapshot()) is_any_open |= each->flush_if_quiet();
    lock.lock();
    has_open_batch_ |= is_any_open;
  }
}

} // namespace pi::ze
