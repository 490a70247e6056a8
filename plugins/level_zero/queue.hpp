#pragma once

#include "level_zero/context.hpp"

struct pi_queue_t : pi::ref_counted<pi_queue_t> {
  pi_queue_t(pi_context context, std::shared_ptr<pi::ze::stream> stream, bool is_profiled)
      : context(context), stream(std::move(stream)), device(this->stream->device),
        is_profiled(is_profiled) {}

  const pi::ref<pi_context_t> context;
  /// Queues over one native list share it.
  const std::shared_ptr<pi::ze::stream> stream;
  const pi_device device;
  const bool is_profiled;
};
