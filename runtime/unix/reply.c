/* A reply carries several results to the library in one string: a count, a word for each item, and
   then the text of the items that are strings. The word of a string says where it is in that text.

     42, "ab", "c"   =>   3, 42, (start 0, length 2), (start 2, length 1), "abc"

   A failure has minus errno in place of the count. Mlc_unix reads both. */
#include "unix.h"

static int64_t *words;
static size_t count, capacity;

void mlc_reply_number(int64_t number) {
  if (count == capacity) {
    capacity = 2 * capacity + 16;
    words = mlc_io_resize(words, capacity * sizeof *words);
  }
  words[count++] = number;
}

void mlc_reply_float(double number) {
  int64_t bits;
  memcpy(&bits, &number, sizeof bits);
  mlc_reply_number(bits);
}

void mlc_reply_bytes(const void *bytes, size_t length) {
  mlc_reply_number((int64_t)(mlc_text.length << 32 | length));
  mlc_text_add(bytes, length);
}

void mlc_reply_string(const char *string) {
  if (!string) string = "";
  mlc_reply_bytes(string, strlen(string));
}

void mlc_reply_strings(char *const *list) {
  while (list && *list) mlc_reply_string(*list++);
}

mlc_string *mlc_reply(void) {
  size_t item_count = count, text_bytes = mlc_text.length;
  count = mlc_text.length = 0;
  mlc_string *reply = mlc_reply_of(words, item_count, text_bytes);
  if (text_bytes > 0)
    memcpy(reply->data + mlc_length(reply) - text_bytes, mlc_text.bytes, text_bytes);
  return reply;
}

mlc_string *mlc_reply_failure(void) {
  int64_t first = -errno;
  return mlc_io_string(&first, sizeof first);
}

mlc_string *mlc_reply_with(const char *string) {
  if (!string) return mlc_reply_failure();
  mlc_reply_string(string);
  return mlc_reply();
}
