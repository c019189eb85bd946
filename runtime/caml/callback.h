/* Calling ML's functions from C. */
#ifndef CAML_CALLBACK_H
#define CAML_CALLBACK_H

#include "memory.h"

/* An exception passes through the C function that called. */
CAMLextern value caml_callback(value function, value a);
CAMLextern value caml_callback2(value function, value a, value b);
CAMLextern value caml_callback3(value function, value a, value b, value c);
CAMLextern value caml_callbackN(value function, int count, value arguments[]);

/* An exception is returned. */
CAMLextern caml_result caml_callback_res(value function, value a);
CAMLextern caml_result caml_callback2_res(value function, value a, value b);
CAMLextern caml_result caml_callback3_res(value function, value a, value b, value c);
CAMLextern caml_result caml_callbackN_res(value function, int count, value arguments[]);

/* The same, to be tested with Is_exception_result. */
CAMLextern value caml_callback_exn(value function, value a);
CAMLextern value caml_callback2_exn(value function, value a, value b);
CAMLextern value caml_callback3_exn(value function, value a, value b, value c);
CAMLextern value caml_callbackN_exn(value function, int count, value arguments[]);

/* Where the value is kept that Callback.register gave this name, or NULL. The address is fixed. */
CAMLextern const value *caml_named_value(const char *name);

typedef void (*caml_named_action)(const value *root, char *name);
CAMLextern void caml_iterate_named_values(caml_named_action visit);

#endif
