/* The steps of Hashtbl.hash that derived code and stubs leave to C. */
#include "caml/hash.h"
#include "string_words.h"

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
