#include "processor.hpp"

#include <array>
#include <cpuid.h>
#include <cstdio>
#include <cstring>
#include <fstream>

namespace pi::cpu::processor {
namespace {

struct registers {
  unsigned eax, ebx, ecx, edx;
};

/// All 0 if the processor has no such leaf.
registers cpuid(unsigned leaf, unsigned subleaf = 0) {
  registers values{};
  __get_cpuid_count(leaf, subleaf, &values.eax, &values.ebx, &values.ecx, &values.edx);
  return values;
}

template <class Words>
std::string text_in(const Words& words) {
  const auto* start = reinterpret_cast<const char*>(&words);
  std::string text(start, strnlen(start, sizeof words));
  text.erase(text.find_last_not_of(' ') + 1);
  return text.erase(0, text.find_first_not_of(' '));
}

/// Which registers the operating system saves, and so lets programs use.
[[gnu::target("xsave")]] unsigned enabled_state(const registers& basic) {
  return (basic.ecx & bit_OSXSAVE) != 0 ? static_cast<unsigned>(__builtin_ia32_xgetbv(0)) : 0;
}

} // namespace

std::string name() {
  const auto brand = text_in(std::array{cpuid(0x80000002), cpuid(0x80000003), cpuid(0x80000004)});
  return brand.empty() ? "x86-64 processor" : brand;
}

std::string vendor() {
  const auto id = cpuid(0);
  return text_in(std::array{id.ebx, id.edx, id.ecx});
}

std::uint64_t vendor_id() {
  const auto id = vendor();
  if (id == "GenuineIntel") return 0x8086;
  return id == "AuthenticAMD" ? 0x1022 : 0;
}

std::string fingerprint() {
  const auto basic = cpuid(1), extended = cpuid(0x80000001), later = cpuid(7), latest = cpuid(7, 1);
  std::string text = "x86_64-" + vendor();
  // Not basic.ebx, which tells the cores of one processor apart.
  for (const unsigned word :
       {basic.eax, basic.ecx, basic.edx, extended.ecx, extended.edx, later.ebx, later.ecx,
        later.edx, latest.eax, latest.edx, enabled_state(basic)}) {
    char digits[16];
    std::snprintf(digits, sizeof digits, "-%x", word);
    text += digits;
  }
  return text;
}

std::uint64_t vector_size() {
  if (__builtin_cpu_supports("avx512f")) return 64;
  return __builtin_cpu_supports("avx") ? 32 : 16;
}

std::uint64_t clock_mhz() {
  std::uint64_t number = 0;
  if (std::ifstream("/sys/devices/system/cpu/cpu0/cpufreq/cpuinfo_max_freq") >> number)
    return number / 1000;
  // A virtual machine has no frequency driver.
  std::ifstream lines("/proc/cpuinfo");
  for (std::string line; std::getline(lines, line);)
    if (line.starts_with("cpu MHz")) return std::strtoul(&line[line.find(':') + 1], nullptr, 10);
  return 0;
}

} // namespace pi::cpu::processor
