/* Objects as the collector reads them: runs of words that a header describes. */
#ifndef MLC_OBJECT_H
#define MLC_OBJECT_H

#include "layout.h"
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)

typedef uintptr_t word;

/* The collector's header bits, set only during a minor collection. A forwarded header is the
   address of the copy plus this bit. */
enum { HEADER_FORWARDED = 1, HEADER_PINNED = 2 };

enum { ARRAY_DATA_WORD = MLC_ARRAY_DATA_OFFSET / sizeof(word) };

static inline size_t header_pointers(word header) {
  return header >> MLC_POINTERS_SHIFT & MLC_COUNT_MASK;
}

static inline size_t header_size(word header) { return header >> MLC_SIZE_SHIFT & MLC_COUNT_MASK; }

static inline size_t array_length(const word *array) {
  return array[MLC_ARRAY_LENGTH_OFFSET / sizeof(word)] >> 1;
}

static inline size_t array_words(word header, size_t length) {
  size_t terminator = header_size(header) == 1;
  size_t bytes = length * header_size(header) + terminator;
  return ARRAY_DATA_WORD + (bytes + sizeof(word) - 1) / sizeof(word);
}

static inline size_t object_words(const word *object) {
  word header = object[0];
  return header & MLC_HEADER_ARRAY ? array_words(header, array_length(object))
                                   : header_size(header);
}

/* Receives adjacent pointer fields. */
typedef void run_visitor(word *first, word *end);

static inline void visit_elements(word *array, size_t first, size_t length, run_visitor *visit) {
  size_t pointers = header_pointers(array[0]), stride = header_size(array[0]) / sizeof(word);
  if (pointers == 0) return;
  word *start = array + ARRAY_DATA_WORD + first * stride, *end = start + length * stride;
  if (pointers == stride)
    visit(start, end);
  else
    for (word *element = start; element < end; element += stride)
      visit(element, element + pointers);
}

static inline void visit_fields(word *object, run_visitor *visit) {
  if (object[0] & MLC_HEADER_ARRAY)
    visit_elements(object, 0, array_length(object), visit);
  else
    visit(object + 1, object + 1 + header_pointers(object[0]));
}

#endif
