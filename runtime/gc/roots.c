/* Finds the roots. Those of the program and the runtime are precise. A word of the stack is only a
   candidate: it keeps alive whichever object it points into, if there is one. */
#include "heap.h"
#include "../run.h"

enum { CACHE_LINE_BYTES = 64 };

/* Sorts the candidates by setting their bits in the scratch bitmap, and returns their extent. */
__attribute__((no_sanitize("address"))) static range note_candidates(stack_words stack,
                                                                     const space *space) {
  word start = (word)(mlc_heap.base + space->start);
  word bytes = (space->frontier - space->start) * sizeof(word);
  range extent = {space->frontier, space->start};
  for (const word *slot = stack.start; slot < stack.end; slot++) {
    if (*slot - start >= bytes) continue;
    size_t index = heap_index((word *)*slot);
    if (bitmap_get(mlc_heap.used, index)) {
      bitmap_set(mlc_heap.scratch, index);
      extent = (range){smaller(extent.start, index), larger(extent.end, index + 1)};
    }
  }
  return extent;
}

void mlc_find_stack_objects(stack_words stack, const space *space, vector *objects) {
  range extent = note_candidates(stack, space);
  size_t found = objects->length;
  for (size_t at = extent.start;
       (at = bitmap_find(mlc_heap.scratch, at, extent.end, true)) < extent.end;) {
    bitmap_clear(mlc_heap.scratch, at);
    vector_push(objects, (word)(mlc_heap.base + at));
  }

  /* The end of the last object found. Walks never go back past it, so they take linear time. */
  size_t walked = space->start;
  for (size_t i = found; i < objects->length; i++) {
    size_t candidate = heap_index(vector_visit(objects, i));
    if (candidate < walked) continue;
    walked = bitmap_run_start(mlc_heap.used, walked, candidate);
    for (size_t line = walked; line < candidate; line += WORDS(CACHE_LINE_BYTES))
      __builtin_prefetch(mlc_heap.base + line);
    word *object;
    do {
      object = object_at(mlc_heap.base + walked);
      walked += object_words(object);
    } while (walked <= candidate);
    objects->items[found++] = (word)object;
  }
  objects->length = found;
}

void mlc_visit_roots(run_visitor *visit) {
  const mlc_program *program = mlc_running_program;
  for (int64_t i = 0; i < program->root_count; i++) {
    word *first = (word *)program->roots[i].first;
    visit(first, first + program->roots[i].count);
  }
  visit((word *)mlc_failure_roots, (word *)(mlc_failure_roots + FAILURE_ROOT_COUNT));
}
