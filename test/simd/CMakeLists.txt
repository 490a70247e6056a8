set(PISYCL_RANDOM_KERNELS "0;40" CACHE STRING "The first seed and the count of random kernels")

add_executable(generate-kernels generate.cpp)
target_compile_options(generate-kernels PRIVATE -O0)
add_custom_command(OUTPUT random_kernels.cpp DEPENDS generate-kernels
  COMMAND generate-kernels random_kernels.cpp ${PISYCL_RANDOM_KERNELS})
set_source_files_properties(random_kernels.cpp PROPERTIES COMPILE_OPTIONS -w)

pisycl_program_test(simd_test SOURCES lanes_test.cpp loops_test.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/random_kernels.cpp)
target_include_directories(simd_test PRIVATE .)

# The same kernels for the oldest x86-64, which has neither masked accesses nor gathers.
add_test(NAME simd_test.sse2 COMMAND ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/on-backend native_cpu
                                     $<TARGET_FILE:simd_test>)
set_tests_properties(simd_test.sse2 PROPERTIES
  ENVIRONMENT SYCL_PROGRAM_COMPILE_OPTIONS=-mcpu=x86-64 TIMEOUT 600 LABELS native_cpu)
