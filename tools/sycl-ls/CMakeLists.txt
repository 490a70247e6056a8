find_package(CLI11 REQUIRED)

add_executable(sycl-ls main.cpp)
target_compile_options(sycl-ls PRIVATE -O0)
target_link_libraries(sycl-ls PRIVATE pisycl CLI11::CLI11)
add_dependencies(sycl-ls pisycl_plugins)
