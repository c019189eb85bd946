/* Printing floats, correctly rounded. Usual magnitudes and precisions take exact 128-bit integer
   arithmetic; the others go to the C library, which is several times slower. */
#include "io.h"
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FRACTION_BITS = 52, MOST_EXACT_DIGITS = 18, STRING_OF_FLOAT_DIGITS = 12 };

/* A finite magnitude, as mantissa * 2^exponent. */
typedef struct {
  uint64_t mantissa;
  int exponent;
} binary_float;

static binary_float decompose(double magnitude) {
  uint64_t bits;
  memcpy(&bits, &magnitude, sizeof bits);
  uint64_t fraction = bits & ((1ull << FRACTION_BITS) - 1);
  int biased = (int)(bits >> FRACTION_BITS);
  if (biased == 0) return (binary_float){fraction, -1074};
  return (binary_float){fraction | 1ull << FRACTION_BITS, biased - 1075};
}

/* Rounds a quotient to the nearest integer, and a tie to the even one. */
static uint128 round_quotient(uint128 quotient, uint128 remainder, uint128 divisor) {
  return quotient + (2 * remainder + (quotient & 1) > divisor);
}

static uint128 round_shift(uint128 number, int shift) {
  uint128 divisor = (uint128)1 << shift;
  return round_quotient(number >> shift, number & (divisor - 1), divisor);
}

/* Rounds number * 10^power to an integer, if that can be done within 128 bits. */
static bool scale(binary_float number, int64_t power, uint64_t *result) {
  if (llabs(power) > LARGEST_POWER_OF_FIVE) return false;
  uint128 numerator = number.mantissa, divisor = mlc_powers_of_five[llabs(power)], rounded;
  int shift = number.exponent + (int)power;
  if (power >= 0) {
    if (shift > 10) return false;
    numerator *= divisor;
    rounded = shift >= 0 ? numerator << shift : shift < -120 ? 0 : round_shift(numerator, -shift);
  } else {
    if (abs(shift) > 60) return false;
    if (shift >= 0) numerator <<= shift;
    else divisor <<= -shift;
    rounded = round_quotient(numerator / divisor, numerator % divisor, divisor);
  }
  *result = (uint64_t)rounded;
  return rounded <= UINT64_MAX;
}

/* Rounds to `count` significant digits, the first of which is worth 10^exponent. */
static bool round_significant(double magnitude, int64_t count, uint64_t *digits, int *exponent) {
  if (count > MOST_EXACT_DIGITS) return false;
  *digits = 0;
  *exponent = 0;
  if (magnitude == 0) return true;
  binary_float number = decompose(magnitude);
  /* 78913 / 2^18 is log10(2), and the estimate is never too high. */
  *exponent = (number.exponent + FRACTION_BITS) * 78913 >> 18;
  for (; scale(number, count - 1 - *exponent, digits); ++*exponent)
    if (*digits < mlc_powers_of_five[count] << count) return true;
  return false;
}

/* Adds digits / 10^decimals. */
static void add_with_point(uint64_t digits, int64_t decimals) {
  char buffer[INTEGER_TEXT_SIZE + LARGEST_POWER_OF_FIVE];
  char *end = buffer + sizeof buffer;
  char *first = mlc_unsigned_digits(end, digits);
  while (end - first <= decimals) *--first = '0';
  mlc_text_add(first, (size_t)(end - first - decimals));
  if (decimals == 0) return;
  text_add_char('.');
  mlc_text_add(end - decimals, (size_t)decimals);
}

static void add_exponent(char letter, int exponent, int least_digits) {
  mlc_text_add((char[]){letter, exponent < 0 ? '-' : '+'}, 2);
  if (least_digits == 2 && abs(exponent) < 10) text_add_char('0');
  add_with_point((uint64_t)abs(exponent), 0);
}

