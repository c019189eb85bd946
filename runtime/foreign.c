/* Int arrays on their way to and from a user's C function, which sees plain longs. */
#include "mlc.h"

void mlc_ints_to_c(mlc_array *array) {
  int64_t *items = (int64_t *)array->items;
  for (int64_t i = 0, length = mlc_array_length(array); i < length; i++) items[i] >>= 1;
}

void mlc_ints_from_c(mlc_array *array) {
  uint64_t *items = (uint64_t *)array->items;
  for (int64_t i = 0, length = mlc_array_length(array); i < length; i++) items[i] <<= 1;
}
