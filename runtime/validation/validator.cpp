#include "validation/validator.hpp"

#include "support/error.hpp"
#include "trace/call.hpp"

#include <cstdio>

namespace sycl::detail {
namespace {

/// Why this thread's latest failed call was refused here, or "" if the plugin failed it. It has no
/// destructor, because those of static objects still make calls.
thread_local char refusal[512];

std::uintptr_t address_of(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

bool is_counted(std::string_view type) { return type != "pi_platform" && type != "pi_device"; }

bool may_be_null(const parameter& output) {
  return output.length || output.name == "event" || output.name == "size_ret" ||
         output.name == "count";
}

void check_pointers(const call& made) {
  for (std::size_t index = 0; const parameter& each : made.entry.parameters) {
    const bool is_needed = each.is_output
                               ? !may_be_null(each)
                               : each.is_reference || (each.length && made.length(index) != 0);
    if (is_needed && !made.pointer(index)) throw_error(errc::invalid, '\'', each.name, "' is null");
    ++index;
  }
}

/// Calls `visit(parameter, handle)` for each handle among the inputs, or among the outputs.
template <class Visit>
void for_each_handle(const call& made, bool of_outputs, Visit visit) {
  for (std::size_t index = 0; index < made.entry.parameters.size(); ++index) {
    const parameter& each = made.entry.parameters[index];
    if (each.handle_type.empty() || each.is_output != of_outputs) continue;
    const auto* const handles = static_cast<const void* const*>(
        each.is_output || each.length ? made.pointer(index) : made.arguments[index]);
    for (std::uint32_t i = 0; handles && i < made.length(index); ++i) visit(each, handles[i]);
  }
}

/// SIZE_MAX if it overflows.
std::size_t multiply_add(std::size_t a, std::size_t b, std::size_t c) {
  return __builtin_mul_overflow(a, b, &a) || __builtin_add_overflow(a, c, &a) ? SIZE_MAX : a;
}

/// From the first byte of one side of a copy to its last.
std::size_t reach(const pi_rect_copy& copy, std::size_t row_pitch, std::size_t slice_pitch) {
  if (std::ranges::count(copy.size, 0) != 0) return 0;
  return multiply_add(copy.size[2] - 1, slice_pitch,
                      multiply_add(copy.size[1] - 1, row_pitch, copy.size[0]));
}

} // namespace

pi_result validator::before(const call& made) noexcept {
  try {
    const std::scoped_lock lock(mutex_);
    try {
      check_pointers(made);
      check_handles(made);
      check_memory(made);
    } catch (const exception& finding) {
      std::snprintf(refusal, sizeof refusal, "%s", finding.what());
      report(concat(made.entry.name, ": ", finding.what()));
      return PI_ERROR_INVALID_VALUE;
    }
    // Once the plugin has the call, another thread may get the same address for a new object.
    note_releases(made);
    if (made.is(entry::piTearDown)) report_leaks();
    return PI_SUCCESS;
  } catch (const std::bad_alloc&) {
    return PI_ERROR_OUT_OF_HOST_MEMORY;
  }
}

void validator::after(const call& made, pi_result result) noexcept {
  if (result != PI_SUCCESS) {
    refusal[0] = '\0';
  } else if (made.is(entry::piPluginGetLastError)) {
    if (refusal[0] == '\0') return;
    **made.find<const char**>("message") = refusal;
    **made.find<std::int32_t*>("native_code") = 0;
  } else {
    try {
      const std::scoped_lock lock(mutex_);
      note_outputs(made);
    } catch (const std::bad_alloc&) {
      warn("PISYCL_VALIDATE is out of memory, so it may refuse good calls");
    }
  }
}

void validator::keep_until_exit(pi_context context) {
  const std::scoped_lock lock(mutex_);
  objects_.at({context, "pi_context"}).is_kept = true;
}

validator::object& validator::subject_of(const call& made) {
  return objects_.at({made.pointer(0), made.entry.parameters[0].handle_type});
}

void validator::check_handles(const call& made) const {
  const void* context = nullptr;
  for_each_handle(made, false, [&](const parameter& each, const void* handle) {
    const auto refuse = [&](const auto&... fault) {
      throw_error(errc::invalid, "the ", each.handle_type, ' ', describe(handle), " in '",
                  each.name, "' ", fault...);
    };
    if (!handle)
      throw_error(errc::invalid, '\'', each.name,
                  each.length ? "' holds a null handle" : "' is null");
    const auto found = objects_.find({handle, each.handle_type});
    if (found == objects_.end()) {
      const auto other = objects_.lower_bound({handle, ""});
      if (other == objects_.end() || other->first.first != handle)
        return refuse("is not from this plugin");
      return refuse("is a ", other->first.second, " from ", other->second.made_by);
    }
    const object& known = found->second;
    if (known.references == 0)
      refuse("from ", known.made_by, " is used after its last ", known.released_by);
    if (!known.context || made.is(entry::piEventsWait)) return;
    if (context && context != known.context) refuse("is of another context");
    context = known.context;
  });
}

void validator::check_memory(const call& made) const {
  const auto pointer = [&](std::string_view name) { return *made.find<const void*>(name); };
  const auto number = [&](std::string_view name) { return *made.find<std::size_t>(name); };
  if (made.is(entry::piextUSMFree)) {
    const auto found = allocations_.find(address_of(pointer("pointer")));
    if (found == allocations_.end() || found->second.context != pointer("context"))
      throw_error(errc::invalid, describe(pointer("pointer")),
                  " is not the start of a live allocation of the context");
  } else if (made.is(entry::piextUSMEnqueueMemcpy)) {
    for (const char* side : {"destination", "source"})
      check_span(side, pointer(side), number("size"));
  } else if (made.is(entry::piextUSMEnqueueFill)) {
    check_span("pattern", pointer("pattern"), number("pattern_size"));
    check_span("destination", pointer("destination"),
               multiply_add(number("pattern_size"), number("count"), 0));
  } else if (made.is(entry::piextUSMEnqueueMemcpyRect)) {
    const pi_rect_copy& copy = **made.find<const pi_rect_copy*>("copy");
    check_span("destination", copy.destination,
               reach(copy, copy.destination_row_pitch, copy.destination_slice_pitch));
    check_span("source", copy.source, reach(copy, copy.source_row_pitch, copy.source_slice_pitch));
  }
}

void validator::check_span(std::string_view name, const void* start, std::size_t size) const {
  if (size != 0 && !start) throw_error(errc::invalid, '\'', name, "' is null");
  const auto next = allocations_.upper_bound(address_of(start));
  if (next == allocations_.begin()) return;
  const auto& [base, known] = *std::prev(next);
  const std::size_t offset = address_of(start) - base;
  if (offset < known.size && size > known.size - offset)
    throw_error(errc::invalid, '\'', name, "' covers ", size, " bytes from offset ", offset,
                " of an allocation of ", known.size, " bytes from ", known.made_by);
}

void validator::note_releases(const call& made) {
  if (made.is(entry::piextUSMFree))
    allocations_.erase(address_of(*made.find<const void*>("pointer")));
  if (!made.entry.name.ends_with("Release")) return;
  object& known = subject_of(made);
  --known.references;
  known.released_by = made.entry.name;
}

void validator::note_outputs(const call& made) {
  if (made.entry.name.ends_with("Release")) return;
  if (made.entry.name.ends_with("Retain")) ++subject_of(made).references;

  const void* context = nullptr;
  for_each_handle(made, false, [&](const parameter& each, const void* handle) {
    if (!context) context = objects_.at({handle, each.handle_type}).context;
  });
  for_each_handle(made, true, [&](const parameter& each, const void* handle) {
    if (!handle)
      return report(concat(made.entry.name, ": the plugin gave a null ", each.handle_type));
    object& known = objects_[{handle, each.handle_type}];
    if (!is_counted(each.handle_type))
      known = {made.entry.name, nullptr, 1};
    else if (known.references != 0)
      ++known.references;
    else
      known = {made.entry.name, context ? context : handle, 1};
  });
  if (made.entry.name.ends_with("Alloc"))
    allocations_[address_of(**made.find<void**>("pointer"))] = {*made.find<std::size_t>("size"),
                                                                made.entry.name, context};
}

void validator::report_leaks() const {
  struct total {
    std::size_t count = 0, bytes = 0;
  };
  std::map<std::pair<std::string_view, std::string_view>, total> leaks;
  for (const auto& [key, known] : objects_) {
    const std::string_view type = key.second;
    const bool is_kept = known.is_kept || (type == "pi_kernel" &&
                                           objects_.at({known.context, "pi_context"}).is_kept);
    if (known.references != 0 && is_counted(type) && !is_kept) ++leaks[{known.made_by, type}].count;
  }
  for (const auto& [base, known] : allocations_) {
    total& sum = leaks[{known.made_by, "allocation"}];
    ++sum.count;
    sum.bytes += known.size;
  }
  for (const auto& [origin, sum] : leaks)
    report(concat(origin.first, ": leaked ", sum.count, " x ", origin.second,
                  sum.bytes != 0 ? concat(", ", sum.bytes, " bytes in all") : ""));
}

void validator::report(std::string_view finding) const {
  std::fputs(concat("PISYCL_VALIDATE[", backend_, "]: ", finding, '\n').c_str(), stderr);
}

} // namespace sycl::detail