/* Adds %f, %e or %g, or returns false having added nothing. */
static bool add_exactly(char letter, int64_t precision, double magnitude) {
  uint64_t digits;
  if (letter == 'f') {
    if (!scale(decompose(magnitude), precision, &digits)) return false;
    add_with_point(digits, precision);
    return true;
  }
  int64_t count = letter == 'e' ? precision + 1 : precision > 0 ? precision : 1;
  int exponent;
  if (!round_significant(magnitude, count, &digits, &exponent)) return false;
  bool is_scientific = letter == 'e' || exponent < -4 || exponent >= count;
  int64_t decimals = count - 1 - (is_scientific ? 0 : exponent);
  if (letter == 'g')
    for (; decimals > 0 && digits % 10 == 0; decimals--) digits /= 10;
  add_with_point(digits, decimals);
  if (is_scientific) add_exponent('e', exponent, 2);
  return true;
}

static void add_decimal(char letter, int64_t precision, double magnitude) {
  if (add_exactly(letter, precision, magnitude)) return;
  /* The largest float has 309 digits before its point. */
  int digits = precision < INT_MAX / 2 ? (int)precision : INT_MAX / 2;
  size_t room = (size_t)digits + 320;
  const char *format = letter == 'f' ? "%.*f" : letter == 'e' ? "%.*e" : "%.*g";
  int length = snprintf(text_room(room), room, format, digits, magnitude);
  if (length > 0) mlc_text.length += (size_t)length;
}

/* A negative precision asks for as many digits as the number has. */
static void add_hexadecimal(int64_t precision, double magnitude) {
  binary_float number = decompose(magnitude);
  uint64_t mantissa = number.mantissa;
  if (precision >= 0 && 4 * precision < FRACTION_BITS) {
    int dropped = FRACTION_BITS - 4 * (int)precision;
    mantissa = (uint64_t)round_shift(mantissa, dropped) << dropped;
  }
  mlc_text_add("0x", 2);
  for (int64_t place = 0; place == 0 || (precision < 0 ? mantissa != 0 : place <= precision);
       place++) {
    if (place == 1) text_add_char('.');
    text_add_char("0123456789abcdef"[mantissa >> FRACTION_BITS]);
    mantissa = (mantissa & ((1ull << FRACTION_BITS) - 1)) << 4;
  }
  add_exponent('p', magnitude == 0 ? 0 : number.exponent + FRACTION_BITS, 1);
}

/* Adds %g, with a point after it if it would otherwise read as an integer. */
static void add_lexeme(int64_t precision, double magnitude) {
  size_t index = mlc_text.length;
  add_decimal('g', precision, magnitude);
  while (index < mlc_text.length && isdigit(mlc_text.bytes[index])) index++;
  if (index == mlc_text.length) text_add_char('.');
}

static void add_word(const char *word) { mlc_text_add(word, strlen(word)); }

static void add_signed(io_style style, int64_t precision, double number) {
  char letter = (char)tolower(style.letter);
  double magnitude = fabs(number);
  if (signbit(number) || style.sign) text_add_char(signbit(number) ? '-' : style.sign);
  if (isnan(number)) add_word("nan");
  else if (isinf(number)) add_word(letter == 'h' ? "infinity" : "inf");
  else if (letter == 'h' || (style.letter == 'F' && style.is_alternate))
    add_hexadecimal(style.has_precision ? precision : -1, magnitude);
  else if (style.letter == 'F')
    add_lexeme(style.has_precision ? llabs(precision) : STRING_OF_FLOAT_DIGITS, magnitude);
  else add_decimal(letter, style.has_precision ? llabs(precision) : 6, magnitude);
}

void mlc_text_float(const mlc_string *flags, int64_t width, int64_t precision, double number) {
  io_style style = mlc_style_parse(flags);
  size_t start = mlc_text.length;
  if (style.letter == 'F' && !isfinite(number))
    add_word(isnan(number) ? "nan" : number < 0 ? "neg_infinity" : "infinity");
  else add_signed(style, precision, number);
  if (style.letter == 'E' || style.letter == 'G' || style.letter == 'H')
    for (size_t index = start; index < mlc_text.length; index++)
      mlc_text.bytes[index] = (char)toupper(mlc_text.bytes[index]);
  mlc_text_pad(start, style, width);
}

void mlc_text_plain_float(double number) { add_signed((io_style){.letter = 'F'}, 0, number); }

mlc_string *mlc_string_of_float(double number) {
  mlc_text_plain_float(number);
  return mlc_text_take();
}

bool mlc_output_float(int64_t handle, double number) {
  mlc_text_plain_float(number);
  return mlc_text_send(handle);
}
