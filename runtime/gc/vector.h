/* A growable stack of words, for the collector's work lists. */
#ifndef MLC_VECTOR_H
#define MLC_VECTOR_H

#include "../object.h"

typedef struct {
  word *items;
  size_t length, capacity;
} vector;

/* Makes room for `extra` more items, or ends the program. */
void mlc_vector_grow(vector *stack, size_t extra);

/* Empties the vector, and frees its storage if that is large. */
void mlc_vector_reset(vector *stack);

static inline void vector_reserve(vector *stack, size_t extra) {
  if (unlikely(stack->length + extra > stack->capacity)) mlc_vector_grow(stack, extra);
}

static inline void vector_push(vector *stack, word item) {
  vector_reserve(stack, 1);
  stack->items[stack->length++] = item;
}

static inline word vector_pop(vector *stack) { return stack->items[--stack->length]; }

static inline void vector_reverse_from(vector *stack, size_t first) {
  for (size_t low = first, high = stack->length; low + 1 < high; low++, high--) {
    word item = stack->items[low];
    stack->items[low] = stack->items[high - 1];
    stack->items[high - 1] = item;
  }
}

/* An item that is an address, for a loop that goes on to read what the next ones point to. */
static inline word *vector_visit(const vector *vector, size_t index) {
  enum { DISTANCE = 16 };
  if (index + DISTANCE < vector->length)
    __builtin_prefetch((word *)vector->items[index + DISTANCE]);
  return (word *)vector->items[index];
}

#endif
