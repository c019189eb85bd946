/* What Bytes and Hashtbl leave to the C library. */
#include "mlc.h"
#include <string.h>
#include <sys/random.h>

/* The first index of a byte at or after start, or -1. */
int64_t mlc_bytes_index(const mlc_array *text, int64_t start, uint8_t wanted) {
  const unsigned char *found =
      memchr(text->data + start, wanted, (size_t)(mlc_length(text) - start));
  return found ? found - text->data : -1;
}

/* 30 unpredictable bits, or 0 if the system has none to give. */
int64_t mlc_hash_random_seed(void) {
  uint32_t bits;
  return getentropy(&bits, sizeof bits) == 0 ? bits >> 2 : 0;
}
