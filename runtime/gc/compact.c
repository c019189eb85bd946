/* Compaction slides the old objects down over the holes, in order. One that the stack names stays
   where it is, and those after it slide up to it:

     before   . . A . . B . . P . . . C .
     after    A B . . . . . . P C . . . .

   So an object's new place follows from the number of words in use before it, which the bitmap
   gives. No object needs room for a forwarding address, and one pass both moves and updates. */
#include "heap.h"
#include <stdlib.h>

/* For each 64 words of the old space, where the first that is in use goes, if it is not pinned. */
static size_t *destinations;

/* The starts of pinned objects are set in the scratch bitmap. */
static void pin(word *first, word *end) {
  for (word *root = first; root < end; root++)
    if (is_old(*root)) bitmap_set(mlc_heap.scratch, heap_index(object_start((word *)*root)));
}

/* The new index of a word in use, or of the next one. */
static size_t destination(size_t index) {
  size_t cell = index / 64;
  uint64_t before = ((uint64_t)1 << index % 64) - 1;
  uint64_t used = mlc_heap.used[cell] & before, pins = mlc_heap.scratch[cell] & (2 * before + 1);
  if (!pins) return destinations[cell - mlc_heap.old.start / 64] + __builtin_popcountll(used);
  size_t last_pin = 63 - __builtin_clzll(pins);
  return cell * 64 + last_pin + __builtin_popcountll(used >> last_pin);
}

static void plan(size_t cells) {
  destinations[0] = mlc_heap.old.start;
  for (size_t cell = 1; cell < cells; cell++) {
    size_t last = mlc_heap.old.start + cell * 64 - 1;
    destinations[cell] = destination(last) + bitmap_get(mlc_heap.used, last);
  }
}

static void update_fields(word *first, word *end) {
  for (word *field = first; field < end; field++) {
    if (is_old(*field)) *field = (word)(mlc_heap.base + destination(heap_index((word *)*field)));
    if (is_young(*field)) mlc_remember_run(field, field + 1);
  }
}

static void update_object(word *object) { visit_fields(object, update_fields); }

static void move_object(word *object) {
  word *start = object_start(object), *target = mlc_heap.base + destination(heap_index(start));
  if (target != start) memmove(target, start, object_words(object) * sizeof(word));
  update_object(object_at(target));
}

/* From each pinned object to the next, all that is in use is now one run. */
static void redraw_bitmap(void) {
  space *old = &mlc_heap.old;
  for (size_t start = old->start, end; start < old->frontier; start = end) {
    bitmap_clear(mlc_heap.scratch, start);
    end = bitmap_find(mlc_heap.scratch, start, old->frontier, true);
    size_t used = bitmap_count(mlc_heap.used, start, end);
    bitmap_fill(mlc_heap.used, start, start + used, true);
    bitmap_fill(mlc_heap.used, start + used, end, false);
  }
  mlc_space_rewind(old);
}

void mlc_compact(void) {
  size_t cells = (mlc_heap.old.frontier - mlc_heap.old.start) / 64 + 1;
  destinations = malloc(cells * sizeof *destinations);
  if (!destinations) return;
  mlc_visit_stack(pin);
  mlc_fibers_visit(pin);
  mlc_visit_c_roots(pin);
  plan(cells);

  /* The fields that point to young objects move too, and are remembered afresh. */
  mlc_remembered_clear();
  mlc_visit_roots(update_fields);
  mlc_visit_weak_roots(update_fields);
  mlc_finalisers_visit_all(update_fields);
  mlc_space_walk(&mlc_heap.young, update_object);
  mlc_settled_walk(update_object);
  mlc_space_walk(&mlc_heap.old, move_object);
  redraw_bitmap();
  free(destinations);
}
