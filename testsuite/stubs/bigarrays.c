#include <caml/bigarray.h>
#include <caml/memory.h>
#include <caml/mlvalues.h>
#include <stdlib.h>

static int32_t table[2][3] = {{1, 2, 3}, {4, 5, 6}};

value wrap_table(value unit) {
  return caml_ba_alloc_dims(CAML_BA_INT32 | CAML_BA_C_LAYOUT, 2, table, (intnat)2, (intnat)3);
}

value table_corner(value unit) { return Val_int(table[1][2]); }

value squares(value count) {
  intnat length = Long_val(count);
  intnat *numbers = malloc(length * sizeof *numbers);
  for (intnat index = 0; index < length; index++) numbers[index] = index * index;
  return caml_ba_alloc(CAML_BA_CAML_INT | CAML_BA_FORTRAN_LAYOUT | CAML_BA_MANAGED, 1, numbers, &length);
}

value scale(value block, value factor) {
  struct caml_ba_array *array = Caml_ba_array_val(block);
  float *numbers = array->data;
  for (uintnat index = 0; index < caml_ba_num_elts(array); index++) numbers[index] *= Double_val(factor);
  return Val_long(caml_ba_byte_size(array));
}
