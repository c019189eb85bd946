/* Custom blocks, which is how an int32, an int64 or a nativeint is stored as a uniform value. */
#include "mlc.h"
#include "object.h"

const mlc_custom_operations mlc_int32_operations = {.identifier = "_i"};
const mlc_custom_operations mlc_int64_operations = {.identifier = "_j"};
const mlc_custom_operations mlc_nativeint_operations = {.identifier = "_n"};

typedef struct {
  const mlc_custom_operations *operations;
  union {
    int32_t narrow;
    int64_t wide;
  };
} boxed_integer;

static int64_t integer_in(const boxed_integer *box) {
  return box->operations == &mlc_int32_operations ? box->narrow : box->wide;
}

int64_t mlc_value_compare_custom(const boxed_integer *left, const boxed_integer *right) {
  return (integer_in(left) > integer_in(right)) - (integer_in(left) < integer_in(right));
}

/* A nativeint hashes as the int32 of the same value does, if there is one. */
int32_t mlc_value_hash_custom(const boxed_integer *box) {
  int64_t value = integer_in(box);
  int64_t sign = box->operations == &mlc_int64_operations ? 0 : value >> 63;
  return (int32_t)(value ^ value >> 32 ^ sign);
}

/* Whether two boxes hold the same bits. `left` is a float, a float array or a custom block. */
bool mlc_value_is_same_number(const word *left, const word *right) {
  if ((word)right & 1 || (uint8_t)left[-1] != (uint8_t)right[-1]) return false;
  switch ((uint8_t)left[-1]) {
  case MLC_DOUBLE_TAG:
    return left[0] == right[0];
  case MLC_CUSTOM_TAG:
    return mlc_value_compare_custom((const void *)left, (const void *)right) == 0;
  default:
    return false;
  }
}

bool mlc_is_boxed_number(const word *object) {
  uint8_t tag = header_tag(object[HEADER]);
  if (tag != MLC_CUSTOM_TAG) return tag == MLC_DOUBLE_TAG;
  const mlc_custom_operations *operations = ((const boxed_integer *)object)->operations;
  return operations == &mlc_int32_operations || operations == &mlc_int64_operations ||
         operations == &mlc_nativeint_operations;
}
