# It also builds by itself: cmake -B build -DCMAKE_PREFIX_PATH=<PiSYCL's prefix>
cmake_minimum_required(VERSION 3.20)
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  project(pi_serial CXX)
  find_package(PiSYCL REQUIRED)
else()
  # The runtime would load it from lib.
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/test)
endif()

add_library(pi_serial MODULE serial.cpp)
target_compile_features(pi_serial PRIVATE cxx_std_20)
target_link_libraries(pi_serial PRIVATE PiSYCL::PI ${CMAKE_DL_LIBS})
set_target_properties(pi_serial PROPERTIES CXX_VISIBILITY_PRESET hidden)
