pisycl_unit_test(bench_report_test SOURCES chart_test.cpp report_test.cpp LIBRARIES bench_runner)
