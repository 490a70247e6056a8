# The runner shares its process helpers with the tests, and the suite is also a test.
if(NOT PISYCL_BUILD_TESTS)
  return()
endif()

set(PISYCL_DPCPP "$ENV{PISYCL_DPCPP}" CACHE PATH "The prefix of DPC++, the benchmarks' CPU peer")
set(PISYCL_BENCH_CUDA_ARCH sm_90 CACHE STRING "nvcc's -arch for the benchmarks' GPU peer")
find_program(PISYCL_NVCC nvcc PATHS /usr/local/cuda/bin DOC "Builds the benchmarks' GPU peer")

set(icpx ${PISYCL_DPCPP}/bin/icpx)
set(sycl_vector_add ${PROJECT_SOURCE_DIR}/examples/vector_add/vector_add.cpp)
set(cuda_vector_add ${CMAKE_CURRENT_SOURCE_DIR}/cuda/vector_add.cu)
set(sycl_sources sycl/bandwidth.cpp sycl/commands.cpp sycl/features.cpp sycl/kernels.cpp
                 sycl/sequences.cpp)

# One compiler builds the timing and the checks for every implementation.
add_library(bench_cases STATIC
  cases/bandwidth.cpp cases/compute.cpp cases/features.cpp cases/fusion.cpp cases/harness.cpp
  cases/main.cpp cases/memory.cpp cases/overhead.cpp cases/reductions.cpp cases/sequences.cpp)
pisycl_add_program(bench-pisycl SOURCES ${sycl_sources} LIBRARIES bench_cases OPTIONS -O3)
pisycl_add_program(bench-scaling SOURCES scaling.cpp OPTIONS -O2)

configure_file(runner/config.hpp.in config.hpp @ONLY)
add_library(bench_runner STATIC runner/chart.cpp runner/contestant.cpp runner/match.cpp
                                runner/report.cpp runner/targets.cpp)
target_include_directories(bench_runner PUBLIC runner PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(bench_runner PUBLIC pisycl_test_support)
add_executable(bench runner/main.cpp)
target_link_libraries(bench PRIVATE bench_runner)
add_executable(bench-chart runner/chart_main.cpp)
target_link_libraries(bench-chart PRIVATE bench_runner)

# Argument parsing is never timed, and is slow to optimize.
set_source_files_properties(cases/main.cpp runner/main.cpp PROPERTIES COMPILE_OPTIONS -O0)

# add_peer(<peer> COMPILE <command>... SOURCES <file>... VECTOR_ADD <file> [LINK <flag>...])
# Defines the target benchmarks-<peer>: all that `bench --peer <peer>` runs.
function(add_peer peer)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" VECTOR_ADD "COMPILE;SOURCES;LINK")
  set(suite ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/bench-${peer})
  set(vector_add ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/vector_add-${peer})
  set(headers cases/implementation.hpp cases/bandwidth.hpp cases/sequences.hpp sycl/queue.hpp
              cuda/launch.cuh cuda/stream.cuh)
  set(objects)
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(GET source STEM stem)
    set(object ${peer}-${stem}.o)
    add_custom_command(
      OUTPUT ${object} DEPENDS ${source} ${headers} VERBATIM
      COMMAND ${arg_COMPILE} -O3 -c ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${object})
    list(APPEND objects ${object})
  endforeach()
  add_custom_command(
    OUTPUT ${suite} DEPENDS ${objects} bench_cases VERBATIM
    COMMAND ${arg_COMPILE} -O3 ${objects} $<TARGET_FILE:bench_cases> ${arg_LINK} -o ${suite})
  add_custom_command(
    OUTPUT ${vector_add} DEPENDS ${arg_VECTOR_ADD} ${headers} VERBATIM
    COMMAND ${arg_COMPILE} -O2 ${arg_VECTOR_ADD} ${arg_LINK} -o ${vector_add})
  add_custom_target(benchmarks-${peer} DEPENDS ${suite} ${vector_add})
  add_dependencies(benchmarks-${peer} bench bench-chart bench-pisycl bench-scaling
                   vector_add sycl++)
endfunction()

if(PISYCL_DPCPP)
  # icpx defaults to fast math. "precise" gives host and device Clang's defaults instead:
  # contraction within an expression, subnormals, and correctly rounded division and square root.
  add_peer(dpcpp COMPILE ${icpx} -fsycl -fp-model=precise SOURCES ${sycl_sources}
           VECTOR_ADD ${sycl_vector_add} LINK -Wl,--disable-new-dtags,-rpath,${PISYCL_DPCPP}/lib)
  find_package(OpenCL REQUIRED)
  add_executable(bench-opencl EXCLUDE_FROM_ALL opencl/commands.cpp cases/main.cpp)
  target_compile_definitions(bench-opencl PRIVATE BENCH_ONLY_OVERHEAD)
  target_link_libraries(bench-opencl PRIVATE bench_cases OpenCL::OpenCL)
  add_dependencies(benchmarks-dpcpp bench-opencl)
endif()
if(PISYCL_NVCC)
  add_peer(cuda COMPILE ${PISYCL_NVCC} -arch=${PISYCL_BENCH_CUDA_ARCH} --extended-lambda
           SOURCES cuda/bandwidth.cu cuda/commands.cu cuda/features.cu cuda/kernels.cu
                   cuda/sequences.cu
           VECTOR_ADD ${cuda_vector_add})
endif()
