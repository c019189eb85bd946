/* Uniform values, as C reads and writes them. docs/runtime.md describes their layout. */
#ifndef CAML_MLVALUES_H
#define CAML_MLVALUES_H

#include "domain_state.h"

/* This name, in an object file, tells mlc that its functions take and return values. */
__asm__(".ident \"caml/mlvalues.h\"");

typedef intnat value;
typedef uintnat header_t;
typedef uintnat mlsize_t;
typedef unsigned int tag_t;

/* ---- Immediate values ---- */

#define Is_long(v) (((v) & 1) == 1)
#define Is_block(v) (((v) & 1) == 0)

#define Val_long(n) ((value)((uintnat)(n) << 1 | 1))
#define Val_int(n) Val_long(n)
#define Long_val(v) ((v) >> 1)
#define Int_val(v) ((int)Long_val(v))
#define Unsigned_long_val(v) ((uintnat)(v) >> 1)
#define Unsigned_int_val(v) ((int)Unsigned_long_val(v))
#define Max_long (LONG_MAX / 2)
#define Min_long (LONG_MIN / 2)

#define Val_unit Val_long(0)
#define Val_false Val_long(0)
#define Val_true Val_long(1)
#define Val_bool(condition) Val_long((condition) != 0)
#define Bool_val(v) Int_val(v)
#define Val_not(v) ((v) ^ 2)

/* An even address that is outside the heap can pass for an int. */
#define Val_ptr(address) ((value)(address) + 1)
#define Ptr_val(v) ((void *)((v) - 1))

/* The value of a polymorphic variant's tag. */
CAMLextern value caml_hash_variant(const char *name);

/* The method whose name has this hash, as a function of the object; or 0. */
CAMLextern value caml_get_public_method(value object, value hash);

/* ---- Headers. A wosize counts words, a bosize bytes; with an h, the header is included. ---- */

#define Hp_val(v) ((volatile header_t *)(v) - 1)
#define Val_hp(header) ((value)((header_t *)(header) + 1))
#define Hd_val(v) (*Hp_val(v))
#define Hd_hp(header) (*(volatile header_t *)(header))
#define Tag_hd(header) ((tag_t)((header) & 0xFF))
#define Tag_val(v) (*(volatile unsigned char *)Hp_val(v))
#define Wosize_hd(header) ((mlsize_t)(header) >> 10)
#define Wosize_val(v) Wosize_hd(Hd_val(v))
#define Whsize_wosize(words) ((words) + 1)
#define Whsize_val(v) Whsize_wosize(Wosize_val(v))
#define Bsize_wsize(words) ((words) * sizeof(value))
#define Wsize_bsize(bytes) ((bytes) / sizeof(value))
#define Bhsize_wosize(words) Bsize_wsize(Whsize_wosize(words))
#define Bosize_val(v) Bsize_wsize(Wosize_val(v))
#define Bosize_hd(header) Bsize_wsize(Wosize_hd(header))
#define Whsize_hd(header) Whsize_wosize(Wosize_hd(header))
#define Bhsize_hd(header) Bsize_wsize(Whsize_hd(header))
#define Wosize_hp(header) Wosize_hd(Hd_hp(header))
#define Tag_hp(header) Tag_hd(Hd_hp(header))
#define Wosize_whsize(words) ((words) - 1)
#define Num_tags 256
#define Max_wosize (((mlsize_t)1 << 54) - 1)

/* For a block that C lays out in its own memory. */
#define Caml_out_of_heap_header(words, tag) ((header_t)(words) << 10 | 1 << 8 | (tag_t)(tag))

#define Forcing_tag 244
#define Cont_tag 245
#define Lazy_tag 246
#define Closure_tag 247
#define Object_tag 248
#define Infix_tag 249
#define Forward_tag 250
#define No_scan_tag 251
#define Abstract_tag 251
#define String_tag 252
#define Double_tag 253
#define Double_array_tag 254
#define Custom_tag 255

/* ---- Blocks ---- */

#define Op_val(v) ((value *)(v))
#define Val_op(fields) ((value)(fields))
#define Field(v, index) (((volatile value *)(v))[index])
#define Class_val(v) Field(v, 0)
#define Forward_val(v) Field(v, 0)
#define Oid_val(v) Long_val(Field(v, 1))
#define Data_abstract_val(v) ((void *)(v))
#define Data_custom_val(v) ((void *)((value *)(v) + 1))

/* The block with this tag and no field. */
CAMLextern value caml_atom(tag_t tag);
#define Atom(tag) caml_atom(tag)

#define Val_emptylist Val_long(0)
#define Tag_cons 0
#define Val_none Val_long(0)
#define Tag_some 0
#define Is_none(v) ((v) == Val_none)
#define Is_some(v) Is_block(v)
#define Some_val(v) Field(v, 0)

CAMLextern mlsize_t caml_array_length(value array);
CAMLextern int caml_is_double_array(value array);

/* ---- Strings ---- */

#define String_val(v) ((const char *)(v))
#define Bytes_val(v) ((unsigned char *)(v))
#define Bp_val(v) ((char *)(v))
#define Val_bp(bytes) ((value)(bytes))
#define Byte(v, index) (Bp_val(v)[index])
#define Byte_u(v, index) (Bytes_val(v)[index])

CAMLextern mlsize_t caml_string_length(value string);
/* Whether it holds no zero byte. */
CAMLextern int caml_string_is_c_safe(value string);

/* ---- Boxed numbers ---- */

#define Double_wosize 1
#define Double_val(v) (*(double *)(v))
#define Store_double_val(v, number) (Double_val(v) = (number))
#define Double_field(v, index) (((double *)(v))[index])
/* The number comes first, since computing it may move the block. */
#define Store_double_field(v, index, number)                                                       \
  do {                                                                                             \
    double mlc_stored_number = (number);                                                           \
    Double_field(v, index) = mlc_stored_number;                                                    \
  } while (0)
#define Double_flat_field Double_field
#define Double_array_field Double_field
#define Store_double_flat_field Store_double_field
#define Store_double_array_field Store_double_field

struct custom_operations;
#define Int32_val(v) (*(int32_t *)Data_custom_val(v))
#define Int64_val(v) (*(int64_t *)Data_custom_val(v))
#define Nativeint_val(v) (*(intnat *)Data_custom_val(v))

/* ---- A value or an exception ---- */

typedef struct caml_result_private {
  int is_exception;
  value data;
} caml_result;

Caml_inline caml_result mlc_make_result(int is_exception, value data) {
  caml_result result = {is_exception, data};
  return result;
}

#define Result_value(v) mlc_make_result(0, v)
#define Result_exception(exception) mlc_make_result(1, exception)
#define Result_unit Result_value(Val_unit)
#define caml_result_is_exception(result) ((result).is_exception)

/* The same in one word, which the collector must never see. */
#define Make_exception_result(exception) ((exception) | 2)
#define Is_exception_result(result) (((result) & 3) == 2)
#define Extract_exception(result) ((result) & ~3)

#endif
