/* New values. Each of these functions may collect. */
#ifndef CAML_ALLOC_H
#define CAML_ALLOC_H

#include "mlvalues.h"

/* The fields start as (). */
CAMLextern value caml_alloc(mlsize_t fields, tag_t tag);
CAMLextern value caml_alloc_tuple(mlsize_t fields);
CAMLextern value caml_alloc_shr_check_gc(mlsize_t fields, tag_t tag);
/* The caller assigns each field, with no barrier, before it allocates again. */
CAMLextern value caml_alloc_small(mlsize_t fields, tag_t tag);

/* A block with these fields. */
CAMLextern value caml_alloc_some(value contents);
CAMLextern value caml_alloc_1(tag_t, value);
CAMLextern value caml_alloc_2(tag_t, value, value);
CAMLextern value caml_alloc_3(tag_t, value, value, value);
CAMLextern value caml_alloc_4(tag_t, value, value, value, value);
CAMLextern value caml_alloc_5(tag_t, value, value, value, value, value);
CAMLextern value caml_alloc_6(tag_t, value, value, value, value, value, value);
CAMLextern value caml_alloc_7(tag_t, value, value, value, value, value, value, value);
CAMLextern value caml_alloc_8(tag_t, value, value, value, value, value, value, value, value);
CAMLextern value caml_alloc_9(tag_t, value, value, value, value, value, value, value, value, value);

CAMLextern value caml_alloc_float_array(mlsize_t length);
CAMLextern value caml_alloc_string(mlsize_t length);
CAMLextern value caml_alloc_initialized_string(mlsize_t length, const char *bytes);
CAMLextern value caml_alloc_sprintf(const char *format, ...) __attribute__((format(printf, 1, 2)));
CAMLextern value caml_copy_string(const char *text);

/* The items end at a null pointer. */
CAMLextern value caml_alloc_array(value (*convert)(const char *), const char *const *items);
CAMLextern value caml_copy_string_array(const char *const *items);

CAMLextern value caml_copy_double(double number);
CAMLextern value caml_copy_int32(int32_t number);
CAMLextern value caml_copy_int64(int64_t number);
CAMLextern value caml_copy_nativeint(intnat number);

/* A custom block that has only a finaliser, and this many words of data. */
typedef void (*final_fun)(value);
CAMLextern value caml_alloc_final(mlsize_t words, final_fun finalise, mlsize_t used, mlsize_t most);

/* The union of the bits that the table gives for each constant constructor in a list. */
CAMLextern int caml_convert_flag_list(value list, const int *bits);

/* For a type with one field, which may or may not be [@@unboxed]. */
#define caml_alloc_unboxed(contents) (contents)
#define caml_field_unboxed(v) (v)
#define caml_alloc_boxed(contents) caml_alloc_1(0, contents)
#define caml_field_boxed(v) Field(v, 0)
#define caml_alloc_unboxable caml_alloc_boxed
#define caml_field_unboxable caml_field_boxed

#endif
