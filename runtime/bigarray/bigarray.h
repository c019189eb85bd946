/* What the files behind Bigarray share. An array is OCaml's custom block, and the library has
   checked whatever it passes. */
#ifndef MLC_BIGARRAY_H
#define MLC_BIGARRAY_H

#include "../caml/bigarray.h"
#include "../caml/custom.h"
#include "../mlc.h"

typedef struct caml_ba_array bigarray;

extern const struct custom_operations mlc_bigarray_operations;

static inline int kind_of(const bigarray *array) { return array->flags & CAML_BA_KIND_MASK; }

static inline size_t element_bytes(int flags) {
  return caml_ba_element_size[flags & CAML_BA_KIND_MASK];
}

/* Returns false if the number is more than any memory holds. */
bool mlc_bigarray_measure(int flags, int rank, const intnat *sizes, size_t *bytes);

/* Memory that `free` gives back, or NULL. */
void *mlc_bigarray_reserve(size_t bytes);

/* A new array, with elements of its own if there is no `data`. Val_unit if there is no room. */
value mlc_bigarray_new(int flags, int rank, void *data, const intnat *sizes);

/* Copies an ML array of ints, and returns their number. */
static inline int read_sizes(value from, intnat sizes[CAML_BA_MAX_NUM_DIMS]) {
  int rank = (int)Wosize_val(from);
  for (int axis = 0; axis < rank; axis++) sizes[axis] = Long_val(Field(from, axis));
  return rank;
}

double mlc_float_of_half(int64_t bits);

#endif
