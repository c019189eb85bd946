/* The pending text, and the conversions of integers, characters and strings that add to it. */
#include "io.h"
#include <stdlib.h>
#include <string.h>

_Thread_local io_text mlc_text;

void mlc_text_grow(size_t extra) {
  mlc_text.capacity = 2 * mlc_text.length + extra + 256;
  mlc_text.bytes = mlc_io_resize(mlc_text.bytes, mlc_text.capacity);
}

void mlc_text_add(const void *bytes, size_t length) {
  char *end = text_room(length);
  mlc_text.length += length;
  memcpy(end, bytes, length);
}

void mlc_text_insert(size_t position, char filler, int64_t count) {
  if (count <= 0) return;
  text_room((size_t)count);
  char *place = mlc_text.bytes + position;
  memmove(place + count, place, mlc_text.length - position);
  memset(place, filler, (size_t)count);
  mlc_text.length += (size_t)count;
}

bool mlc_text_is_pending(void) { return mlc_text.length > 0; }

static void clear_text(void) {
  enum { LARGEST_KEPT = 1 << 20 };
  mlc_text.length = 0;
  if (mlc_text.capacity <= LARGEST_KEPT) return;
  free(mlc_text.bytes);
  mlc_text = (io_text){0};
}

mlc_string *mlc_text_take(void) {
  mlc_string *text = mlc_io_string(mlc_text.bytes, mlc_text.length);
  clear_text();
  return text;
}

bool mlc_text_send(int64_t handle) {
  bool succeeded = mlc_text.length == 0 || mlc_output_raw(handle, mlc_text.bytes, mlc_text.length);
  clear_text();
  return succeeded;
}

/* ---- Flags and padding ---- */

io_style mlc_style_parse(const mlc_string *text) {
  int64_t flag_count = mlc_length(text) - 1;
  io_style style = {.letter = (char)text->data[flag_count]};
  for (int64_t index = 0; index < flag_count; index++) {
    switch (text->data[index]) {
    case '-': style.is_left_aligned = true; break;
    case '0': style.is_zero_padded = true; break;
    case '#': style.is_alternate = true; break;
    case '.': style.has_precision = true; break;
    case '+': style.sign = '+'; break;
    case ' ': style.sign = style.sign ? style.sign : ' '; break;
    }
  }
  return style;
}

/* The length of the sign or "0x" that starts a number, which zeros go after. */
static size_t prefix_length(size_t start) {
  const char *number = mlc_text.bytes + start;
  if (number[0] == '-' || number[0] == '+' || number[0] == ' ') return 1;
  return mlc_text.length - start > 1 && number[0] == '0' && (number[1] | 32) == 'x' ? 2 : 0;
}

void mlc_text_pad(size_t start, io_style style, int64_t width) {
  int64_t missing = llabs(width) - (int64_t)(mlc_text.length - start);
  if (missing <= 0) return;
  if (style.is_left_aligned || width < 0) mlc_text_insert(mlc_text.length, ' ', missing);
  else if (style.is_zero_padded) mlc_text_insert(start + prefix_length(start), '0', missing);
  else mlc_text_insert(start, ' ', missing);
}

/* ---- Integers ---- */

char *mlc_unsigned_digits(char *end, uint64_t number) {
  static const char pairs[] = "00010203040506070809101112131415161718192021222324"
                              "25262728293031323334353637383940414243444546474849"
                              "50515253545556575859606162636465666768697071727374"
                              "75767778798081828384858687888990919293949596979899";
  for (; number >= 100; number /= 100) memcpy(end -= 2, pairs + 2 * (number % 100), 2);
  if (number >= 10) memcpy(end -= 2, pairs + 2 * number, 2);
  else *--end = (char)('0' + number);
  return end;
}

static uint64_t magnitude(int64_t number) {
  return number < 0 ? -(uint64_t)number : (uint64_t)number;
}

size_t mlc_decimal_length(int64_t number) {
  uint64_t value = magnitude(number) | 1;
  /* 1233 / 2^12 is log10(2), so this is the number of digits or one fewer. */
  int digits = (64 - __builtin_clzll(value)) * 1233 >> 12;
  return (size_t)(digits + (value >= mlc_powers_of_five[digits] << digits) + (number < 0));
}

void mlc_write_decimal(void *place, size_t length, int64_t number) {
  *(char *)place = '-';
  mlc_unsigned_digits((char *)place + length, magnitude(number));
}

