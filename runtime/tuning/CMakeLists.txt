target_sources(pisycl_objects PRIVATE
  background.cpp footprint.cpp kernel_tuner.cpp launch_group.cpp profile.cpp variant.cpp)
