pisycl_program_test(image-tests SOURCES image_test.cpp)
