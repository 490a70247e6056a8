target_sources(pisycl_objects PRIVATE device_selection.cpp error.cpp settings.cpp text.cpp)
