#define CAML_INTERNALS
#include <caml/alloc.h>
#include <caml/callback.h>
#include <caml/fail.h>
#include <caml/memory.h>
#include <caml/printexc.h>
#include <caml/sys.h>
#include <errno.h>

value fail_with(value number) {
  CAMLparam1(number);
  CAMLlocal1(block);
  CAMLlocalN(arguments, 3);
  switch (Int_val(number)) {
  case 0: caml_failwith("failed");
  case 1: caml_invalid_argument("invalid");
  case 2: caml_raise_not_found();
  case 3: caml_raise_end_of_file();
  case 4: caml_raise_zero_divide();
  case 5: caml_raise_out_of_memory();
  case 6: caml_raise_stack_overflow();
  case 7: caml_array_bound_error();
  case 8: errno = ENOENT; caml_sys_error(caml_copy_string("file"));
  case 9: caml_raise_constant(*caml_named_value("stop"));
  case 10: caml_raise_with_arg(*caml_named_value("code"), Val_int(42));
  case 11: caml_raise_with_string(*caml_named_value("message"), "text");
  case 12:
    arguments[0] = caml_copy_double(2.5);
    arguments[1] = caml_alloc_2(0, Val_int(7), Val_emptylist);
    arguments[2] = Val_true;
    caml_raise_with_args(*caml_named_value("many"), 3, arguments);
  case 13:
    block = caml_alloc_small(2, 0);
    Field(block, 0) = *caml_named_value("code");
    Field(block, 1) = Val_int(13);
    caml_raise(block);
  case 14: caml_raise_with_arg(*caml_named_value("local"), Val_int(14));
  }
  CAMLreturn(number);
}

value raise_again(value exception) { caml_raise(exception); }

/* The argument of Code, or -1 for Stop, or -2. */
value code_of(value function) {
  value result = caml_callback_exn(function, Val_unit);
  if (!Is_exception_result(result)) return result;
  value exception = Extract_exception(result);
  if (exception == *caml_named_value("stop")) return Val_int(-1);
  return Field(exception, 0) == *caml_named_value("code") ? Field(exception, 1) : Val_int(-2);
}

value text_of(value exception) {
  char *text = caml_format_exception(exception);
  value copy = caml_copy_string(text);
  caml_stat_free(text);
  return copy;
}
