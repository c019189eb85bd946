/* The header of a message, and the outcome of the last call. After four magic bytes, a header has:

     usual       the items' length, the number of objects, and their words on 32 and 64 bits,
                 in 4 bytes each
     large       4 unused bytes; then the length, the objects and the words on 64 bits, in 8 each
     compressed  its own length in 1 byte; then the stored length and those of a usual header, in
                 groups of 7 bits, with the top bit set in all but the last */
#include "../run.h"
#include "marshal.h"
#include <stdarg.h>
#include <stdio.h>

#define COMPRESSED_MAGIC 0x8495A6BD
#define USUAL_MAGIC 0x8495A6BE
#define LARGE_MAGIC 0x8495A6BF

enum { LARGE_HEADER_LENGTH = 32, SHORTEST_COMPRESSED_HEADER = 10 };

/* No string is this long, and sums of such lengths cannot overflow. */
#define TOO_LONG ((uint64_t)1 << 56)

_Thread_local marshal_result mlc_marshal_last;
marshal_codec mlc_marshal_codec;

bool mlc_marshal_fail(marshal_outcome outcome, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(mlc_marshal_last.reason, sizeof mlc_marshal_last.reason, format, arguments);
  va_end(arguments);
  mlc_marshal_last.outcome = outcome;
  return false;
}

int64_t mlc_marshal_outcome(void) { return mlc_marshal_last.outcome; }

mlc_string *mlc_marshal_reason(void) { return mlc_io_from_c(mlc_marshal_last.reason); }

/* A closure may hold the address of its code, so the token is made of addresses. */
void mlc_marshal_token(uint8_t token[TOKEN_LENGTH]) {
  word parts[] = {(word)mlc_running_program->main ^ (word)mlc_running_program << 24,
                  (word)mlc_running_program->uncaught ^ (word)mlc_heap.base << 8};
  memcpy(token, parts, TOKEN_LENGTH);
}

/* ---- Writing ---- */

static uint8_t *put_groups(uint8_t *place, uint64_t number) {
  for (int shift = (63 - __builtin_clzll(number | 1)) / 7 * 7; shift >= 0; shift -= 7)
    *place++ = (uint8_t)((number >> shift & 0x7F) | (shift > 0) << 7);
  return place;
}

void mlc_marshal_write_header(marshal_header *header, uint8_t bytes[HEADER_ROOM]) {
  uint64_t counts[] = {header->item_length, header->objects, header->words_on_32_bits,
                       header->words};
  uint8_t *end;
  if (header->is_compressed) {
    end = put_groups(put_number(bytes, COMPRESSED_MAGIC, 4) + 1, header->stored_length);
    for (int index = 0; index < 4; index++) end = put_groups(end, counts[index]);
    bytes[4] = (uint8_t)(end - bytes);
  } else if ((header->item_length | header->words_on_32_bits | header->words) <= UINT32_MAX) {
    end = put_number(bytes, USUAL_MAGIC, 4);
    for (int index = 0; index < 4; index++) end = put_number(end, counts[index], 4);
  } else {
    end = put_number(put_number(bytes, LARGE_MAGIC, 4), 0, 4);
    end = put_number(put_number(end, header->item_length, 8), header->objects, 8);
    end = put_number(end, header->words, 8);
  }
  header->length = (uint64_t)(end - bytes);
}

/* ---- Reading ---- */

/* From the first five bytes. Gives -1 if they start no header. */
static int64_t header_length(const uint8_t *bytes) {
  uint64_t magic = get_number(bytes, 4);
  if (magic == USUAL_MAGIC) return USUAL_HEADER_LENGTH;
  if (magic == LARGE_MAGIC) return LARGE_HEADER_LENGTH;
  if (magic == COMPRESSED_MAGIC && (bytes[4] & 0x3F) >= SHORTEST_COMPRESSED_HEADER)
    return bytes[4] & 0x3F;
  mlc_marshal_fail(MARSHAL_REFUSED, "bad object");
  return -1;
}

static uint64_t get_groups(const uint8_t **place, const uint8_t *end) {
  for (uint64_t number = 0; *place < end && number < TOO_LONG;) {
    uint8_t group = *(*place)++;
    number = number << 7 | (group & 0x7F);
    if (group < 0x80) return number;
  }
  return TOO_LONG;
}

/* Reads what the first 16 bytes give, which is the lengths. Returns false if they make no sense. */
static bool read_lengths(marshal_header *header, const uint8_t *bytes) {
  int64_t length = header_length(bytes);
  if (length < 0) return false;
  *header = (marshal_header){.length = (uint64_t)length,
                             .is_compressed = get_number(bytes, 4) == COMPRESSED_MAGIC};
  const uint8_t *groups = bytes + 5;
  if (header->is_compressed)
    header->stored_length = get_groups(&groups, bytes + smaller(header->length, 16));
  else if (length == USUAL_HEADER_LENGTH) header->stored_length = get_number(bytes + 4, 4);
  else header->stored_length = get_number(bytes + 8, 8);
  header->item_length = header->stored_length;
  return header->stored_length < TOO_LONG ||
         mlc_marshal_fail(MARSHAL_REFUSED, "object too large to be read back on this platform");
}

bool mlc_marshal_read_header(marshal_header *header, const uint8_t *bytes, size_t available) {
  if (available >= 5 && header_length(bytes) < 0) return false;
  if (available < 5 || available < (size_t)header_length(bytes))
    return mlc_marshal_fail(MARSHAL_REFUSED, "bad length");
  if (!read_lengths(header, bytes)) return false;
  if (available - header->length < header->stored_length)
    return mlc_marshal_fail(MARSHAL_REFUSED, "bad length");
  if (header->is_compressed) {
    const uint8_t *groups = bytes + 5;
    uint64_t *counts[] = {&header->stored_length, &header->item_length, &header->objects,
                          &header->words_on_32_bits, &header->words};
    for (int index = 0; index < 5; index++)
      if ((*counts[index] = get_groups(&groups, bytes + header->length)) >= TOO_LONG)
        return mlc_marshal_fail(MARSHAL_REFUSED, "object too large to be read back on this platform");
  } else if (header->length == USUAL_HEADER_LENGTH) {
    header->objects = get_number(bytes + 8, 4);
    header->words = get_number(bytes + 16, 4);
  } else {
    header->objects = get_number(bytes + 16, 8);
    header->words = get_number(bytes + 24, 8);
  }
  return true;
}

int64_t mlc_marshal_header_length(const mlc_string *source, int64_t start) {
  return header_length(source->data + start);
}

/* The source has the whole header, or 16 bytes of it. */
int64_t mlc_marshal_total_length(const mlc_string *source, int64_t start) {
  marshal_header header;
  if (!read_lengths(&header, source->data + start)) return -1;
  return (int64_t)(header.length + header.stored_length);
}
