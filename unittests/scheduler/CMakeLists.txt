pisycl_unit_test(scheduler_test
  SOURCES buffer_tracker_test.cpp regions_test.cpp
  LIBRARIES pisycl_objects)
