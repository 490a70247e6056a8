# Compiles the kernels of the end-to-end tests for devices that are not here.
find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
set(programs bench-pisycl heat image-tests kernel-tests runtime_test simd_test)
list(JOIN programs "\",\"" names)

add_library(test_kernels STATIC kernels.cpp)
target_compile_options(test_kernels PUBLIC -O0)
target_compile_definitions(test_kernels PRIVATE "PISYCL_TEST_PROGRAMS=\"${names}\"")
target_link_libraries(test_kernels
  PUBLIC pisycl_headers pisycl_llvm pisycl_test_support GTest::gmock_main
  PRIVATE pisycl_objects pisycl_jit_objects)
add_dependencies(test_kernels ${programs})

function(pisycl_target_test name)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE test_kernels)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 900 LABELS unit)
endfunction()

find_program(PISYCL_SPIRV_VAL spirv-val)
if(PISYCL_SPIRV_VAL)
  pisycl_target_test(spirv_test)
  find_program(PISYCL_OCLOC ocloc)
  target_compile_definitions(spirv_test PRIVATE
    PISYCL_SPIRV_VAL="${PISYCL_SPIRV_VAL}" PISYCL_OCLOC="${PISYCL_OCLOC}")
else()
  message(STATUS "Skipping spirv_test: it needs spirv-val")
endif()

find_package(amd_comgr QUIET CONFIG HINTS ${ROCM_PATH} ENV ROCM_PATH /opt/rocm)
if(amd_comgr_FOUND AND PISYCL_OCML)
  add_executable(read-code-object read_code_object.cpp)
  target_link_libraries(read-code-object PRIVATE amd_comgr)
  pisycl_target_test(amdgpu_test)
  add_dependencies(amdgpu_test read-code-object)
else()
  message(STATUS "Skipping amdgpu_test: it needs ROCm's comgr and ocml.bc")
endif()
