/* Comparing and hashing custom blocks. As uniform values, an int32, an int64 and a nativeint are
   such blocks too. */
#include "caml/custom.h"
#include "gc/c_roots.h"
#include "mlc.h"
#include <string.h>

static int sign(int64_t number) { return (number > 0) - (number < 0); }

static int64_t integer_in(value box) {
  return Custom_ops_val(box) == &mlc_int32_operations ? Int32_val(box) : Int64_val(box);
}

static int compare_integers(value left, value right) {
  return (integer_in(left) > integer_in(right)) - (integer_in(left) < integer_in(right));
}

/* A nativeint hashes as the int32 of the same value does, if there is one. */
static intnat hash_integer(value box) {
  int64_t number = integer_in(box);
  int64_t sign_bits = Custom_ops_val(box) == &mlc_int64_operations ? 0 : number >> 63;
  return number ^ number >> 32 ^ sign_bits;
}

#define INTEGER_OPERATIONS(name)                                                                   \
  { .identifier = name, .compare = compare_integers, .hash = hash_integer }

const mlc_custom_operations mlc_int32_operations = INTEGER_OPERATIONS("_i");
const mlc_custom_operations mlc_int64_operations = INTEGER_OPERATIONS("_j");
const mlc_custom_operations mlc_nativeint_operations = INTEGER_OPERATIONS("_n");

/* Besides -1, 0 and 1. src/lower/derive/ has the same numbers. */
enum { UNORDERED = 2, NOT_COMPARABLE = 3 };

static int64_t order_by(int (*compare)(value, value), value left, value right, bool is_total) {
  mlc_c_state.ocaml.compare_unordered = false;
  int order = compare(left, right);
  return mlc_c_state.ocaml.compare_unordered && !is_total ? UNORDERED : sign(order);
}

/* One side may be an int. */
int64_t mlc_value_compare_custom(value left, value right, int64_t is_total) {
  if (Is_long(left) || Is_long(right)) {
    const mlc_custom_operations *own = Custom_ops_val(Is_long(left) ? right : left);
    if (own->compare_ext) return order_by(own->compare_ext, left, right, is_total);
    return Is_long(left) ? -1 : 1;
  }
  const mlc_custom_operations *ours = Custom_ops_val(left), *theirs = Custom_ops_val(right);
  if (ours->compare != theirs->compare)
    return strcmp(ours->identifier, theirs->identifier) < 0 ? -1 : 1;
  return ours->compare ? order_by(ours->compare, left, right, is_total) : NOT_COMPARABLE;
}

/* 32 bits, or -1 if the block has no hash. */
int64_t mlc_value_hash_custom(value block) {
  const mlc_custom_operations *own = Custom_ops_val(block);
  return own->hash ? (int64_t)(uint32_t)own->hash(block) : -1;
}

bool mlc_is_boxed_number(const word *object) {
  uint8_t tag = header_tag(object[HEADER]);
  if (tag != MLC_CUSTOM_TAG) return tag == MLC_DOUBLE_TAG;
  return Custom_ops_val(object)->compare == compare_integers;
}

/* Whether two boxes hold the same bits. `left` is a float, a float array or a custom block. */
bool mlc_value_is_same_number(const word *left, const word *right) {
  if ((word)right & 1 || header_tag(left[HEADER]) != header_tag(right[HEADER])) return false;
  /* A float's bits, or an integer's operations. */
  if (!mlc_is_boxed_number(left) || left[0] != right[0]) return false;
  return header_tag(left[HEADER]) == MLC_DOUBLE_TAG ||
         compare_integers((value)left, (value)right) == 0;
}
