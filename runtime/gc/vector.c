/* Storage for the collector's work lists. */
#include "vector.h"
#include "../run.h"
#include <stdlib.h>

enum { LARGEST_KEPT_CAPACITY = 1 << 18 };

void mlc_vector_grow(vector *stack, size_t extra) {
  stack->capacity = 2 * stack->length + extra + 1024;
  stack->items = realloc(stack->items, stack->capacity * sizeof(word));
  if (!stack->items) mlc_exit_fatally("Out_of_memory");
}

void mlc_vector_reset(vector *stack) {
  stack->length = 0;
  if (stack->capacity > LARGEST_KEPT_CAPACITY) {
    free(stack->items);
    *stack = (vector){0};
  }
}
