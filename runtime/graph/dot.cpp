// Describes a graph in the DOT language.
#include "graph/graph_impl.hpp"
#include "support/text.hpp"

#include <sstream>

namespace sycl::detail {
namespace {

/// By node_type.
constexpr const char* type_names[] = {"empty",   "subgraph", "kernel",    "memcpy",   "memset",
                                      "memfill", "prefetch", "memadvise", "host_task"};

/// `text` as a quoted label, of which nothing but its line breaks has a meaning to Graphviz.
std::string quoted_label(std::string_view text) {
  std::string label = "\"";
  for (const char each : text) {
    if (each == '"' || each == '\\')
      label += concat('\\', each);
    else if (each == '&')
      label += "&amp;";
    else if (each == '\n')
      label += "\\n";
    else
      label += static_cast<unsigned char>(each) < ' ' ? ' ' : each;
  }
  return label + '"';
}

void describe_work(std::ostream& text, const device_work& work, std::size_t payload_size) {
  if (const auto* const copy = std::get_if<linear_copy>(&work.action))
    text << '\n' << copy->size << " bytes from " << copy->source << " to " << copy->destination;
  else if (const auto* const fill = std::get_if<pattern_fill>(&work.action))
    text << '\n' << fill->count * payload_size << " bytes at " << fill->destination;
  else if (const auto* const hint = std::get_if<memory_hint>(&work.action))
    text << '\n' << hint->size << " bytes at " << hint->memory;
}

void describe_details(std::ostream& text, const recorded_command& command) {
  if (command.kernel) {
    const launch_shape& shape = command.kernel->shape;
    text << "\nrange " << describe_range(shape.global_size, shape.dimensions);
    if (shape.has_groups)
      text << " in groups of " << describe_range(shape.local_size, shape.dimensions);
    text << "\ncaptures " << command.payload.size() << " bytes";
  }
  if (const auto* const work = std::get_if<device_work>(&command.command))
    describe_work(text, *work, command.payload.size());
  if (command.parts) text << '\n' << command.parts->size() << " commands";
  for (const auto& accessor : command.accessors) {
    text << (accessor->use.writes ? "\nwrites " : "\nreads ") << accessor->use.data.size()
         << " bytes of buffer " << accessor->storage.get();
  }
}

std::string label_of(std::size_t node, recorded_command& command, bool verbose) {
  std::ostringstream text;
  text << node << ": "
       << (command.kernel ? describe(command.kernel->record) : type_names[int(command.type)]);
  if (verbose) describe_details(text, command);
  return quoted_label(text.view());
}

} // namespace

std::string to_dot(const graph_snapshot& graph, bool verbose) {
  std::string dot = "digraph {\n  node [shape=box];\n";
  for (std::size_t node = 0; node < graph.edges.size(); ++node) {
    dot += concat("  n", node, " [label=", label_of(node, *graph.commands[node], verbose), "];\n");
    for (const std::size_t before : graph.edges.predecessors(node))
      dot += concat("  n", before, " -> n", node, ";\n");
  }
  return dot + "}\n";
}

} // namespace sycl::detail
