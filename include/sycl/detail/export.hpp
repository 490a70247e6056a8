#pragma once

/// Marks what libpisycl.so exports.
#define PISYCL_EXPORT __attribute__((visibility("default")))
