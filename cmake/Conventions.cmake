# Settings and helpers that every folder of the project shares.

option(PISYCL_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
set(PISYCL_SANITIZE "" CACHE STRING "The value of -fsanitize for all but the compiler")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
add_link_options(-fuse-ld=lld)

# The public headers: pi/ and sycl/.
add_library(pisycl_headers INTERFACE)
target_include_directories(pisycl_headers INTERFACE ${PROJECT_SOURCE_DIR}/include)
add_library(PiSYCL::PI ALIAS pisycl_headers)

# Adds every folder below the current one that has a CMakeLists.txt.
macro(pisycl_add_subdirectories)
  file(GLOB _lists CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/*/CMakeLists.txt)
  foreach(_list IN LISTS _lists)
    cmake_path(GET _list PARENT_PATH _folder)
    add_subdirectory(${_folder})
  endforeach()
endmacro()
