/* Searches strings, and compares and hashes values for the code that the compiler derives. */
#include "caml/hash.h"
#include "mlc.h"
#include <string.h>

/* The first index of a byte at or after start, or -1. */
int64_t mlc_bytes_index(const mlc_string *text, int64_t start, uint8_t wanted) {
  const unsigned char *found =
      memchr(text->data + start, wanted, (size_t)(mlc_length(text) - start));
  return found ? found - text->data : -1;
}

void mlc_bytes_fill(mlc_string *text, int64_t start, int64_t count, uint8_t byte) {
  memset(text->data + start, byte, (size_t)count);
}

/* The bytes from `offset` that lie before `end`, at most eight, the first in the lowest bits. A
   string is padded to a whole word, so the load stays inside it. */
static inline uint64_t load_word(const mlc_string *string, int64_t offset, int64_t end) {
  uint64_t bytes;
  memcpy(&bytes, string->data + offset, sizeof bytes);
  return end - offset >= 8 ? bytes : bytes & ((1ull << 8 * (end - offset)) - 1);
}

static inline int64_t order(uint64_t left, uint64_t right) {
  return (left > right) - (left < right);
}

int64_t mlc_string_compare(const mlc_string *left, const mlc_string *right) {
  int64_t shared = mlc_length(left) < mlc_length(right) ? mlc_length(left) : mlc_length(right);
  /* Most strings differ early, where a call to memcmp would cost more than the comparison. */
  uint64_t left_head = load_word(left, 0, shared), right_head = load_word(right, 0, shared);
  if (left_head != right_head)
    return order(__builtin_bswap64(left_head), __builtin_bswap64(right_head));
  int rest = shared > 8 ? memcmp(left->data + 8, right->data + 8, shared - 8) : 0;
  return rest ? (rest > 0) - (rest < 0) : order(mlc_length(left), mlc_length(right));
}

/* For two strings of the same length, of which the first 8 bytes are the same. */
bool mlc_same_bytes(const mlc_string *left, const mlc_string *right) {
  return left == right || memcmp(left->data + 8, right->data + 8, mlc_length(left) - 8) == 0;
}

static inline uint32_t rotate_left(uint32_t bits, int count) {
  return bits << count | bits >> (32 - count);
}

/* One round of MurmurHash3. */
static inline uint32_t mix(uint32_t hash, uint32_t block) {
  hash ^= rotate_left(block * 0xcc9e2d51, 15) * 0x1b873593;
  return rotate_left(hash, 13) * 5 + 0xe6546b64;
}

int32_t mlc_hash_string(int32_t hash, const mlc_string *string) {
  int64_t length = mlc_length(string);
  uint32_t mixed = hash;
  int64_t offset = 0;
  for (; offset + 8 <= length; offset += 8) {
    uint64_t bytes = load_word(string, offset, offset + 8);
    mixed = mix(mix(mixed, (uint32_t)bytes), bytes >> 32);
  }
  if (offset < length) {
    uint64_t bytes = load_word(string, offset, length);
    mixed = mix(mixed, (uint32_t)bytes);
    if (length - offset > 4) mixed = mix(mixed, bytes >> 32);
  }
  return (int32_t)(mixed ^ (uint32_t)length);
}

/* ---- The same steps, for the hashes of custom blocks ---- */

uint32_t caml_hash_mix_string(uint32_t hash, value string) {
  return mlc_hash_string(hash, (const mlc_string *)string);
}

uint32_t caml_hash_mix_uint32(uint32_t hash, uint32_t number) { return mix(hash, number); }

/* One that fits in 32 bits hashes as it would on a 32-bit system. */
uint32_t caml_hash_mix_intnat(uint32_t hash, intnat number) {
  return mix(hash, number ^ number >> 32 ^ number >> 63);
}

uint32_t caml_hash_mix_int64(uint32_t hash, int64_t number) {
  return mix(mix(hash, number), number >> 32);
}

/* Floats that `compare` takes as equal hash alike: all NaNs, and both zeros. */
uint32_t caml_hash_mix_double(uint32_t hash, double number) {
  int64_t bits = number == 0 ? 0 : 0x7FF0000000000001;
  if (number < 0 || number > 0) memcpy(&bits, &number, sizeof bits);
  return caml_hash_mix_int64(hash, bits);
}

uint32_t caml_hash_mix_float(uint32_t hash, float number) {
  uint32_t bits = number == 0 ? 0 : 0x7F800001;
  if (number < 0 || number > 0) memcpy(&bits, &number, sizeof bits);
  return mix(hash, bits);
}

/* ---- Hashtbl.hash for the commonest uniform values ----
   Derived code goes down from the root once for each depth, since no queue could hold values of
   different layouts. These all fit in one. */

enum { NEEDS_DERIVED_CODE = -1, MOST_NODES = 256 };

/* The state before the last scrambling, or NEEDS_DERIVED_CODE. `total` is from 1 to MOST_NODES. */
int64_t mlc_value_hash(int64_t meaningful, int64_t total, int32_t seed, value root) {
  value queue[MOST_NODES];
  uint32_t hash = (uint32_t)seed;
  int64_t count = 1;
  queue[0] = root;
  for (int64_t next = 0; next < count && meaningful > 0; next++) {
    value node = queue[next];
    if (Is_long(node)) {
      hash = caml_hash_mix_intnat(hash, node);
      meaningful--;
    } else if (Tag_val(node) == String_tag) {
      hash = caml_hash_mix_string(hash, node);
      meaningful--;
    } else if (Tag_val(node) == Double_tag) {
      hash = caml_hash_mix_double(hash, Double_val(node));
      meaningful--;
    } else if (Tag_val(node) < MLC_LAZY_TAG) {
      mlsize_t size = Wosize_val(node);
      hash = caml_hash_mix_uint32(hash, (uint32_t)(size << 10 | Tag_val(node)));
      for (mlsize_t field = 0; field < size && count < total; field++)
        queue[count++] = Field(node, field);
    } else {
      return NEEDS_DERIVED_CODE;
    }
  }
  return hash;
}
