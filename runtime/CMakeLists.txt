# Each folder adds its sources to pisycl_objects, which unit tests link to reach internals.
add_library(pisycl_objects OBJECT)
target_include_directories(pisycl_objects PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(pisycl_objects PUBLIC PISYCL_VERSION="${PROJECT_VERSION}")
target_link_libraries(pisycl_objects PUBLIC pisycl_headers)

pisycl_add_subdirectories()

# The runtime owns threads and exit handlers, so it stays mapped when a library that uses it is
# closed.
add_library(pisycl SHARED)
target_link_libraries(pisycl PRIVATE pisycl_objects PUBLIC pisycl_headers)
target_link_options(pisycl PRIVATE LINKER:-z,nodelete LINKER:-Bsymbolic-functions)
