# The images under test come from the compiler's own writer.
pisycl_unit_test(programs_unit_test
  SOURCES disk_cache_test.cpp image_reader_test.cpp kernel_cache_test.cpp
          ${PROJECT_SOURCE_DIR}/compiler/plugin/ImageWriter.cpp
  LIBRARIES pisycl_objects pisycl_llvm pi_mock pisycl_test_support)
target_include_directories(programs_unit_test PRIVATE ${PROJECT_SOURCE_DIR}/compiler/plugin)
