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
