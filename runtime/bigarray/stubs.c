/* How a C stub makes a Bigarray. */
#include "../caml/fail.h"
#include "bigarray.h"
#include <stdarg.h>

value caml_ba_alloc(int flags, int rank, void *data, intnat *sizes) {
  /* They may lie in the heap, and move. */
  intnat copy[CAML_BA_MAX_NUM_DIMS];
  for (int axis = 0; axis < rank; axis++) copy[axis] = sizes[axis];
  value block = mlc_bigarray_new(flags, rank, data, copy);
  if (Is_long(block)) caml_raise_out_of_memory();
  return block;
}

value caml_ba_alloc_dims(int flags, int rank, void *data, ...) {
  intnat sizes[CAML_BA_MAX_NUM_DIMS];
  va_list arguments;
  va_start(arguments, data);
  for (int axis = 0; axis < rank; axis++) sizes[axis] = va_arg(arguments, intnat);
  va_end(arguments);
  return caml_ba_alloc(flags, rank, data, sizes);
}
