#include "common/kernel_reports.hpp"

#include "common/error.hpp"
#include "common/usm_pool.hpp"

#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstring>
#include <string_view>

namespace pi {
namespace {

/// Takes records apart from the front. Past the end it gives zeros.
struct record_reader {
  char character() {
    if (rest.empty()) return 0;
    const char first = rest.front();
    rest.remove_prefix(1);
    return first;
  }
  std::string text() {
    std::string all;
    while (const char next = character()) all += next;
    return all;
  }
  std::uint64_t number() {
    std::uint64_t bits = 0;
    rest.remove_prefix(rest.copy(reinterpret_cast<char*>(&bits), sizeof bits));
    return bits;
  }

  std::string_view rest;
};

template <class Value>
std::string formatted(const std::string& conversion, Value value) {
  std::string text(std::max(std::snprintf(nullptr, 0, conversion.c_str(), value), 0), 0);
  std::snprintf(text.data(), text.size() + 1, conversion.c_str(), value);
  return text;
}

/// Reads what follows a '%'.
std::string convert(record_reader& record) {
  std::string conversion = "%";
  char letter = 0;
  while (pi_gpu_continues_conversion(letter = record.character())) {
    if (letter != '*') {
      conversion += letter;
    } else if (const auto amount = static_cast<int>(record.number());
               amount < 0 && conversion.ends_with('.')) {
      conversion.pop_back(); // A negative precision counts as none.
    } else {
      conversion += std::to_string(amount);
    }
  }
  if (letter == 0 || letter == '%') return letter == 0 ? "" : "%";
  if (letter == 's') {
    std::erase(conversion, 'l');
    return formatted(conversion + letter, record.text().c_str());
  }
  const std::uint64_t bits = record.number();
  conversion += letter;
  if (std::strchr("aAeEfFgG", letter)) return formatted(conversion, std::bit_cast<double>(bits));
  if (!std::strchr("cdiouxXp", letter)) return conversion;
  return letter == 'p' || conversion.find_first_of("ljzt") != std::string::npos
             ? formatted(conversion, bits)
             : formatted(conversion, static_cast<unsigned>(bits));
}

} // namespace

void report_failure(pi_gpu_failure& failure, std::uint64_t last_launch) {
  const std::atomic_ref state(failure.state);
  std::uint32_t written = PI_GPU_FAILURE_WRITTEN;
  if (state.load() != written || failure.launch_number > last_launch ||
      !state.compare_exchange_strong(written, PI_GPU_FAILURE_CLAIMED))
    return;
  const pi_gpu_failure copy = failure;
  state.store(PI_GPU_NO_FAILURE);
  std::string text = std::string("a kernel failed an assertion: ") + copy.message;
  if (copy.file[0] != 0)
    text += std::string(" (") + copy.file + ':' + std::to_string(copy.line) + ')';
  throw error(PI_ERROR_EXECUTION_FAILED, text);
}

std::string text_of(const pi_gpu_print_log& log) {
  record_reader records{
      {log.records, std::min<std::size_t>({log.reserved, log.end, sizeof log.records})}};
  std::string text;
  while (!records.rest.empty())
    if (const char next = records.character())
      text += next == '%' ? convert(records) : std::string(1, next);
  return text;
}

pi_gpu_print_log* print_logs::open(std::uint64_t launch) {
  auto* const log = static_cast<pi_gpu_print_log*>(memory_.allocate(sizeof(pi_gpu_print_log), 0));
  if (!log) throw error(PI_ERROR_OUT_OF_HOST_MEMORY, "no memory is left for a kernel's printf");
  log->reserved = 0;
  log->end = UINT32_MAX;
  const std::lock_guard lock(mutex_);
  pending_.emplace_back(launch, log);
  count_ = pending_.size();
  return log;
}

void print_logs::write_out(std::uint64_t last_launch) {
  const std::lock_guard lock(mutex_);
  for (; !pending_.empty() && pending_.front().first <= last_launch; pending_.pop_front()) {
    pi_gpu_print_log* const log = pending_.front().second;
    const std::string text = text_of(*log);
    std::fwrite(text.data(), 1, text.size(), stdout);
    if (log->end != UINT32_MAX)
      std::fputs("PiSYCL: a kernel printed over 1 MiB, and the rest is lost\n", stderr);
    memory_.free(log);
  }
  std::fflush(stdout);
  count_ = pending_.size();
}

} // namespace pi
