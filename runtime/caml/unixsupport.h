/* The errors of the Unix module. A Unix.file_descr is an int. */
#ifndef CAML_UNIXSUPPORT_H
#define CAML_UNIXSUPPORT_H

#include "mlvalues.h"
#include <unistd.h>

#define UNIX_BUFFER_SIZE 65536

#define DIR_Val(v) (*(DIR **)(v))

/* For an error that is about no file. */
#define Nothing ((value)0)

/* Raise Unix.Unix_error. The second takes the code from errno. */
CAMLextern void caml_unix_error(int code, const char *call, value subject) CAMLnoret;
CAMLextern void caml_uerror(const char *call, value subject) CAMLnoret;

CAMLextern value caml_unix_error_of_code(int code);
CAMLextern int caml_unix_code_of_unix_error(value error);

/* Raises ENOENT if the path holds a zero byte. */
CAMLextern void caml_unix_check_path(value path, const char *call);

/* A copy of an array of strings, which ends with a null pointer. */
CAMLextern char **caml_unix_cstringvect(value strings, char *call);
CAMLextern void caml_unix_cstringvect_free(char **strings);

/* What an optional ~cloexec argument asks for. */
CAMLextern int caml_unix_cloexec_default;
CAMLextern int caml_unix_cloexec_p(value option);
CAMLextern void caml_unix_set_cloexec(int descriptor, char *call, value subject);
CAMLextern void caml_unix_clear_cloexec(int descriptor, char *call, value subject);

/* Their names before OCaml 5. */
#define code_of_unix_error caml_unix_code_of_unix_error
#define cstringvect caml_unix_cstringvect
#define cstringvect_free caml_unix_cstringvect_free
#define uerror caml_uerror
#define unix_clear_cloexec caml_unix_clear_cloexec
#define unix_cloexec_default caml_unix_cloexec_default
#define unix_cloexec_p caml_unix_cloexec_p
#define unix_error caml_unix_error
#define unix_error_of_code caml_unix_error_of_code
#define unix_set_cloexec caml_unix_set_cloexec

#endif
