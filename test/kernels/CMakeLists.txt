pisycl_program_test(
  kernel-tests
  SOURCES atomics.cpp group_algorithms.cpp index_spaces.cpp math.cpp reductions.cpp values.cpp)
