/* Searches that the library leaves to the C library's vectorised code. */
#include "mlc.h"
#include <string.h>

/* The first index of a byte at or after start, or -1. */
int64_t mlc_bytes_index(const mlc_array *text, int64_t start, uint8_t wanted) {
  const unsigned char *found =
      memchr(text->data + start, wanted, (size_t)(mlc_length(text) - start));
  return found ? found - text->data : -1;
}
