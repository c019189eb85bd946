/* Promotes pinned objects where they lie.

   A pinned object stays young, so each old field that points to it is remembered, and read again at
   every minor collection. That costs too much when a million records share one context. So the
   nursery's start moves up past the pinned objects, which are then settled:

     mlc_young_start    mlc_fresh_start
     | . . S . . . S    | the nursery ...          | the old space ...

   A settled object is old, and only a major collection frees it. But it never moves, and the write
   barrier takes its fields for young ones, so each minor collection reads them. */
#include "heap.h"

uintptr_t mlc_fresh_start, mlc_fresh_size;
vector mlc_settled;

void mlc_nursery_start_at(size_t start) {
  mlc_heap.young.start = start;
  mlc_space_rewind(&mlc_heap.young);
  mlc_fresh_start = (word)(mlc_heap.base + start);
  mlc_fresh_size = (mlc_heap.young.end - start) * sizeof(word);
}

static void settle(word *object) {
  mlc_pages_release(mlc_heap.base + mlc_heap.young.start, object_start(object));
  mlc_nursery_start_at(object_range(object).end);
  vector_push(&mlc_settled, (word)object);
}

void mlc_settle_pinned(void) {
  mlc_space_walk(&mlc_heap.young, settle);
  mlc_heap.old.used_words += mlc_heap.young.used_words;
  mlc_statistics.promoted_words += mlc_heap.young.used_words;
  mlc_heap.young.used_words = mlc_statistics.pinned_words = 0;
  mlc_forget_pinned();
  mlc_remembered_clear();
}

void mlc_settled_walk(void (*visit)(word *object)) {
  for (size_t i = 0; i < mlc_settled.length; i++) visit(vector_visit(&mlc_settled, i));
}

static void unmark(word *object) {
  range taken = object_range(object);
  bitmap_fill(mlc_heap.used, taken.start, taken.end, false);
}

void mlc_settled_unmark(void) { mlc_settled_walk(unmark); }

void mlc_settled_sweep(void) {
  size_t kept = 0, end = 0;
  for (size_t i = 0; i < mlc_settled.length; i++) {
    word *object = vector_visit(&mlc_settled, i);
    if (!bitmap_get(mlc_heap.used, heap_index(object))) continue;
    if (kept < i) mlc_pages_release(mlc_heap.base + end, object_start(object));
    mlc_settled.items[kept++] = (word)object;
    end = object_range(object).end;
  }
  mlc_settled.length = kept;
  mlc_nursery_start_at(end);
}
