/* Numbers as text, by a conversion of C's printf that the program supplies. */
#include "io.h"
#include <stdio.h>
#include <string.h>

/* Appends what printf gives. */
#define ADD_PRINTED(conversion, number)                                                            \
  do {                                                                                             \
    int length = snprintf(NULL, 0, conversion, number);                                            \
    if (length <= 0) break;                                                                        \
    snprintf(text_room((size_t)length), (size_t)length + 1, conversion, number);                   \
    mlc_text.length += (size_t)length;                                                             \
  } while (0)

mlc_string *mlc_convert_float(const mlc_string *conversion, double number) {
  ADD_PRINTED((const char *)conversion->data, number);
  return mlc_text_take();
}

/* `prefix` is all that comes before the conversion's size and `letter`, and is short. */
mlc_string *mlc_convert_integer(const mlc_string *prefix, uint8_t letter, int64_t number) {
  char conversion[64];
  snprintf(conversion, sizeof conversion, "%.48sll%c", (const char *)prefix->data, letter);
  ADD_PRINTED(conversion, (long long)number);
  return mlc_text_take();
}
