/* Parsing numbers in the forms that int_of_string and float_of_string accept. */
#include "io.h"
#include <math.h>
#include <stdlib.h>

const uint64_t mlc_powers_of_five[LARGEST_POWER_OF_FIVE + 1] = {
    1, 5, 25, 125, 625, 3125, 15625, 78125, 390625, 1953125, 9765625, 48828125, 244140625,
    1220703125, 6103515625, 30517578125, 152587890625, 762939453125, 3814697265625, 19073486328125,
    95367431640625, 476837158203125, 2384185791015625, 11920928955078125, 59604644775390625,
    298023223876953125, 1490116119384765625, 7450580596923828125,
};

static _Thread_local bool succeeded;

bool mlc_parse_succeeded(void) { return succeeded; }

/* Moves past a sign if there is one, and tells whether it was a minus. */
static bool skip_sign(const unsigned char **next, const unsigned char *end) {
  if (*next == end || (**next != '-' && **next != '+')) return false;
  return *(*next)++ == '-';
}

/* ---- Integers ---- */

/* At least 16 for a byte that is no digit. */
static unsigned digit_value(unsigned char byte) {
  if (byte >= '0' && byte <= '9') return byte - '0';
  return (byte | 32) >= 'a' ? (byte | 32u) - 'a' + 10 : 16;
}

/* The base that a letter after a leading 0 selects, or 0. */
static unsigned base_of_prefix(unsigned char letter) {
  switch (letter | 32) {
  case 'x': return 16;
  case 'u': return 10;
  case 'o': return 8;
  case 'b': return 2;
  default: return 0;
  }
}

int64_t mlc_parse_integer_bytes(const unsigned char *next, size_t length, int bits) {
  const unsigned char *end = next + length;
  bool is_negative = skip_sign(&next, end);
  unsigned base = end - next >= 2 && next[0] == '0' ? base_of_prefix(next[1]) : 0;
  /* After a prefix, a number may fill the sign bit too. */
  uint64_t largest = base ? UINT64_MAX >> (64 - bits) : (1ull << (bits - 1)) - !is_negative;
  if (base) next += 2;
  else base = 10;

  succeeded = false;
  if (next == end || *next == '_') return 0;
  uint64_t number = 0;
  for (; next < end; next++) {
    unsigned digit = digit_value(*next);
    if (digit >= base && *next == '_') continue;
    if (digit >= base || __builtin_mul_overflow(number, base, &number) ||
        __builtin_add_overflow(number, digit, &number))
      return 0;
  }
  succeeded = number <= largest;
  return (int64_t)((is_negative ? -number : number) << (64 - bits)) >> (64 - bits);
}

/* Both of these parse the first `length` bytes of a string. */
int64_t mlc_parse_int(const mlc_string *text, int64_t length) {
  return mlc_parse_integer_bytes(text->data, (size_t)length, 63);
}

int64_t mlc_parse_integer(const mlc_string *text, int64_t length, int64_t bits) {
  return mlc_parse_integer_bytes(text->data, (size_t)length, (int)bits);
}

/* ---- Floats ---- */

/* The float nearest to digits * 10^power. Each branch rounds only once. */
static double scale_exactly(uint64_t digits, int power) {
  uint64_t five_power = mlc_powers_of_five[abs(power)];
  double two_power = (double)(1 << abs(power));
  if (power >= 0) return (double)((uint128)digits * five_power) * two_power;
  if ((digits | five_power) >> 53 == 0) return (double)digits / (double)five_power / two_power;
  if (digits == 0) return 0;
  /* The quotient has at least 64 bits, and its last records whether anything was left over. */
  int shift = 64 + __builtin_clzll(digits);
  uint128 numerator = (uint128)digits << shift;
  uint128 quotient = numerator / five_power;
  return ldexp((double)(quotient | (quotient * five_power != numerator)), power - shift);
}

/* Reads digits into `number`, which may wrap, and returns how many there were. */
static int64_t read_digits(const unsigned char **next, const unsigned char *end, uint64_t *number) {
  const unsigned char *first = *next, *place = first;
  uint64_t value = *number;
  for (; place < end && *place >= '0' && *place <= '9'; place++) value = value * 10 + *place - '0';
  *number = value;
  *next = place;
  return place - first;
}

/* Handles up to 19 decimal digits with a small exponent. */
static bool parse_short_decimal(const unsigned char *next, const unsigned char *end,
                                double *result) {
  bool is_negative = skip_sign(&next, end);
  uint64_t digits = 0, exponent = 0;
  int64_t whole_count = read_digits(&next, end, &digits), decimals = 0;
  if (next < end && *next == '.') {
    next++;
    decimals = read_digits(&next, end, &digits);
  }
  if (whole_count + decimals == 0 || whole_count + decimals > 19) return false;
  int64_t power = -decimals;
  if (next < end && (*next | 32) == 'e') {
    next++;
    bool is_reciprocal = skip_sign(&next, end);
    int64_t count = read_digits(&next, end, &exponent);
    if (count == 0 || count > 4) return false;
    power += is_reciprocal ? -(int64_t)exponent : (int64_t)exponent;
  }
  if (next < end || llabs(power) > LARGEST_POWER_OF_FIVE) return false;
  double magnitude = scale_exactly(digits, (int)power);
  *result = is_negative ? -magnitude : magnitude;
  return true;
}

double mlc_parse_float_bytes(const unsigned char *text, size_t length) {
  double number;
  succeeded = parse_short_decimal(text, text + length, &number);
  if (succeeded) return number;

  char *copy = text_room(length + 1), *end = copy, *parsed;
  for (size_t index = 0; index < length; index++)
    if (text[index] != '_') *end++ = (char)text[index];
  *end = 0;
  number = strtod(copy, &parsed);
  succeeded = end > copy && parsed == end;
  return number;
}

double mlc_parse_float(const mlc_string *text, int64_t length) {
  return mlc_parse_float_bytes(text->data, (size_t)length);
}
