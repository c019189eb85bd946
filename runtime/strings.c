/* Searches, fills and compares strings. */
#include "string_words.h"

/* The first index of a byte at or after start, or -1. */
int64_t mlc_bytes_index(const mlc_string *text, int64_t start, uint8_t wanted) {
  const unsigned char *found =
      memchr(text->data + start, wanted, (size_t)(mlc_length(text) - start));
  return found ? found - text->data : -1;
}

void mlc_bytes_fill(mlc_string *text, int64_t start, int64_t count, uint8_t byte) {
  memset(text->data + start, byte, (size_t)count);
}

static inline int64_t order(uint64_t left, uint64_t right) {
  return (left > right) - (left < right);
}

int64_t mlc_string_compare(const mlc_string *left, const mlc_string *right) {
  int64_t shared = mlc_length(left) < mlc_length(right) ? mlc_length(left) : mlc_length(right);
  /* Most strings differ early, where a call to memcmp would cost more than the comparison. */
  int64_t offset = 0;
  for (; offset < shared && offset < 32; offset += 8) {
    uint64_t ours = load_word(left, offset, shared), theirs = load_word(right, offset, shared);
    if (ours != theirs) return order(__builtin_bswap64(ours), __builtin_bswap64(theirs));
  }
  int rest = offset < shared ? memcmp(left->data + offset, right->data + offset, shared - offset) : 0;
  return rest ? (rest > 0) - (rest < 0) : order(mlc_length(left), mlc_length(right));
}

/* For two strings of the same length, over 8, of which the first 8 bytes are the same. */
bool mlc_same_bytes(const mlc_string *left, const mlc_string *right) {
  int64_t length = mlc_length(left);
  if (length <= 16) return load_word(left, 8, 16) == load_word(right, 8, 16);
  return left == right || memcmp(left->data + 8, right->data + 8, length - 8) == 0;
}
