# The examples and the benchmark suite check their own results.
pisycl_test_on_backends(vector_add)
pisycl_test_on_backends(heat)
pisycl_test_on_backends(bench-pisycl ARGS --seconds 0)
