pisycl_program_test(kernel-tests
  SOURCES atomics.cpp group_algorithms.cpp hierarchy.cpp index_spaces.cpp khr_extensions.cpp
          legalizing.cpp math.cpp reductions.cpp streams.cpp values.cpp)
