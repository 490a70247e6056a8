# Each target's folder adds its sources to pisycl_jit_objects.
add_library(pisycl_jit_objects OBJECT
  Closure.cpp Entry.cpp Hierarchy.cpp Import.cpp Job.cpp Leader.cpp Link.cpp Pipeline.cpp
  Prepare.cpp Primitives.cpp Reports.cpp RunLength.cpp Simplify.cpp Spaces.cpp)
target_include_directories(pisycl_jit_objects PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(pisycl_jit_objects PUBLIC pisycl_llvm)
target_compile_options(pisycl_jit_objects PRIVATE -Wno-c23-extensions)

# Compiles <name>.cpp as device code to <name>.bc, for `user` to #embed.
function(pisycl_jit_bitcode name user)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/${name}.cpp)
  set(bitcode ${CMAKE_CURRENT_BINARY_DIR}/${name}.bc)
  add_custom_command(OUTPUT ${bitcode} DEPENDS ${source} DEPFILE ${bitcode}.d
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/clang++ -fsycl -fsycl-device-only -std=c++20 -O1
            -Wno-nonportable-sycl -fno-math-errno -fno-builtin -emit-llvm -I${PROJECT_SOURCE_DIR}/include
            -MD -MF ${bitcode}.d -c ${source} -o ${bitcode})
  add_custom_target(pisycl_jit_${name} DEPENDS ${bitcode})
  add_dependencies(pisycl_jit_objects pisycl_jit_${name})
  set_source_files_properties(${user} TARGET_DIRECTORY pisycl_jit_objects PROPERTIES
    COMPILE_OPTIONS --embed-dir=${CMAKE_CURRENT_BINARY_DIR} OBJECT_DEPENDS ${bitcode})
endfunction()

pisycl_jit_bitcode(DeviceLibrary Prepare.cpp)
pisycl_jit_bitcode(ReportingCode Reports.cpp)
pisycl_add_subdirectories()

add_library(pisycl-jit MODULE)
target_link_libraries(pisycl-jit PRIVATE pisycl_jit_objects)
target_link_options(pisycl-jit PRIVATE LINKER:-z,defs LINKER:--gc-sections LINKER:--exclude-libs,ALL)
