#include <caml/alloc.h>
#include <caml/callback.h>
#include <caml/fail.h>
#include <caml/memory.h>

value apply(value f, value a) { return caml_callback(f, a); }
value apply2(value f, value a, value b) { return caml_callback2(f, a, b); }
value apply3(value f, value a, value b, value c) { return caml_callback3(f, a, b, c); }

value apply_to_seven_texts(value f) {
  CAMLparam1(f);
  CAMLlocalN(texts, 7);
  for (int i = 0; i < 7; i++) texts[i] = caml_alloc_sprintf("%d", i);
  CAMLreturn(caml_callbackN(f, 7, texts));
}

value attempt(value f, value a) {
  caml_result result = caml_callback_res(f, a);
  return caml_alloc_1(caml_result_is_exception(result), result.data);
}

value call_named(value name, value a) {
  const value *f = caml_named_value(String_val(name));
  return f ? caml_alloc_some(caml_callback(*f, a)) : Val_none;
}

value map_in_c(value f, value array) {
  CAMLparam2(f, array);
  CAMLlocal1(result);
  result = caml_alloc(Wosize_val(array), 0);
  for (mlsize_t i = 0; i < Wosize_val(array); i++)
    Store_field(result, i, caml_callback(f, Field(array, i)));
  CAMLreturn(result);
}

/* Holds a new string across the call, and gives it back beside the result. */
value holding(value f, value n) {
  CAMLparam1(f);
  CAMLlocal2(held, result);
  held = caml_alloc_sprintf("%ld", Long_val(n));
  result = caml_callback(f, n);
  CAMLreturn(caml_alloc_2(0, held, result));
}

value send(value object, value name) {
  value method = caml_get_public_method(object, caml_hash_variant(String_val(name)));
  return method ? caml_callback(method, object) : Val_int(-1);
}
