target_sources(pisycl_objects PRIVATE discovery.cpp layer_slots.cpp lifetime.cpp loader.cpp plugin.cpp)
