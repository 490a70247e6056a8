target_sources(pisycl_objects PRIVATE
  command_graph.cpp dot.cpp executable_graph.cpp graph_impl.cpp node_handles.cpp
  recorded_command.cpp recording.cpp topology.cpp)
