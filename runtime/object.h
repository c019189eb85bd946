/* Objects as the collector reads them: runs of words that a header describes. An `object` is the
   address of a first field, and a `start` is the lowest address that the object takes up. */
#ifndef MLC_OBJECT_H
#define MLC_OBJECT_H

#include "layout.h"
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)

typedef uintptr_t word;

/* The index of an object's header. */
enum { HEADER = -1 };

enum { TAGGED_UNIT = 1 };

/* The collector's header bits, set only during a collection. A forwarded header is the address of
   the copy plus this bit. */
#define HEADER_FORWARDED ((word)1 << 63)
#define HEADER_PINNED ((word)1 << 62)

/* Makes a specialised array of pointers an ephemeron. */
#define HEADER_EPHEMERON ((word)1 << 56)
/* Makes a specialised array the handle of a fiber. */
#define HEADER_FIBER ((word)1 << 57)

/* Whether a word is a pointer into a range whose start and size are even. The rotation makes any
   tagged int too large. */
static inline bool points_into(word value, word start, word bytes) {
  word offset = value - start;
  return (offset >> 1 | offset << 63) < bytes >> 1;
}

/* Whether a pointer field holds an address. */
static inline bool is_object(word value) { return value % 2 == 0 && value >= MLC_SMALLEST_ADDRESS; }

/* A place for an address or a number in a table of 2^bits, by Fibonacci hashing. */
static inline size_t spread(word key, int bits) { return key * 0x9E3779B97F4A7C15 >> (64 - bits); }

static inline uint8_t header_tag(word header) { return header & 0xFF; }

static inline bool is_uniform(word header) { return !(header & MLC_HEADER_SPECIALISED); }

static inline bool is_string(word header) { return header_tag(header) == MLC_STRING_TAG; }

/* ---- Uniform blocks ---- */

static inline size_t header_fields(word header) {
  return (header & ~HEADER_PINNED) >> MLC_FIELDS_SHIFT;
}

static inline bool holds_values(word header) { return header_tag(header) < MLC_ABSTRACT_TAG; }

/* Whether an object is the box of a float, an int32, an int64 or a nativeint. */
bool mlc_is_boxed_number(const word *object);

/* Writes the length before a string's header, and the padding in its last word. Zeros follow the
   text, and the last byte counts those before it. */
static inline void frame_string(word *string, size_t length) {
  string[HEADER - 1] = length << MLC_FIELDS_SHIFT | MLC_STRING_MARK;
  string[length / sizeof(word)] = (word)(7 - length % 8) << 56;
}

static inline size_t string_words(size_t length) { return 3 + length / sizeof(word); }

/* Lays out all of a string but its text, and returns it. */
static inline word *start_string(word *start, size_t length) {
  start[1] = (string_words(length) - 2) << MLC_FIELDS_SHIFT | MLC_STRING_TAG;
  frame_string(start + 2, length);
  return start + 2;
}

/* ---- Specialised blocks and arrays ---- */

static inline size_t header_pointers(word header) {
  return header >> MLC_POINTERS_SHIFT & MLC_POINTERS_MASK;
}

static inline size_t header_size(word header) { return header >> MLC_SIZE_SHIFT & MLC_SIZE_MASK; }

static inline size_t array_length(const word *array) { return array[0] >> 1; }

static inline size_t array_words(word header, size_t length) {
  return 2 + (length * header_size(header) + sizeof(word) - 1) / sizeof(word);
}

/* ---- Any object ---- */

static inline word *object_start(word *object) { return object - 1 - is_string(object[HEADER]); }

/* The object that starts here, in the heap. */
static inline word *object_at(word *start) { return start + (*start & MLC_STRING_MARK ? 2 : 1); }

/* From its start to its end. */
static inline size_t object_words(const word *object) {
  word header = object[HEADER];
  if (is_uniform(header)) return 1 + is_string(header) + header_fields(header);
  return header & MLC_HEADER_ARRAY ? array_words(header, array_length(object))
                                   : header_size(header);
}

/* The collector's fast paths take short objects that start at their header and have all their
   pointers first. If this is one, and neither pinned nor forwarded, gives its size and pointers. */
enum { LARGEST_PLAIN_WORDS = 128 };

static inline bool is_plain_block(word header, size_t *words, size_t *pointers) {
  word form = HEADER_FORWARDED | HEADER_PINNED | MLC_HEADER_ARRAY | MLC_HEADER_SPECIALISED;
  if (likely((header & form) == MLC_HEADER_SPECIALISED)) {
    *words = header_size(header);
    *pointers = header_pointers(header);
    if (*words < 2) __builtin_unreachable();
    return true;
  }
  if (!is_uniform(header) || is_string(header) ||
      header >= (word)LARGEST_PLAIN_WORDS << MLC_FIELDS_SHIFT)
    return false;
  *words = 1 + header_fields(header);
  *pointers = holds_values(header) ? header_fields(header) : 0;
  return true;
}

/* An object as a row of elements, each of which has its pointers first. A specialised block is one
   element, and so is each field of a uniform block. */
typedef struct {
  word *first;
  size_t length, stride, pointers;
} elements;

static inline elements object_elements(word *object) {
  word header = object[HEADER];
  if (is_uniform(header)) return (elements){object, header_fields(header), 1, holds_values(header)};
  size_t pointers = header_pointers(header);
  if (!(header & MLC_HEADER_ARRAY)) return (elements){object, 1, pointers, pointers};
  if (pointers == MLC_WIDE_BLOCK) return (elements){object + 2, 1, object[1], object[1]};
  return (elements){object + 1, array_length(object), header_size(header) / sizeof(word), pointers};
}

/* Receives adjacent pointer fields. */
typedef void run_visitor(word *first, word *end);

static inline void visit_elements(elements row, size_t first, size_t length, run_visitor *visit) {
  if (row.pointers == 0) return;
  word *start = row.first + first * row.stride, *end = start + length * row.stride;
  if (row.pointers == row.stride)
    visit(start, end);
  else
    for (word *element = start; element < end; element += row.stride)
      visit(element, element + row.pointers);
}

static inline void visit_fields(word *object, run_visitor *visit) {
  elements row = object_elements(object);
  visit_elements(row, 0, row.length, visit);
}

#endif
