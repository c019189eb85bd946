/* Builds the text of an exception as Printexc.to_string does: Name or Name(1, "two", _). */
#include "io/io.h"

/* An overflow may have interrupted a conversion, so the pending text need not be empty. */
static _Thread_local size_t text_start, argument_count;

void mlc_describe_name(const mlc_string *name) {
  text_start = mlc_text.length;
  argument_count = 0;
  mlc_text_add(name->data, (size_t)mlc_length(name));
}

static void begin_argument(void) {
  if (argument_count++ == 0) text_add_char('(');
  else mlc_text_add(", ", 2);
}

void mlc_describe_int(int64_t argument) {
  begin_argument();
  mlc_text_decimal(argument);
}

void mlc_describe_float(double argument) {
  begin_argument();
  mlc_text_plain_float(argument);
}

void mlc_describe_string(const mlc_string *argument) {
  begin_argument();
  mlc_text_quoted(argument->data, mlc_length(argument), '"');
}

void mlc_describe_other(void) {
  begin_argument();
  text_add_char('_');
}

mlc_string *mlc_describe_finish(void) {
  if (argument_count > 0) text_add_char(')');
  size_t length = mlc_text.length - text_start;
  mlc_text.length = text_start;
  return mlc_io_string(mlc_text.bytes + text_start, length);
}
