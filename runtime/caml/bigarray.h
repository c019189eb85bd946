/* Bigarrays, whose elements lie outside the heap and never move. */
#ifndef CAML_BIGARRAY_H
#define CAML_BIGARRAY_H

#include "mlvalues.h"

typedef int8_t caml_ba_int8;
typedef uint8_t caml_ba_uint8;
typedef int16_t caml_ba_int16;
typedef uint16_t caml_ba_uint16;

#define CAML_BA_MAX_NUM_DIMS 16

/* An array's flags are a kind, a layout and an owner. */
#define CAML_BA_KIND_MASK 0xFF
#define CAML_BA_LAYOUT_MASK 0x100
#define CAML_BA_LAYOUT_SHIFT 8
#define CAML_BA_MANAGED_MASK 0x600

enum caml_ba_kind {
  CAML_BA_FLOAT32,
  CAML_BA_FLOAT64,
  CAML_BA_SINT8,
  CAML_BA_UINT8,
  CAML_BA_SINT16,
  CAML_BA_UINT16,
  CAML_BA_INT32,
  CAML_BA_INT64,
  CAML_BA_CAML_INT,
  CAML_BA_NATIVE_INT,
  CAML_BA_COMPLEX32,
  CAML_BA_COMPLEX64,
  CAML_BA_CHAR,
  CAML_BA_FLOAT16,
  CAML_BA_FIRST_UNIMPLEMENTED_KIND
};

enum caml_ba_layout { CAML_BA_C_LAYOUT = 0, CAML_BA_FORTRAN_LAYOUT = 0x100 };

/* Who gives the elements back: C, or the collector with `free` or with `munmap`. */
enum caml_ba_managed { CAML_BA_EXTERNAL = 0, CAML_BA_MANAGED = 0x200, CAML_BA_MAPPED_FILE = 0x400 };

enum caml_ba_subarray { CAML_BA_SUBARRAY = 0x800 };

#define Caml_ba_kind_val(v) Int_val(v)
#define Val_caml_ba_kind(kind) Val_int(kind)
#define Caml_ba_layout_val(v) (Int_val(v) << CAML_BA_LAYOUT_SHIFT)
#define Val_caml_ba_layout(layout) Val_int((layout) >> CAML_BA_LAYOUT_SHIFT)

/* Elements that several arrays share. */
struct caml_ba_proxy {
  uintnat refcount;
  void *data;
  uintnat size;
};

/* The data of an array's custom block. */
struct caml_ba_array {
  void *data;
  intnat num_dims;
  intnat flags;
  struct caml_ba_proxy *proxy;
  intnat dim[];
};

#define SIZEOF_BA_ARRAY sizeof(struct caml_ba_array)
#define Caml_ba_array_val(v) ((struct caml_ba_array *)Data_custom_val(v))
#define Caml_ba_data_val(v) (Caml_ba_array_val(v)->data)

/* With no `data`, the array gets elements of its own. The second takes each size as an intnat. */
CAMLextern value caml_ba_alloc(int flags, int rank, void *data, intnat *sizes);
CAMLextern value caml_ba_alloc_dims(int flags, int rank, void *data, ...);

/* In bytes, for each kind. */
CAMLextern int caml_ba_element_size[];

CAMLextern uintnat caml_ba_num_elts(struct caml_ba_array *array);
CAMLextern uintnat caml_ba_byte_size(struct caml_ba_array *array);

/* For a stub's own custom operations on arrays. */
CAMLextern void caml_ba_finalize(value block);
CAMLextern int caml_ba_compare(value left, value right);
CAMLextern intnat caml_ba_hash(value block);
CAMLextern void caml_ba_serialize(value block, uintnat *bytes_on_32_bits, uintnat *bytes_on_64_bits);
CAMLextern uintnat caml_ba_deserialize(void *data);

#endif
