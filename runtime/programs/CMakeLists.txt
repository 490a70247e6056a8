target_sources(pisycl_objects PRIVATE
  disk_cache.cpp image_reader.cpp image_registry.cpp jit_job.cpp jit_library.cpp
  kernel_builder.cpp kernel_cache.cpp kernel_code.cpp)
