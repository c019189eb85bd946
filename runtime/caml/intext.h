/* Marshal, from C. */
#ifndef CAML_INTEXT_H
#define CAML_INTEXT_H

#include "mlvalues.h"

/* ---- Whole values. The flags are a list of Marshal.extern_flags. ---- */

CAMLextern void caml_output_value_to_malloc(value v, value flags, char **bytes, intnat *length);
CAMLextern intnat caml_output_value_to_block(value v, value flags, char *bytes, intnat capacity);

CAMLextern value caml_input_val_from_string(value string, intnat offset);
CAMLextern value caml_input_value_from_block(const char *bytes, intnat length);
/* Frees the bytes. */
CAMLextern value caml_input_value_from_malloc(char *bytes, intnat offset);

/* ---- For a custom block's `serialize`. Each name ends with the size of an item. ---- */

CAMLextern void caml_serialize_int_1(int item);
CAMLextern void caml_serialize_int_2(int item);
CAMLextern void caml_serialize_int_4(int32_t item);
CAMLextern void caml_serialize_int_8(int64_t item);
CAMLextern void caml_serialize_float_4(float item);
CAMLextern void caml_serialize_float_8(double item);
CAMLextern void caml_serialize_block_1(void *items, intnat count);
CAMLextern void caml_serialize_block_2(void *items, intnat count);
CAMLextern void caml_serialize_block_4(void *items, intnat count);
CAMLextern void caml_serialize_block_8(void *items, intnat count);
CAMLextern void caml_serialize_block_float_8(void *items, intnat count);

/* ---- For its `deserialize` ---- */

CAMLextern int caml_deserialize_uint_1(void);
CAMLextern int caml_deserialize_sint_1(void);
CAMLextern int caml_deserialize_uint_2(void);
CAMLextern int caml_deserialize_sint_2(void);
CAMLextern uint32_t caml_deserialize_uint_4(void);
CAMLextern int32_t caml_deserialize_sint_4(void);
CAMLextern uint64_t caml_deserialize_uint_8(void);
CAMLextern int64_t caml_deserialize_sint_8(void);
CAMLextern float caml_deserialize_float_4(void);
CAMLextern double caml_deserialize_float_8(void);
CAMLextern void caml_deserialize_block_1(void *items, intnat count);
CAMLextern void caml_deserialize_block_2(void *items, intnat count);
CAMLextern void caml_deserialize_block_4(void *items, intnat count);
CAMLextern void caml_deserialize_block_8(void *items, intnat count);
CAMLextern void caml_deserialize_block_float_8(void *items, intnat count);
CAMLextern void caml_deserialize_error(char *message) CAMLnoret;

#endif
