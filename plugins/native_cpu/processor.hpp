// What the processor is. Each call asks it anew.
#pragma once

#include <cstdint>
#include <string>

namespace pi::cpu::processor {

std::string name();
std::string vendor();
/// The vendor's PCI id, or 0.
std::uint64_t vendor_id();
/// Differs between any two models, and between any two sets of usable instructions.
std::string fingerprint();
/// In bytes.
std::uint64_t vector_size();
/// 0 if it is not known.
std::uint64_t clock_mhz();

} // namespace pi::cpu::processor
