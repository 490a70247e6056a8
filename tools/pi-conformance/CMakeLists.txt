find_package(CLI11 REQUIRED)
find_package(GTest REQUIRED)
find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)

set(bitcode ${CMAKE_CURRENT_BINARY_DIR}/kernels.bc)
add_custom_command(OUTPUT ${bitcode} DEPENDS kernels.ll
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-as ${CMAKE_CURRENT_SOURCE_DIR}/kernels.ll -o ${bitcode})
set_source_files_properties(kernels.cpp PROPERTIES OBJECT_DEPENDS ${bitcode}
  COMPILE_OPTIONS "--embed-dir=${CMAKE_CURRENT_BINARY_DIR};-Wno-c23-extensions")

add_executable(pi-conformance main.cpp subject.cpp fixture.cpp kernels.cpp
  device_test.cpp image_test.cpp kernel_test.cpp memory_test.cpp native_test.cpp queue_test.cpp)
target_compile_options(pi-conformance PRIVATE -O0)
target_link_libraries(pi-conformance PRIVATE pisycl_headers CLI11::CLI11 GTest::gmock ${CMAKE_DL_LIBS})
add_dependencies(pi-conformance pisycl-jit pisycl_plugins)
set_target_properties(pi-conformance PROPERTIES
  BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN/../lib)
install(TARGETS pi-conformance RUNTIME DESTINATION bin)
