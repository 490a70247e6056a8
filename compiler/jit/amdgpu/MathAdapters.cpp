// Device code for the functions of C's math library that ocml lacks, or has with other types. Each
// has the name that ocml would give it, with the prefix "adapted_".

#define ADAPTER [[clang::sycl_external]]
#define ADAPTERS(T, Suffix)                                                                        \
  T __ocml_sincos_##Suffix(T X, T* Cosine);                                                        \
  T __ocml_sincospi_##Suffix(T X, T* Cosine);                                                      \
  T __ocml_pown_##Suffix(T X, int Power);                                                          \
  ADAPTER void adapted_sincos_##Suffix(T X, T* Sine, T* Cosine) {                                  \
    *Sine = __ocml_sincos_##Suffix(X, Cosine);                                                     \
  }                                                                                                \
  ADAPTER void adapted_sincospi_##Suffix(T X, T* Sine, T* Cosine) {                                \
    *Sine = __ocml_sincospi_##Suffix(X, Cosine);                                                   \
  }                                                                                                \
  ADAPTER T adapted_powi_##Suffix(T X, int Power) { return __ocml_pown_##Suffix(X, Power); }       \
  ADAPTER T adapted_nan_##Suffix(const char*) { return __builtin_nanf(""); }                       \
  ADAPTER long adapted_lround_##Suffix(T X) { return long(__builtin_elementwise_round(X)); }       \
  ADAPTER long adapted_llround_##Suffix(T X) { return long(__builtin_elementwise_round(X)); }      \
  ADAPTER long adapted_lrint_##Suffix(T X) { return long(__builtin_elementwise_rint(X)); }         \
  ADAPTER long adapted_llrint_##Suffix(T X) { return long(__builtin_elementwise_rint(X)); }

extern "C" {
ADAPTERS(float, f32)
ADAPTERS(double, f64)
}
