// A stream's way to one engine. The stream's lock guards all of it.
#pragma once

#include "level_zero/batch_size.hpp"
#include "level_zero/device.hpp"

#include <deque>

namespace pi::ze {

class channel;

/// A command list, and the fence that tells when the device has left it.
struct batch {
  channel& owner;
  owned<ze_command_list_handle_t> list;
  owned<ze_fence_handle_t> fence;
  std::uint32_t command_count = 0;
  /// The number of the stream's last step in it.
  std::uint64_t last_step = 0;
  /// The threads that wait for the fence without the lock. It is not reset under them.
  std::uint32_t waiters = 0;
};

/// Makes the driver's objects when they are first needed, and uses them again.
class channel {
public:
  channel(ze_context_handle_t context, const engine& target, std::uint32_t fixed_batch_size)
      : target(target), size(fixed_batch_size), context_(context) {}

  ze_command_list_handle_t immediate_list();
  /// An empty one.
  batch& open();
  void submit(batch& full);
  /// Takes a batch whose fence is set.
  void recycle(batch& done);

  const engine& target;
  batch_size size;

private:
  ze_command_queue_desc_t queue_desc() const;

  ze_context_handle_t context_;
  owned<ze_command_list_handle_t> immediate_;
  owned<ze_command_queue_handle_t> queue_;
  std::deque<batch> batches_;
  std::vector<batch*> spare_;
};

} // namespace pi::ze
