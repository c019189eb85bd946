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

/* Pointer fields: `count` at the start of each element from `first` up to `end`. */
typedef struct {
  word *first, *end;
  size_t count, stride;
} pointer_fields;

static inline pointer_fields element_fields(word *array, size_t first, size_t length) {
  size_t count = header_pointers(array[0]);
  size_t stride = count ? header_size(array[0]) / sizeof(word) : 0;
  word *start = array + ARRAY_DATA_WORD + first * stride;
  return (pointer_fields){start, start + length * stride, count, stride};
}

static inline pointer_fields adjacent_fields(word *first, size_t count) {
  return (pointer_fields){first, first + count, 1, 1};
}

static inline pointer_fields object_fields(word *object) {
  if (object[0] & MLC_HEADER_ARRAY) return element_fields(object, 0, array_length(object));
  return adjacent_fields(object + 1, header_pointers(object[0]));
}

#define FOR_EACH_FIELD(field, fields)                                                              \
  for (word *element_ = (fields).first; element_ < (fields).end; element_ += (fields).stride)      \
    for (word *field = element_; field < element_ + (fields).count; field++)

#endif