static char *digits_in_base(char *end, uint64_t number, char letter) {
  if (letter != 'x' && letter != 'X' && letter != 'o') return mlc_unsigned_digits(end, number);
  const char *digits = letter == 'X' ? "0123456789ABCDEF" : "0123456789abcdef";
  int bits = letter == 'o' ? 3 : 4;
  do *--end = digits[number & ((1u << bits) - 1)];
  while (number >>= bits);
  return end;
}

void mlc_text_decimal(int64_t number) {
  size_t length = mlc_decimal_length(number);
  mlc_write_decimal(text_room(length), length, number);
  mlc_text.length += length;
}

mlc_string *mlc_string_of_integer(int64_t number) {
  size_t length = mlc_decimal_length(number);
  mlc_string *string = mlc_string_create((int64_t)length);
  mlc_write_decimal(string->data, length, number);
  return string;
}

static void add_integer(const mlc_string *flags, int64_t width, int64_t precision, int64_t number,
                        int bits) {
  io_style style = mlc_style_parse(flags);
  size_t start = mlc_text.length;
  bool is_signed = style.letter == 'd' || style.letter == 'i';
  uint64_t value = is_signed ? magnitude(number) : (uint64_t)number & UINT64_MAX >> (64 - bits);
  char digits[INTEGER_TEXT_SIZE];
  char *end = digits + sizeof digits;
  char *first = digits_in_base(end, value, style.letter);

  if (is_signed && (number < 0 || style.sign)) text_add_char(number < 0 ? '-' : style.sign);
  if (style.is_alternate && value != 0) {
    if (style.letter == 'o') *--first = '0';
    if ((style.letter | 32) == 'x') mlc_text_add((char[]){'0', style.letter}, 2);
  }
  size_t first_digit = mlc_text.length;
  mlc_text_add(first, (size_t)(end - first));
  if (style.is_alternate && (is_signed || style.letter == 'u'))
    for (int64_t before = end - first - 3; before > 0; before -= 3)
      mlc_text_insert(first_digit + (size_t)before, '_', 1);
  if (style.has_precision)
    mlc_text_insert(first_digit, '0', llabs(precision) - (int64_t)(mlc_text.length - first_digit));
  mlc_text_pad(start, style, width);
}

void mlc_text_int(const mlc_string *flags, int64_t width, int64_t precision, int64_t number) {
  add_integer(flags, width, precision, number, 63);
}

void mlc_text_int32(const mlc_string *flags, int64_t width, int64_t precision, int32_t number) {
  add_integer(flags, width, precision, number, 32);
}

void mlc_text_int64(const mlc_string *flags, int64_t width, int64_t precision, int64_t number) {
  add_integer(flags, width, precision, number, 64);
}

void mlc_text_nativeint(const mlc_string *flags, int64_t width, int64_t precision, int64_t number) {
  add_integer(flags, width, precision, number, 64);
}

/* ---- Characters and strings ---- */

void mlc_text_char(uint8_t character) { text_add_char((char)character); }

void mlc_text_string(const mlc_string *string) {
  mlc_text_add(string->data, (size_t)mlc_length(string));
}

void mlc_text_quoted(const unsigned char *bytes, int64_t length, char quote) {
  static const char control_letters[] = {['\b'] = 'b', ['\t'] = 't', ['\n'] = 'n', ['\r'] = 'r'};
  text_add_char(quote);
  for (int64_t index = 0; index < length; index++) {
    unsigned char byte = bytes[index];
    if (byte == quote || byte == '\\') mlc_text_add((char[]){'\\', (char)byte}, 2);
    else if (byte >= ' ' && byte <= '~') text_add_char((char)byte);
    else if (byte < sizeof control_letters && control_letters[byte])
      mlc_text_add((char[]){'\\', control_letters[byte]}, 2);
    else mlc_text_add((char[]){'\\', '0' + byte / 100, '0' + byte / 10 % 10, '0' + byte % 10}, 4);
  }
  text_add_char(quote);
}

void mlc_text_quoted_char(uint8_t character) { mlc_text_quoted(&character, 1, '\''); }

void mlc_text_padded_string(const mlc_string *flags, int64_t width, const mlc_string *string) {
  io_style style = mlc_style_parse(flags);
  size_t start = mlc_text.length;
  if (style.letter == 'S') mlc_text_quoted(string->data, mlc_length(string), '"');
  else mlc_text_string(string);
  style.is_zero_padded = false;
  mlc_text_pad(start, style, width);
}
