/* BLAKE2b (RFC 7693), for Digest. It reads little-endian words, as every target does.

   Each block stirs a 4 by 4 grid of words for twelve rounds. A round has two steps for each column,
   and then two for each diagonal. Each step takes in one word of the block. */
#include "mlc.h"
#include <string.h>

/* As in md5.c, ML holds this in a byte string, and all parts but the last are whole blocks. */
typedef struct {
  uint64_t words[8], total;
} digest;

enum { BLOCK_BYTES = 128, ROUNDS = 12 };

static const uint64_t first_words[8] = {0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b,
                                        0xa54ff53a5f1d36f1, 0x510e527fade682d1, 0x9b05688c2b3e6c1f,
                                        0x1f83d9abfb41bd6b, 0x5be0cd19137e2179};

static inline uint64_t word_for(const unsigned char *block, int round, int step) {
  /* The order in which each round takes the words, a hexadecimal digit for each. */
  static const uint64_t orders[10] = {
      0x0123456789abcdef, 0xea489fd61c02b753, 0xb8c052fdae367194, 0x7931dcbe265a40f8,
      0x905724afe1bc683d, 0x2c6a0b834d75fe19, 0xc51fed4a0763928b, 0xdb7ec13950f4862a,
      0x6fe9b308c2d714a5, 0xa2847615fb9e3cd0};
  uint64_t word;
  memcpy(&word, block + sizeof word * (orders[round % 10] >> (60 - 4 * step) & 15), sizeof word);
  return word;
}

static inline uint64_t rotate_right(uint64_t word, int count) {
  return word >> count | word << (64 - count);
}

static void add_by_words(digest *state, const unsigned char *block, bool is_last) {
  uint64_t grid[16];
  memcpy(grid, state->words, sizeof state->words);
  memcpy(grid + 8, first_words, sizeof first_words);
  grid[12] ^= state->total;
  if (is_last) grid[14] = ~grid[14];
#pragma GCC unroll 12
  for (int round = 0; round < ROUNDS; round++) {
    /* Keeps the C compiler from holding the block in registers, which the grid needs. */
    __asm__("" : "+r"(block));
#pragma GCC unroll 16
    for (int step = 0; step < 16; step++) {
      int a = step / 2 % 4, slant = step / 8;
      int b = 4 + (a + slant) % 4, c = 8 + (a + 2 * slant) % 4, d = 12 + (a + 3 * slant) % 4;
      grid[a] += grid[b] + word_for(block, round, step);
      grid[d] = rotate_right(grid[d] ^ grid[a], step % 2 ? 16 : 32);
      grid[c] += grid[d];
      grid[b] = rotate_right(grid[b] ^ grid[c], step % 2 ? 63 : 24);
    }
  }
  for (int index = 0; index < 8; index++) state->words[index] ^= grid[index] ^ grid[index + 8];
}

#ifdef __x86_64__

typedef uint64_t row __attribute__((vector_size(32), aligned(8), may_alias));

#define ROTATE_EACH(words, count) ((words) >> (count) | (words) << (64 - (count)))
#define TURN(r, by) ((row){r[(by) % 4], r[((by) + 1) % 4], r[((by) + 2) % 4], r[((by) + 3) % 4]})

/* The same with a row in each vector, which pays only where a rotation is one instruction. Turning
   three rows makes columns of the diagonals. `b` stays, since the next step waits for it. */
__attribute__((target("avx512vl"))) static void
add_by_rows(digest *state, const unsigned char *block, bool is_last) {
  row *held = (row *)state->words;
  const row *first = (const row *)first_words;
  row a = held[0], b = held[1], c = first[0];
  row d = first[1] ^ (row){state->total, 0, is_last ? ~0ull : 0, 0};
#pragma GCC unroll 48
  for (int quarter = 0; quarter < 4 * ROUNDS; quarter++) {
    int round = quarter / 4, slant = quarter / 2 % 2, second = quarter % 2;
#define WORD(column) word_for(block, round, 8 * slant + 2 * ((column + 3 * slant) % 4) + second)
    a += (row){WORD(0), WORD(1), WORD(2), WORD(3)};
    /* Keeps that sum ahead of the wait for `b`. */
    __asm__("" : "+x"(a));
    a += b;
    d = ROTATE_EACH(d ^ a, second ? 16 : 32);
    c += d;
    b = ROTATE_EACH(b ^ c, second ? 63 : 24);
    if (second) a = TURN(a, slant ? 1 : 3), c = TURN(c, slant ? 3 : 1), d = TURN(d, 2);
  }
  held[0] ^= a ^ c;
  held[1] ^= b ^ d;
}

#endif

static void add_block(digest *state, const unsigned char *block, size_t length, bool is_last) {
  state->total += length;
#ifdef __x86_64__
  if (mlc_vector_level == 2) return add_by_rows(state, block, is_last);
#endif
  add_by_words(state, block, is_last);
}

/* The last part is empty only if the whole text is. */
void mlc_digest_blake(int64_t size, mlc_string *held, const mlc_string *text, int64_t start,
                      int64_t length, bool is_last) {
  digest *state = (digest *)held->data;
  if (state->total == 0) {
    memcpy(state->words, first_words, sizeof first_words);
    state->words[0] ^= 0x01010000 | (uint64_t)size;
  }
  const unsigned char *next = text->data + start;
  for (; length > BLOCK_BYTES; length -= BLOCK_BYTES, next += BLOCK_BYTES)
    add_block(state, next, BLOCK_BYTES, false);
  unsigned char padded[BLOCK_BYTES] = {0};
  add_block(state, memcpy(padded, next, (size_t)length), (size_t)length, is_last);
}
