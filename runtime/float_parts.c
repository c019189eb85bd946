/* The operations on floats that no primitive or libm signature expresses. */
#include "mlc.h"
#include <limits.h>
#include <math.h>

double mlc_float_ldexp(double number, int64_t exponent) {
  return ldexp(number, exponent > INT_MAX ? INT_MAX : exponent < INT_MIN ? INT_MIN : (int)exponent);
}

int64_t mlc_float_exponent(double number) {
  int exponent = 0;
  if (isfinite(number)) frexp(number, &exponent);
  return exponent;
}

typedef union {
  float value;
  int32_t bits;
} single;

/* The bits of the nearest single-precision float, and back. */
int32_t mlc_float_single_bits(double number) { return (single){.value = (float)number}.bits; }

double mlc_float_of_single_bits(int32_t bits) { return (single){.bits = bits}.value; }
