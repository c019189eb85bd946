/* Raising exceptions. A `constructor` is what Callback.register_exception has named. */
#ifndef CAML_FAIL_H
#define CAML_FAIL_H

#include "mlvalues.h"

CAMLextern void caml_raise(value exception) CAMLnoret;
CAMLextern void caml_raise_constant(value constructor) CAMLnoret;
CAMLextern void caml_raise_with_arg(value constructor, value argument) CAMLnoret;
CAMLextern void caml_raise_with_args(value constructor, int count, value arguments[]) CAMLnoret;
CAMLextern void caml_raise_with_string(value constructor, const char *text) CAMLnoret;

CAMLextern void caml_failwith(const char *message) CAMLnoret;
CAMLextern void caml_failwith_value(value message) CAMLnoret;
CAMLextern void caml_invalid_argument(const char *message) CAMLnoret;
CAMLextern void caml_invalid_argument_value(value message) CAMLnoret;
CAMLextern void caml_raise_sys_error(value message) CAMLnoret;
CAMLextern void caml_array_bound_error(void) CAMLnoret;
CAMLextern void caml_raise_end_of_file(void) CAMLnoret;
CAMLextern void caml_raise_not_found(void) CAMLnoret;
CAMLextern void caml_raise_out_of_memory(void) CAMLnoret;
CAMLextern void caml_raise_stack_overflow(void) CAMLnoret;
CAMLextern void caml_raise_sys_blocked_io(void) CAMLnoret;
CAMLextern void caml_raise_zero_divide(void) CAMLnoret;

/* The same exceptions, made but not raised. */
CAMLextern value caml_exception_constant(value constructor);
CAMLextern value caml_exception_with_arg(value constructor, value argument);
CAMLextern value caml_exception_with_args(value constructor, int count, value arguments[]);
CAMLextern value caml_exception_with_string(value constructor, const char *text);

CAMLextern value caml_exception_failure(const char *message);
CAMLextern value caml_exception_failure_value(value message);
CAMLextern value caml_exception_invalid_argument(const char *message);
CAMLextern value caml_exception_invalid_argument_value(value message);
CAMLextern value caml_exception_sys_error(value message);
CAMLextern value caml_exception_array_bound_error(void);
CAMLextern value caml_exception_end_of_file(void);
CAMLextern value caml_exception_not_found(void);
CAMLextern value caml_exception_out_of_memory(void);
CAMLextern value caml_exception_stack_overflow(void);
CAMLextern value caml_exception_sys_blocked_io(void);
CAMLextern value caml_exception_zero_divide(void);

Caml_inline value caml_get_value_or_raise(caml_result result) {
  if (result.is_exception) caml_raise(result.data);
  return result.data;
}

#endif
