#include <caml/alloc.h>
#include <caml/memory.h>
#include <string.h>

value twice(value n) { return Val_long(2 * Long_val(n)); }
value negate(value flag) { return Val_bool(!Bool_val(flag)); }
value next_char(value letter) { return Val_int(Int_val(letter) + 1); }
value half(value x) { return caml_copy_double(Double_val(x) / 2); }

value boxed_sums(value a, value b, value c) {
  CAMLparam3(a, b, c);
  CAMLlocal1(sums);
  sums = caml_alloc_tuple(3);
  Store_field(sums, 0, caml_copy_int32(Int32_val(a) + 1));
  Store_field(sums, 1, caml_copy_int64(Int64_val(b) + 1));
  Store_field(sums, 2, caml_copy_nativeint(Nativeint_val(c) + 1));
  CAMLreturn(sums);
}

value shout(value text) {
  return caml_alloc_sprintf("%s! (%d, %s)", String_val(text), (int)caml_string_length(text),
                            caml_string_is_c_safe(text) ? "safe" : "unsafe");
}

value blank(value bytes) {
  memset(Bytes_val(bytes), '_', caml_string_length(bytes) / 2);
  return Val_unit;
}

value words(value unit) {
  const char *items[] = {"one", "", "three", NULL};
  return caml_copy_string_array(items);
}

/* The floats below n, as a list. */
value floats_below(value n) {
  CAMLparam0();
  CAMLlocal3(list, item, cell);
  list = Val_emptylist;
  for (long i = Long_val(n) - 1; i >= 0; i--) {
    item = caml_copy_double(i);
    cell = caml_alloc_small(2, Tag_cons);
    Field(cell, 0) = item;
    Field(cell, 1) = list;
    list = cell;
  }
  CAMLreturn(list);
}

value numerals(value n) {
  CAMLparam0();
  CAMLlocal1(array);
  array = caml_alloc(Long_val(n), 0);
  for (long i = 0; i < Long_val(n); i++) Store_field(array, i, caml_alloc_sprintf("%ld", i));
  CAMLreturn(array);
}

value scaled(value numbers, value factor) {
  CAMLparam2(numbers, factor);
  mlsize_t length = caml_array_length(numbers);
  value result = caml_alloc_float_array(length);
  for (mlsize_t i = 0; i < length; i++)
    Store_double_array_field(result, i, Double_array_field(numbers, i) * Double_val(factor));
  CAMLreturn(result);
}

value bump_all(value ints) {
  for (mlsize_t i = 0; i < Wosize_val(ints); i++) Field(ints, i) += 2;
  return Val_unit;
}

value rename_person(value person, value name) {
  Store_field(person, 0, name);
  Store_field(person, 1, Val_long(Long_val(Field(person, 1)) + 1));
  return Val_unit;
}

value norm(value point) {
  return caml_copy_double(Double_field(point, 0) + Double_field(point, 1));
}

value tag_of(value v) { return Val_int(Is_long(v) ? -1 - Long_val(v) : Tag_val(v)); }

value make_shape(value kind) {
  switch (Int_val(kind)) {
  case 0: return Val_int(1);
  case 1: return caml_alloc_1(0, caml_copy_double(1.5));
  default: return caml_alloc_2(1, Val_int(3), Val_int(4));
  }
}

value flip(value variant) {
  if (variant == caml_hash_variant("Off")) return caml_alloc_2(0, caml_hash_variant("Level"), Val_int(7));
  return caml_hash_variant("Off");
}

value first(value list) { return list == Val_emptylist ? Val_none : caml_alloc_some(Field(list, 0)); }

value flags(value list) {
  static const int bits[] = {1, 16, 256};
  return Val_int(caml_convert_flag_list(list, bits));
}

value empty(value unit) { return Atom(0); }

value swap(value pair) { return caml_alloc_2(0, Field(pair, 1), Field(pair, 0)); }
