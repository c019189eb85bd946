/* Floats of 16 bits: a sign, 5 bits of exponent and 10 of fraction. */
#include "bigarray.h"
#include <string.h>

enum {
  HALF_SIGN = 0x8000,
  HALF_INFINITY = 0x7C00,
  HALF_QUIET_NAN = 0x7E00,
  HALF_SMALLEST_NORMAL = 0x400,
  SINGLE_INFINITY = 0x7F800000,
  /* A single has this many more bits of fraction, and its exponent's bias is this much larger. */
  EXTRA_BITS = 13,
  EXTRA_BIAS = (127 - 15) << 23,
};

static float single_of_bits(uint32_t bits) {
  float number;
  memcpy(&number, &bits, sizeof number);
  return number;
}

double mlc_float_of_half(int64_t bits) {
  uint32_t size = bits & (HALF_SIGN - 1);
  float number = size < HALF_SMALLEST_NORMAL ? (float)size * 0x1p-24f
                 : size < HALF_INFINITY      ? single_of_bits((size << EXTRA_BITS) + EXTRA_BIAS)
                                             : single_of_bits(size << EXTRA_BITS | SINGLE_INFINITY);
  return bits & HALF_SIGN ? -number : number;
}

/* Rounds to a single first, as OCaml does, and each time to the nearest, with ties to even. */
int64_t mlc_half_of_float(double number) {
  float single = (float)number, size = __builtin_fabsf(single);
  int sign = __builtin_signbit(single) ? HALF_SIGN : 0;
  if (size != size) return sign | HALF_QUIET_NAN;
  if (size >= 0x1p16f) return sign | HALF_INFINITY;
  if (size < 0x1p-14f) return sign | (int)__builtin_rintf(size * 0x1p24f);
  uint32_t bits;
  memcpy(&bits, &size, sizeof bits);
  uint32_t almost_half = (1 << (EXTRA_BITS - 1)) - 1, is_odd = bits >> EXTRA_BITS & 1;
  return sign | (bits - EXTRA_BIAS + almost_half + is_odd) >> EXTRA_BITS;
}
