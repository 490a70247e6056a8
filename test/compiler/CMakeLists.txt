# These run sycl++ on sources that they write, and need no device.
add_executable(compiler_test diagnostics_test.cpp driver_test.cpp headers_test.cpp package_test.cpp)
target_compile_options(compiler_test PRIVATE -O0)
target_compile_definitions(compiler_test PRIVATE CMAKE_COMMAND="${CMAKE_COMMAND}"
  EXAMPLE_PLUGIN="${PROJECT_SOURCE_DIR}/examples/plugin")
target_link_libraries(compiler_test PRIVATE pisycl_test_support GTest::gmock_main)
add_dependencies(compiler_test pisycl-toolchain pi-conformance heat)
add_test(NAME compiler_test COMMAND compiler_test)
set_tests_properties(compiler_test PROPERTIES TIMEOUT 600)

pisycl_add_program(linking_archive STATIC SOURCES programs/archive.cpp)
pisycl_add_program(linking_shared SHARED SOURCES programs/shared.cpp)
foreach(value 1 2)
  pisycl_add_program(linking_module_${value} MODULE SOURCES programs/module.cpp
                     OPTIONS -O0 -DVALUE=${value})
endforeach()
pisycl_add_program(lifetime_program SOURCES programs/lifetime.cpp OPTIONS -O0 -g)

pisycl_program_test(programs_test
  SOURCES attributes_test.cpp cache_test.cpp library_test.cpp linking_test.cpp programs/twin.cpp
  LIBRARIES linking_archive linking_shared)
add_dependencies(programs_test linking_module_1 linking_module_2 lifetime_program)
