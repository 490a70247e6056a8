pisycl_add_program(runtime_exit_program SOURCES exit_program.cpp OPTIONS -O0)

pisycl_program_test(runtime_test
  SOURCES accessor_test.cpp buffer_test.cpp bundle_test.cpp exit_test.cpp objects_test.cpp
          queue_test.cpp random_programs_test.cpp sub_device_test.cpp)
add_dependencies(runtime_test runtime_exit_program)

set(other_backends ${PISYCL_TEST_BACKENDS})
list(REMOVE_ITEM other_backends native_cpu)
pisycl_program_test(two-backends-test SOURCES two_backends_test.cpp BACKENDS ${other_backends})

# The CPU plugin in the guise of a device with its own memory, so that buffers really move on any
# machine. It is outside the folder that the runtime searches.
add_library(discrete_plugin MODULE discrete_plugin.cpp)
target_link_libraries(discrete_plugin PRIVATE pisycl_headers ${CMAKE_DL_LIBS})
set_target_properties(discrete_plugin PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/test
  BUILD_RPATH "$ORIGIN/..")

pisycl_add_program(runtime_traffic_test SOURCES traffic_test.cpp OPTIONS -O0
  LIBRARIES pisycl_test_support GTest::gtest_main ${CMAKE_DL_LIBS})

foreach(program IN ITEMS runtime_test runtime_traffic_test)
  add_dependencies(${program} discrete_plugin)
  add_test(NAME ${program}.discrete
           COMMAND ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/on-backend discrete $<TARGET_FILE:${program}>)
  set_tests_properties(${program}.discrete PROPERTIES TIMEOUT 600 LABELS native_cpu
    ENVIRONMENT PISYCL_PLUGINS=$<TARGET_FILE:discrete_plugin>)
endforeach()

# The runtime keeps to PI's contract. Its tests free bad pointers on purpose.
add_test(NAME runtime_test.validated
         COMMAND ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/on-backend discrete $<TARGET_FILE:runtime_test>)
set_tests_properties(runtime_test.validated PROPERTIES TIMEOUT 600 LABELS native_cpu
  ENVIRONMENT "PISYCL_VALIDATE=1;PISYCL_PLUGINS=$<TARGET_FILE:discrete_plugin>"
  FAIL_REGULAR_EXPRESSION "PISYCL_VALIDATE.discrete.: [A-Za-z]+: [^0]")
