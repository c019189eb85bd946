/* Custom blocks: C's data, with C's functions to compare, hash, marshal and finalise it. */
#ifndef CAML_CUSTOM_H
#define CAML_CUSTOM_H

#include "mlvalues.h"

struct custom_fixed_length {
  intnat bsize_32, bsize_64;
};

/* A block's first field points to these. All but the identifier may be null. */
struct custom_operations {
  const char *identifier;
  void (*finalize)(value block);
  int (*compare)(value left, value right);
  intnat (*hash)(value block);
  void (*serialize)(value block, uintnat *bytes_on_32_bits, uintnat *bytes_on_64_bits);
  /* Returns the size of the data that it wrote. */
  uintnat (*deserialize)(void *data);
  /* For when one side is an int. */
  int (*compare_ext)(value left, value right);
  const struct custom_fixed_length *fixed_length;
};

#define custom_finalize_default NULL
#define custom_compare_default NULL
#define custom_hash_default NULL
#define custom_serialize_default NULL
#define custom_deserialize_default NULL
#define custom_compare_ext_default NULL
#define custom_fixed_length_default NULL

#define Custom_ops_val(v) (*(const struct custom_operations **)(v))

/* A comparison sets this when neither side comes first, as with a NaN. */
#define caml_compare_unordered (Caml_state->compare_unordered)

/* The block holds `used` of some resource, of which dead blocks should hold at most `most`. */
CAMLextern value caml_alloc_custom(const struct custom_operations *operations, uintnat bytes,
                                   mlsize_t used, mlsize_t most);
/* The same, where the resource is memory outside the heap. */
CAMLextern value caml_alloc_custom_mem(const struct custom_operations *operations, uintnat bytes,
                                       mlsize_t outside_bytes);

/* Lets Marshal find them by their identifier. The second gives NULL if there are none. */
CAMLextern void caml_register_custom_operations(const struct custom_operations *operations);
CAMLextern struct custom_operations *caml_find_custom_operations(const char *identifier);

#endif
