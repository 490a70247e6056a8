#include "match.hpp"

#include "../cases/median.hpp"

#include <iostream>
#include <sstream>
#include <utility>

namespace bench {
namespace {

/// The kind of the rows that measure the vector add program as a whole.
constexpr const char* whole_program = "program";

/// Seconds of warm-up. The first is long enough for the background compiles of a kernel.
constexpr double warm_up_to_tune = 0.7, warm_up_to_load = 0.03;

std::vector<row> listed_rows(const contestant& who) {
  const auto listed = support::run({who.suite, "--list"});
  if (listed.status != 0) throw std::runtime_error("cannot list the cases: " + listed.err);
  std::vector<row> rows;
  std::istringstream lines(listed.out);
  for (row next; lines >> next.name >> next.kind >> next.unit;) rows.push_back(next);
  return rows;
}

void report_failure(const contestant& who, const support::process_result& result) {
  std::cerr << who.name << " failed with status " << result.status << ":\n" << result.err;
}

} // namespace

match::match(const contestant& our_side, const contestant& peer_side, turn_length turn)
    : sides_{our_side, peer_side}, turn_(turn) {
  for (const contestant& who : sides_)
    for (const auto& program : {who.suite, who.vector_add})
      if (!exists(program))
        throw std::runtime_error(program.string() + " is missing; `tools/dev bench` builds it");
}

std::vector<row> match::all_rows() const {
  std::vector<row> rows = listed_rows(sides_[ours]);
  for (const row& row : listed_rows(sides_[peer]))
    if (row.is_peak()) rows.push_back(row);
  rows.insert(rows.end(), {{"compile", whole_program, "s"},
                           {"cold_start", whole_program, "ms"},
                           {"warm_start", whole_program, "ms"},
                           {"peak_memory", whole_program, "MiB"}});
  return rows;
}

void match::play_round(std::vector<row>& rows, int round, const std::optional<contestant>& floor) {
  warm_starts_ = {};
  const auto turns = round % 2 ? std::array{peer, ours} : std::array{ours, peer};
  std::vector<row*> batch;
  const auto run_batch = [&] {
    if (batch.empty()) return;
    for (side who : turns) run_suite(who, batch, round);
    std::erase_if(batch, [](const row* each) { return !each->runs_on_bare_opencl(); });
    if (std::string device; floor && !batch.empty()) {
      const auto figures = run_cases(*floor, batch, round, device).first;
      for (row* each : batch)
        if (figures.contains(each->name)) each->floor.push_back(figures.at(each->name));
    }
    batch.clear();
  };

  for (row& row : rows) {
    if (row.kind == whole_program) {
      for (side who : turns) run_vector_add(who, row);
    } else {
      batch.push_back(&row);
      if (batch.size() == turn_.cases) run_batch();
    }
  }
  run_batch();
}

std::pair<std::map<std::string, double>, bool> match::run_cases(const contestant& who,
                                                                const std::vector<row*>& rows,
                                                                int round,
                                                                std::string& device) const {
  const double warm_up = who.tunes_kernels && round == 0 ? warm_up_to_tune : warm_up_to_load;
  std::vector<std::string> command{who.suite, "--seconds", std::to_string(turn_.seconds_a_case),
                                   "--warm-up", std::to_string(warm_up)};
  for (const row* row : rows) command.push_back(row->name);
  const auto result = who.run(command, cache_.path());
  if (result.status != 0) report_failure(who, result);

  std::istringstream lines(result.out);
  if (std::string first; std::getline(lines, first)) device = first;
  std::map<std::string, double> figures;
  double figure = 0;
  for (std::string name, unit; lines >> name >> figure >> unit;) figures[name] = figure;
  return {figures, result.status == 0};
}

void match::run_suite(side who, std::vector<row*> rows, int round) {
  if (who == ours) std::erase_if(rows, [](const row* each) { return each->is_peak(); });
  if (rows.empty()) return;
  auto [figures, ended_well] = run_cases(sides_[who], rows, round, devices_[who]);
  // A bad exit that no missing figure explains taints them all.
  const bool tainted = !ended_well && figures.size() == rows.size();
  for (row* row : rows) {
    if (tainted || !figures.contains(row->name))
      row->failed[who] = true;
    else
      row->figures[who].push_back(figures[row->name]);
  }
}

void match::run_vector_add(side who, row& row) {
  const contestant& contestant = sides_[who];
  const support::temporary_folder fresh;
  const auto run = [&](const std::vector<std::string>& command, const auto& cache) {
    auto result = contestant.run(command, cache.path());
    if (result.status != 0 && !std::exchange(row.failed[who], true))
      report_failure(contestant, result);
    return result;
  };

  if (row.name == "compile") {
    auto command = contestant.compile;
    if (!std::filesystem::exists(command.front()) || !std::filesystem::exists(command.back()))
      return;
    command.insert(command.end(), {"-o", fresh.path() / "vector_add"});
    row.figures[who].push_back(run(command, fresh).seconds);
  } else if (row.name == "cold_start") {
    row.figures[who].push_back(run({contestant.vector_add}, fresh).seconds * 1e3);
  } else {
    auto& starts = warm_starts_[who];
    if (starts.empty()) {
      if (row.figures[who].empty()) run({contestant.vector_add}, cache_);
      double spent = 0;
      while (spent < 0.2)
        spent += starts.emplace_back(run({contestant.vector_add}, cache_)).seconds;
    }
    std::vector<double> samples;
    for (const auto& start : starts) {
      samples.push_back(row.name == "warm_start" ? start.seconds * 1e3 : start.peak_mib);
      if (start.status != 0) row.failed[who] = true;
    }
    row.figures[who].push_back(median(samples));
  }
}

std::optional<bool> match::warm_start_maps_llvm() const {
  const contestant& who = sides_[ours];
  who.run({who.vector_add}, cache_.path());
  // The dynamic loader names every library that it maps, by dlopen too.
  const auto result = who.run({who.vector_add}, cache_.path(), {{"LD_DEBUG", "files"}});
  if (result.status != 0) return std::nullopt;
  return result.err.find("libLLVM") != std::string::npos;
}

} // namespace bench
