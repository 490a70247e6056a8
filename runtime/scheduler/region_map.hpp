#pragma once

#include <cstddef>
#include <iterator>
#include <map>

namespace sycl::detail {

/// The bytes from `begin` up to `end`.
struct region {
  std::size_t begin = 0;
  std::size_t end = 0;

  std::size_t size() const { return end - begin; }
  bool empty() const { return begin == end; }
  bool operator==(const region&) const = default;
};

/// A value for each byte of a buffer, held as runs of equal values.
template <class Value>
class region_map {
public:
  region_map(std::size_t size, Value value) : size_(size) { runs_.emplace(0, std::move(value)); }

  /// Calls `visit(part, value)` for each run that meets `where`, in ascending order.
  template <class Visit>
  void for_each(region where, Visit visit) const {
    if (where.empty()) return;
    if (runs_.size() == 1) return visit(where, runs_.begin()->second);
    auto run = std::prev(runs_.upper_bound(where.begin));
    for (std::size_t begin = where.begin; begin < where.end;) {
      const Value& value = run->second;
      const std::size_t end = ++run == runs_.end() ? where.end : std::min(run->first, where.end);
      visit(region{begin, end}, value);
      begin = end;
    }
  }

  /// Calls `change(value)` on the values of `where`, and of nothing else.
  template <class Change>
  void update(region where, Change change) {
    if (where.empty()) return;
    if (runs_.size() == 1 && where.size() == size_) return change(runs_.begin()->second);
    const auto first = split_at(where.begin);
    const auto last = split_at(where.end);
    for (auto run = first; run != last; ++run) change(run->second);
    join(first == runs_.begin() ? first : std::prev(first), where.end);
  }

  std::size_t run_count() const { return runs_.size(); }

private:
  using iterator = typename std::map<std::size_t, Value>::iterator;

  /// The run that starts at `place`, or the end.
  iterator split_at(std::size_t place) {
    if (place == size_) return runs_.end();
    const auto next = runs_.upper_bound(place);
    return runs_.try_emplace(next, place, std::prev(next)->second);
  }

  /// Joins equal neighbours, from `run` to the run that starts at `limit`.
  void join(iterator run, std::size_t limit) {
    for (auto next = std::next(run); next != runs_.end() && next->first <= limit;) {
      if (next->second == run->second) {
        next = runs_.erase(next);
      } else {
        run = next++;
      }
    }
  }

  std::size_t size_;
  std::map<std::size_t, Value> runs_; ///< By their first byte.
};

} // namespace sycl::detail
