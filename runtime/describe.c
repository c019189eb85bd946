/* Builds the text of an exception as Printexc.to_string does: Name or Name(1, "two", _). */
#include "run.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static FILE *stream;
static char *text;
static size_t text_length, argument_count;

void mlc_describe_name(const mlc_array *name) {
  stream = open_memstream(&text, &text_length);
  if (!stream) mlc_exit_fatally("Out_of_memory");
  argument_count = 0;
  fwrite(name->data, 1, mlc_length(name), stream);
}

static void begin_argument(void) { fputs(argument_count++ ? ", " : "(", stream); }

void mlc_describe_int(int64_t argument) {
  begin_argument();
  fprintf(stream, "%lld", (long long)argument);
}

void mlc_describe_float(double argument) {
  char digits[32];
  snprintf(digits, sizeof digits, "%.12g", argument);
  begin_argument();
  fputs(digits, stream);
  if (digits[strspn(digits, "-0123456789")] == '\0') fputc('.', stream);
}

static void put_escaped(unsigned char byte) {
  static const char special[] = "\"\\\n\t\r\b", letters[] = "\"\\ntrb";
  const char *found = memchr(special, byte, sizeof special - 1);
  if (found)
    fprintf(stream, "\\%c", letters[found - special]);
  else if (byte < ' ' || byte > '~')
    fprintf(stream, "\\%03d", byte);
  else
    fputc(byte, stream);
}

void mlc_describe_string(const mlc_array *argument) {
  begin_argument();
  fputc('"', stream);
  for (int64_t i = 0; i < mlc_length(argument); i++) put_escaped(argument->data[i]);
  fputc('"', stream);
}

void mlc_describe_other(void) {
  begin_argument();
  fputc('_', stream);
}

mlc_array *mlc_describe_finish(void) {
  if (argument_count > 0) fputc(')', stream);
  if (fclose(stream) != 0) mlc_exit_fatally("Out_of_memory");
  mlc_array *result = mlc_string_create(text_length);
  memcpy(result->data, text, text_length);
  free(text);
  return result;
}
