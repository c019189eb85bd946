/* Reads a string a word at a time. */
#ifndef MLC_STRING_WORDS_H
#define MLC_STRING_WORDS_H

#include "mlc.h"
#include <string.h>

/* The bytes from `offset` that lie before `end`, at most eight, the first in the lowest bits. A
   string is padded to a whole word, so the load stays inside it. */
static inline uint64_t load_word(const mlc_string *string, int64_t offset, int64_t end) {
  uint64_t bytes;
  memcpy(&bytes, string->data + offset, sizeof bytes);
  return end - offset >= 8 ? bytes : bytes & ((1ull << 8 * (end - offset)) - 1);
}

#endif
