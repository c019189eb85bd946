/* Errors of the system. */
#ifndef CAML_SYS_H
#define CAML_SYS_H

#include "mlvalues.h"

/* Raises Sys_error, with errno's message after the subject, which is a string or NO_ARG. */
CAMLextern void caml_sys_error(value subject) CAMLnoret;
#define NO_ARG Val_unit

/* The same, but Sys_blocked_io if the call would have had to wait. */
CAMLextern void caml_sys_io_error(value subject) CAMLnoret;

CAMLextern char *caml_strerror(int code, char *room, size_t length);

#endif
