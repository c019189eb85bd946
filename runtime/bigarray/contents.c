/* Comparing, hashing and marshalling Bigarrays, with OCaml's results. */
#include "../caml/hash.h"
#include "../caml/intext.h"
#include "../gc/c_roots.h"
#include "../pages.h"
#include "bigarray.h"
#include <stdlib.h>
#include <string.h>

enum { KIND_AND_LAYOUT = CAML_BA_KIND_MASK | CAML_BA_LAYOUT_MASK };

/* A complex element counts as two numbers. */
static size_t numbers_per_element(int kind) {
  return kind == CAML_BA_COMPLEX32 || kind == CAML_BA_COMPLEX64 ? 2 : 1;
}

static size_t number_count(bigarray *array) {
  return caml_ba_num_elts(array) * numbers_per_element(kind_of(array));
}

static size_t number_bytes(int kind) { return element_bytes(kind) / numbers_per_element(kind); }

/* ---- Comparing ---- */

#define ORDER(left, right) (((left) > (right)) - ((left) < (right)))

/* A NaN comes before every other number. */
static inline int compare_floats(double left, double right) {
  if (__builtin_expect(left == right, 1)) return 0;
  if (left == left && right == right) return ORDER(left, right);
  mlc_c_state.ocaml.compare_unordered = true;
  return (left == left) - (right == right);
}

static int compare_halves(uint16_t left, uint16_t right) {
  return compare_floats(mlc_float_of_half(left), mlc_float_of_half(right));
}

#define RETURN_ORDER(type, compare)                                                                \
  for (size_t index = 0; index < count; index++) {                                                 \
    type ours = ((const type *)left->data)[index], theirs = ((const type *)right->data)[index];    \
    int order = compare(ours, theirs);                                                             \
    if (order != 0) return order;                                                                  \
  }                                                                                                \
  return 0

int caml_ba_compare(value left_block, value right_block) {
  bigarray *left = Caml_ba_array_val(left_block), *right = Caml_ba_array_val(right_block);
  int order = ORDER(right->flags & KIND_AND_LAYOUT, left->flags & KIND_AND_LAYOUT);
  if (order == 0) order = ORDER(right->num_dims, left->num_dims);
  for (int axis = 0; order == 0 && axis < left->num_dims; axis++)
    order = ORDER(left->dim[axis], right->dim[axis]);
  if (order != 0) return order;
  size_t count = number_count(left);
  switch (kind_of(left)) {
  case CAML_BA_CHAR:
  case CAML_BA_UINT8: return count > 0 ? memcmp(left->data, right->data, count) : 0;
  case CAML_BA_SINT8: RETURN_ORDER(int8_t, ORDER);
  case CAML_BA_SINT16: RETURN_ORDER(int16_t, ORDER);
  case CAML_BA_UINT16: RETURN_ORDER(uint16_t, ORDER);
  case CAML_BA_INT32: RETURN_ORDER(int32_t, ORDER);
  case CAML_BA_FLOAT16: RETURN_ORDER(uint16_t, compare_halves);
  case CAML_BA_FLOAT32:
  case CAML_BA_COMPLEX32: RETURN_ORDER(float, compare_floats);
  case CAML_BA_FLOAT64:
  case CAML_BA_COMPLEX64: RETURN_ORDER(double, compare_floats);
  default: RETURN_ORDER(int64_t, ORDER);
  }
}

/* ---- Hashing, of the first few hundred bytes ---- */

/* Both zeros hash alike, and so do all NaNs. */
static uint32_t mix_half(uint32_t hash, uint16_t bits) {
  double number = mlc_float_of_half(bits);
  return caml_hash_mix_uint32(hash, number != number ? 0x7C01 : number == 0 ? 0 : bits);
}

#define RETURN_HASH(type, most, mix)                                                               \
  for (size_t index = 0; index < smaller(count, most); index++)                                    \
    hash = mix(hash, ((const type *)array->data)[index]);                                          \
  return hash

/* Small integers are taken four bytes at a time. */
static uint32_t hash_bytes(const char *bytes, size_t count) {
  uint32_t hash = 0, word;
  size_t whole = count - count % sizeof word;
  for (size_t start = 0; start < whole; start += sizeof word) {
    memcpy(&word, bytes + start, sizeof word);
    hash = caml_hash_mix_uint32(hash, word);
  }
  if (whole == count) return hash;
  word = 0;
  memcpy(&word, bytes + whole, count - whole);
  return caml_hash_mix_uint32(hash, word);
}

