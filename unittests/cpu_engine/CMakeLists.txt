pisycl_unit_test(cpu-engine-tests SOURCES engine_test.cpp LIBRARIES pi_cpu_engine pisycl_test_support)
