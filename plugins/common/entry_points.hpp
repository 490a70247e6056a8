// The C++ side of the function table. A plugin defines these by their qualified names, as in
//
//   void pi::entry::piQueueFinish(pi_queue queue) { ... }
//
// and throws pi::error on failure. A missing required entry is a link error, and a missing optional
// one is null in the table. piPluginGetLastError and piPluginInit come with the C edge.
//
// Entries are still called while a program's static objects are destroyed, so a plugin has no
// static object with a destructor. It frees its state in piTearDown.
#pragma once

#include "common/error.hpp"

#include <pi/pi.h>

#pragma GCC visibility push(hidden)
namespace pi::entry {

#define PI_LINKAGE_REQUIRED
#define PI_LINKAGE_OPTIONAL [[gnu::weak]]
#define PI_ENTRY(name, need, ...) PI_LINKAGE_##need void name(__VA_ARGS__);
#include <pi/entry_points.def>

} // namespace pi::entry
#pragma GCC visibility pop

/// Defines pi<Object>Retain and pi<Object>Release for a handle that points to a pi::ref_counted.
#define PI_DEFINE_REFERENCE_COUNTING(Object, handle_type)                                          \
  void pi::entry::pi##Object##Retain(handle_type handle) { handle->retain(); }                     \
  void pi::entry::pi##Object##Release(handle_type handle) { handle->release(); }
