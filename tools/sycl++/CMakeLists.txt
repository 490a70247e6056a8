find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)

# LLVM's support library is linked statically: mapping all of LLVM would slow every command.
add_executable(sycl++ arguments.cpp main.cpp)
target_include_directories(sycl++ SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_compile_definitions(sycl++ PRIVATE PISYCL_DEFAULT_CLANG="${LLVM_TOOLS_BINARY_DIR}/clang++")
target_link_libraries(sycl++ PRIVATE $<TARGET_FILE:LLVMSupport> $<TARGET_FILE:LLVMDemangle>)
target_link_options(sycl++ PRIVATE LINKER:--gc-sections)
add_dependencies(sycl++ pisycl-clang)

foreach(file sycl-compile.cfg sycl-link.cfg)
  configure_file(${file} ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/${file} COPYONLY)
  install(FILES ${file} DESTINATION lib)
endforeach()

include(${PROJECT_SOURCE_DIR}/cmake/Package.cmake)
include(${PROJECT_SOURCE_DIR}/cmake/Programs.cmake)
