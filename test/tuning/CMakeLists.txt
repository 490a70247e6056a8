pisycl_add_program(tuning_program SOURCES program.cpp OPTIONS -O0)
pisycl_program_test(tuning_test SOURCES holding_test.cpp random_test.cpp variants_test.cpp)
add_dependencies(tuning_test tuning_program)

# A plugin that takes sequences, on any machine.
add_dependencies(tuning_test discrete_plugin)
add_test(NAME tuning_test.discrete
         COMMAND ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/on-backend discrete $<TARGET_FILE:tuning_test>)
set_tests_properties(tuning_test.discrete PROPERTIES TIMEOUT 600 LABELS native_cpu
  ENVIRONMENT "PISYCL_VALIDATE=1;PISYCL_PLUGINS=$<TARGET_FILE:discrete_plugin>")
