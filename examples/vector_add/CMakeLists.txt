pisycl_add_program(vector_add SOURCES vector_add.cpp)
