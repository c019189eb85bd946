/* MD5 (RFC 1321), for Digest, for stubs and for seeding Random. It reads little-endian words, as
   every target does. */
#include "caml/md5.h"
#include "io/io.h"
#include <string.h>

/* A digest under way. ML holds it in a byte string, which is zero at first. A text is given in
   parts, and all but the last are whole blocks. */
typedef struct {
  uint32_t md5[4];
  uint64_t total;
} digest;

enum { MD5_BLOCK = 64 };

/* The whole part of 2^32 * |sin(n)|, from n = 1. */
static const uint32_t md5_sines[64] = {
    0xd76aa478, 0xe8c7b756, 0x242070db, 0xc1bdceee, 0xf57c0faf, 0x4787c62a, 0xa8304613, 0xfd469501,
    0x698098d8, 0x8b44f7af, 0xffff5bb1, 0x895cd7be, 0x6b901122, 0xfd987193, 0xa679438e, 0x49b40821,
    0xf61e2562, 0xc040b340, 0x265e5a51, 0xe9b6c7aa, 0xd62f105d, 0x02441453, 0xd8a1e681, 0xe7d3fbc8,
    0x21e1cde6, 0xc33707d6, 0xf4d50d87, 0x455a14ed, 0xa9e3e905, 0xfcefa3f8, 0x676f02d9, 0x8d2a4c8a,
    0xfffa3942, 0x8771f681, 0x6d9d6122, 0xfde5380c, 0xa4beea44, 0x4bdecfa9, 0xf6bb4b60, 0xbebfbc70,
    0x289b7ec6, 0xeaa127fa, 0xd4ef3085, 0x04881d05, 0xd9d4d039, 0xe6db99e5, 0x1fa27cf8, 0xc4ac5665,
    0xf4292244, 0x432aff97, 0xab9423a7, 0xfc93a039, 0x655b59c3, 0x8f0ccc92, 0xffeff47d, 0x85845dd1,
    0x6fa87e4f, 0xfe2ce6e0, 0xa3014314, 0x4e0811a1, 0xf7537e82, 0xbd3af235, 0x2ad7d2bb, 0xeb86d391,
};

static void md5_block(uint32_t state[4], const unsigned char *block) {
  static const int rotations[4][4] = {
      {7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
  uint32_t words[16], a = state[0], b = state[1], c = state[2], d = state[3];
  memcpy(words, block, sizeof words);
#pragma GCC unroll 64
  for (int step = 0; step < 64; step++) {
    int round = step / 16, rotation = rotations[round][step % 4];
    uint32_t sum = a + md5_sines[step];
    switch (round) {
    case 0: sum += words[step] + (d ^ (b & (c ^ d))); break;
    /* The two halves have no bit in common, and so only one need wait for `b`. */
    case 1: sum += words[(5 * step + 1) % 16] + (c & ~d) + (b & d); break;
    case 2: sum += words[(3 * step + 5) % 16] + (b ^ (c ^ d)); break;
    default: sum += words[7 * step % 16] + (c ^ (b | ~d));
    }
    a = d, d = c, c = b;
    b += sum << rotation | sum >> (32 - rotation);
  }
  state[0] += a, state[1] += b, state[2] += c, state[3] += d;
}

static void md5(digest *state, const unsigned char *bytes, size_t length, bool is_last) {
  if (state->total == 0)
    memcpy(state->md5, (uint32_t[]){0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476}, 16);
  state->total += length;
  for (; length >= MD5_BLOCK; length -= MD5_BLOCK, bytes += MD5_BLOCK) md5_block(state->md5, bytes);
  if (!is_last) return;
  uint64_t bits = 8 * state->total;
  unsigned char last[2 * MD5_BLOCK] = {0};
  size_t padded = length + sizeof bits < MD5_BLOCK ? MD5_BLOCK : 2 * MD5_BLOCK;
  memcpy(last, bytes, length);
  last[length] = 0x80;
  memcpy(last + padded - sizeof bits, &bits, sizeof bits);
  for (size_t start = 0; start < padded; start += MD5_BLOCK) md5_block(state->md5, last + start);
}

void mlc_digest_md5(mlc_string *state, const mlc_string *text, int64_t start, int64_t length,
                    bool is_last) {
  md5((digest *)state->data, text->data + start, (size_t)length, is_last);
}

/* The four words that an int array seeds Random with. They are the digests of the array's 64-bit
   elements followed by the byte 1, and by the byte 2. */
void mlc_digest_seed(const mlc_array *seed, mlc_array *words) {
  size_t length = 8 * (size_t)mlc_array_length(seed);
  unsigned char *bytes = (unsigned char *)text_room(length + 1);
  for (size_t offset = 0; offset < length; offset += 8) {
    int64_t element = *(const int64_t *)(seed->items + offset) >> 1;
    memcpy(bytes + offset, &element, 8);
  }
  for (int half = 0; half < 2; half++) {
    bytes[length] = (unsigned char)(1 + half);
    digest state = {0};
    md5(&state, bytes, length + 1, true);
    memcpy(words->items + half * sizeof state.md5, state.md5, sizeof state.md5);
  }
}

/* ---- For stubs ---- */

void caml_md5_block(unsigned char result[16], void *bytes, uintnat length) {
  digest state = {0};
  md5(&state, bytes, length, true);
  memcpy(result, state.md5, sizeof state.md5);
}

void caml_MD5Init(struct MD5Context *context) { *context = (struct MD5Context){0}; }

/* A context's total counts the bytes that wait for a whole block too. */
static void add_to_context(struct MD5Context *context, const unsigned char *bytes, size_t length,
                           bool is_last) {
  digest state;
  uint64_t total;
  memcpy(state.md5, context->state, sizeof state.md5);
  memcpy(&total, context->total, sizeof total);
  size_t waiting = total % MD5_BLOCK;
  state.total = total - waiting;
  total += length;
  for (size_t part; length > 0; bytes += part, length -= part) {
    part = length < MD5_BLOCK - waiting ? length : MD5_BLOCK - waiting;
    memcpy(context->waiting + waiting, bytes, part);
    waiting = (waiting + part) % MD5_BLOCK;
    if (waiting == 0) md5(&state, context->waiting, MD5_BLOCK, false);
  }
  if (is_last) md5(&state, context->waiting, waiting, true);
  memcpy(context->state, state.md5, sizeof state.md5);
  memcpy(context->total, &total, sizeof total);
}

void caml_MD5Update(struct MD5Context *context, unsigned char *bytes, uintnat length) {
  add_to_context(context, bytes, length, false);
}

void caml_MD5Final(unsigned char result[16], struct MD5Context *context) {
  add_to_context(context, NULL, 0, true);
  memcpy(result, context->state, sizeof context->state);
}
