pisycl_unit_test(jit_test SOURCES compile_test.cpp repeats_test.cpp shapes_test.cpp
  LIBRARIES pisycl_jit_objects)
