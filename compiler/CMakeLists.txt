find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)

add_library(pisycl_llvm INTERFACE)
target_include_directories(pisycl_llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(pisycl_llvm INTERFACE LLVM pisycl_headers)

pisycl_add_subdirectories()