intnat caml_ba_hash(value block) {
  bigarray *array = Caml_ba_array_val(block);
  size_t count = number_count(array);
  uint32_t hash = 0;
  switch (kind_of(array)) {
  case CAML_BA_INT32: RETURN_HASH(uint32_t, 64, caml_hash_mix_uint32);
  case CAML_BA_INT64: RETURN_HASH(int64_t, 32, caml_hash_mix_int64);
  case CAML_BA_CAML_INT:
  case CAML_BA_NATIVE_INT: RETURN_HASH(intnat, 64, caml_hash_mix_intnat);
  case CAML_BA_FLOAT16: RETURN_HASH(uint16_t, 128, mix_half);
  case CAML_BA_FLOAT32:
  case CAML_BA_COMPLEX32: RETURN_HASH(float, 64, caml_hash_mix_float);
  case CAML_BA_FLOAT64:
  case CAML_BA_COMPLEX64: RETURN_HASH(double, 32, caml_hash_mix_double);
  default: return hash_bytes(array->data, smaller(caml_ba_byte_size(array), 256));
  }
}

/* ---- Marshalling: the rank, the flags, each size, and then the numbers ---- */

/* A size from this up is written as this, and then in full. */
enum { LONG_SIZE = 0xFFFF };

/* These kinds take 4 bytes on a 32-bit machine. A byte says whether their numbers need more. */
static bool is_word(int kind) { return kind == CAML_BA_CAML_INT || kind == CAML_BA_NATIVE_INT; }

static bool needs_64_bits(bigarray *array) {
  intnat limit = (intnat)1 << (kind_of(array) == CAML_BA_CAML_INT ? 30 : 31);
  const intnat *numbers = array->data;
  for (size_t index = 0, count = number_count(array); index < count; index++)
    if (numbers[index] < -limit || numbers[index] >= limit) return true;
  return false;
}

void caml_ba_serialize(value block, uintnat *bytes_on_32_bits, uintnat *bytes_on_64_bits) {
  bigarray *array = Caml_ba_array_val(block);
  *bytes_on_64_bits = sizeof *array + array->num_dims * sizeof *array->dim;
  *bytes_on_32_bits = *bytes_on_64_bits / 2;
  caml_serialize_int_4(array->num_dims);
  caml_serialize_int_4(array->flags & KIND_AND_LAYOUT);
  for (int axis = 0; axis < array->num_dims; axis++) {
    caml_serialize_int_2(smaller(array->dim[axis], LONG_SIZE));
    if (array->dim[axis] >= LONG_SIZE) caml_serialize_int_8(array->dim[axis]);
  }
  size_t count = number_count(array);
  bool is_narrowed = is_word(kind_of(array)) && !needs_64_bits(array);
  if (is_word(kind_of(array))) caml_serialize_int_1(!is_narrowed);
  if (is_narrowed) {
    for (size_t index = 0; index < count; index++)
      caml_serialize_int_4(((const intnat *)array->data)[index]);
    return;
  }
  switch (number_bytes(kind_of(array))) {
  case 1: caml_serialize_block_1(array->data, count); break;
  case 2: caml_serialize_block_2(array->data, count); break;
  case 4: caml_serialize_block_4(array->data, count); break;
  default: caml_serialize_block_8(array->data, count);
  }
}

uintnat caml_ba_deserialize(void *data) {
  /* Reading never returns if the message ends too soon. The next call then frees the elements. */
  static void *unfinished;
  free(unfinished);
  unfinished = NULL;
  bigarray *array = data;
  uint32_t rank = caml_deserialize_uint_4();
  if (rank > CAML_BA_MAX_NUM_DIMS)
    caml_deserialize_error("input_value: wrong number of bigarray dimensions");
  int flags = (caml_deserialize_uint_4() & KIND_AND_LAYOUT) | CAML_BA_MANAGED;
  *array = (bigarray){.num_dims = rank, .flags = flags};
  if (kind_of(array) >= CAML_BA_FIRST_UNIMPLEMENTED_KIND)
    caml_deserialize_error("input_value: bad bigarray kind");
  bool is_possible = true;
  for (uint32_t axis = 0; axis < rank; axis++) {
    uint64_t size = caml_deserialize_uint_2();
    if (size == LONG_SIZE) size = caml_deserialize_uint_8();
    is_possible &= size <= (uint64_t)Max_long;
    array->dim[axis] = size;
  }
  size_t bytes;
  if (!is_possible || !mlc_bigarray_measure(flags, rank, array->dim, &bytes))
    caml_deserialize_error("input_value: size overflow for bigarray");
  if (!(array->data = unfinished = mlc_bigarray_reserve(bytes)))
    caml_deserialize_error("input_value: out of memory for bigarray");
  size_t count = number_count(array);
  bool is_narrowed = is_word(kind_of(array)) && !caml_deserialize_uint_1();
  if (is_narrowed) {
    for (size_t index = 0; index < count; index++)
      ((intnat *)array->data)[index] = caml_deserialize_sint_4();
  } else {
    switch (number_bytes(kind_of(array))) {
    case 1: caml_deserialize_block_1(array->data, count); break;
    case 2: caml_deserialize_block_2(array->data, count); break;
    case 4: caml_deserialize_block_4(array->data, count); break;
    default: caml_deserialize_block_8(array->data, count);
    }
  }
  unfinished = NULL;
  return sizeof *array + rank * sizeof *array->dim;
}
