pisycl_program_test(graph_test SOURCES building_test.cpp replay_test.cpp)

# On a device with its own memory, replayed commands must move their buffers.
add_dependencies(graph_test discrete_plugin)
add_test(NAME graph_test.discrete
         COMMAND ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/on-backend discrete $<TARGET_FILE:graph_test>)
set_tests_properties(graph_test.discrete PROPERTIES TIMEOUT 600 LABELS native_cpu
  ENVIRONMENT PISYCL_PLUGINS=$<TARGET_FILE:discrete_plugin>)
