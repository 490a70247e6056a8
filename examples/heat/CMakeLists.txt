add_library(heat_picture STATIC picture.cpp)
pisycl_add_program(heat SOURCES heat.cpp LIBRARIES heat_picture)
