if(NOT TARGET pi_hip)
  return()
endif()
file(STRINGS ${PISYCL_HIP_INCLUDE_DIR}/hip/hip_version.h major REGEX "define HIP_VERSION_MAJOR")
string(REGEX MATCH "[0-9]+" major "${major}")
add_compile_definitions(PISYCL_HIP_LIBRARY="libamdhip64.so.${major}")

pisycl_program_test(hip-interop-tests SOURCES interop_test.cpp BACKENDS hip hip-nvidia)

# It has the real one's name, so it stays out of the folder in which programs find their libraries.
add_library(fake_hip SHARED fake_runtime.cpp)
set_target_properties(fake_hip PROPERTIES OUTPUT_NAME amdhip64 SOVERSION ${major}
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/fake-hip)
target_link_libraries(fake_hip PUBLIC pisycl_headers)
target_compile_definitions(fake_hip PUBLIC __HIP_PLATFORM_AMD__)
target_include_directories(fake_hip SYSTEM PUBLIC ${PISYCL_HIP_INCLUDE_DIR})
foreach(name DeviceGetPCIBusId MemGetInfo MallocManaged MemsetD8Async MemsetD16Async
             PointerGetAttribute MemPrefetchAsync MemAdvise StreamWaitEvent EventQuery
             EventElapsedTime GetStreamDeviceId)
  target_link_options(fake_hip PRIVATE LINKER:--defsym=hip${name}=unreached)
endforeach()

add_executable(hip-host-tests amd_plugin_test.cpp no_device_test.cpp)
target_compile_options(hip-host-tests PRIVATE -O0)
target_link_libraries(hip-host-tests PRIVATE fake_hip pisycl_test_support GTest::gmock_main)
add_dependencies(hip-host-tests pi_hip sycl-ls)
add_test(NAME hip-host-tests COMMAND hip-host-tests)
set_tests_properties(hip-host-tests PROPERTIES TIMEOUT 300 LABELS unit)
