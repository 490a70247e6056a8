#pragma once

#include "engine.hpp"
#include "memory.hpp"

#include <optional>

namespace ze_test {

struct command_list final : object {
  static constexpr const char* noun = "command list";

  /// Checks that the list's device may touch those bytes, and notes that `user` does.
  allocation* use(command& user, const void* pointer, size_t size) const;
  /// The event of that handle, which the list's device must be able to use.
  std::shared_ptr<event> event_of(ze_event_handle_t event_handle) const;
  /// Records the command or, on an immediate list, submits it.
  void append(command next, ze_event_handle_t signal = nullptr, uint32_t wait_count = 0,
              const ze_event_handle_t* waits = nullptr);
  void clear();
  void note_submitted();

  device* target = nullptr;
  const engine_group* group = nullptr;
  bool closed = false, submitted = false;
  command_sequence commands;
  std::optional<stream> immediate;
};

/// The parts of the command list's table that other files fill.
void add_transfers(ze_command_list_dditable_t& table);
void add_launches(ze_command_list_dditable_t& table);

} // namespace ze_test
