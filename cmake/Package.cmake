# What users build against. The build tree has the layout of an installation, and either can move.
include(CMakePackageConfigHelpers)

set(package ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/cmake/PiSYCL)
configure_file(${CMAKE_CURRENT_LIST_DIR}/PiSYCLConfig.cmake ${package}/PiSYCLConfig.cmake COPYONLY)
write_basic_package_version_file(${package}/PiSYCLConfigVersion.cmake
  COMPATIBILITY SameMajorVersion)
install(DIRECTORY ${package} DESTINATION lib/cmake)

file(RELATIVE_PATH headers ${PROJECT_BINARY_DIR} ${PROJECT_SOURCE_DIR}/include)
if(NOT PROJECT_BINARY_DIR STREQUAL PROJECT_SOURCE_DIR)
  file(CREATE_LINK ${headers} ${PROJECT_BINARY_DIR}/include SYMBOLIC)
endif()
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/ DESTINATION include)

# All that compiling and running a SYCL program takes.
add_custom_target(pisycl-toolchain)

# Runs when all targets are known. A plugin exists only where its SDK does.
function(_pisycl_finish_toolchain)
  foreach(target sycl++ pisycl-clang pisycl pisycl-jit pi_native_cpu pi_cuda pi_hip
                 pi_opencl pi_level_zero sycl-ls)
    if(TARGET ${target})
      add_dependencies(pisycl-toolchain ${target})
      # To change a path on installing, CMake would pad it with colons, and the loader takes an
      # empty entry for the current folder.
      set_target_properties(${target} PROPERTIES
        BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN/../lib INSTALL_RPATH_USE_LINK_PATH ON)
      install(TARGETS ${target} RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
    endif()
  endforeach()
endfunction()
cmake_language(DEFER DIRECTORY ${PROJECT_SOURCE_DIR} CALL _pisycl_finish_toolchain)
