// Ownership of the driver's objects.
//
// The runtime never releases its default contexts and their kernels, and at exit the driver may end
// before the runtime does. So a ledger knows every object, and can destroy them all at once.
#pragma once

#include "level_zero/loader.hpp"

#include <functional>
#include <list>
#include <memory>

namespace pi::ze {

/// The deleter of an object in the ledger.
struct ledger_entry {
  void operator()(const void* handle) const;
  std::list<std::function<void()>>::iterator place;
};

ledger_entry enter_in_ledger(std::function<void()> destroy);
/// The newest first, so each goes before what it was made from. Their owners then do nothing.
void destroy_all_objects();

template <class Handle>
using owned = std::unique_ptr<std::remove_pointer_t<Handle>, ledger_entry>;

/// `destroy` is a member of `api`, and is read only when it is called.
template <class Handle>
owned<Handle> own(Handle handle, ze_result_t (*const& destroy)(Handle)) {
  return {handle, enter_in_ledger([handle, &destroy] { destroy(handle); })};
}

/// Calls a function whose last parameter receives a new handle.
template <class Handle, class Function, class... Arguments>
owned<Handle> create(const char* action, ze_result_t (*const& destroy)(Handle), Function function,
                     Arguments... arguments) {
  Handle made = nullptr;
  check(function(arguments..., &made), action);
  return own(made, destroy);
}

} // namespace pi::ze
