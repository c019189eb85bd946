/* The marking of a major collection, as a crew does it. gc/major.c does the same alone. An item of
   work is an object, or a run of fields in a long array. Whoever sets an object's first bit scans it.
 */
#include "crew.h"
#include <stdlib.h>

/* An object waits in a queue of this length while its cache line is fetched. */
enum { QUEUE_LENGTH = 8 };
/* A run is this many fields. Its item is the address of the first, plus one. */
enum { RUN_LENGTH = 512 };

static vector *left_over;

typedef struct {
  vector pending, deferred;
  size_t marked_words;
} marker;

/* Sets the bits of an object, unless its first is set already. */
static inline bool claim(size_t start, size_t end) {
  uint64_t *cell = mlc_heap.used + start / 64, *last = mlc_heap.used + (end - 1) / 64;
  uint64_t head = ~0ull << start % 64, tail = ~0ull >> (63 - (end - 1) % 64);
  uint64_t seen = READ(cell), wanted = cell == last ? head & tail : head;
  do
    if (seen & wanted) return false;
  while (!__atomic_compare_exchange_n(cell, &seen, seen | wanted, true, __ATOMIC_RELAXED,
                                      __ATOMIC_RELAXED));
  if (cell == last) return true;
  while (++cell < last) WRITE(cell, ~0ull);
  __atomic_fetch_or(last, tail, __ATOMIC_RELAXED);
  return true;
}

static inline void push_fields(marker *own, word *first, size_t count) {
  for (word *field = first + count; field-- > first;)
    if (is_in_heap(*field)) vector_push(&own->pending, *field);
}

static inline void scan(marker *own, elements row) {
  if (row.pointers == 0) return;
  if (row.pointers != row.stride) {
    for (size_t i = 0; i < row.length; i++) push_fields(own, row.first + i * row.stride, row.pointers);
    return;
  }
  size_t count = row.length * row.stride;
  for (; count > RUN_LENGTH; count -= RUN_LENGTH)
    vector_push(&own->pending, (word)(row.first + count - RUN_LENGTH) + 1);
  push_fields(own, row.first, count);
}

static inline void mark(marker *own, word *object) {
  /* Fibers, ephemerons, and the keys that those wait for. */
  if (unlikely(object[HEADER] & (HEADER_FIBER | HEADER_EPHEMERON | HEADER_FORWARDED)))
    return vector_push(&own->deferred, (word)object);
  size_t start = heap_index(object_start(object)), words = object_words(object);
  if (!claim(start, start + words)) return;
  own->marked_words += words;
  scan(own, object_elements(object));
}

static void mark_pending(marker *own) {
  word *queue[QUEUE_LENGTH];
  for (size_t entered = 0, left = 0; own->pending.length > 0 || left < entered;) {
    if (own->pending.length == 0 || entered - left == QUEUE_LENGTH) {
      mark(own, queue[left++ % QUEUE_LENGTH]);
      crew_share(&own->pending);
      continue;
    }
    word item = vector_pop(&own->pending);
    if (item % 2 == 1) {
      push_fields(own, (word *)(item - 1), RUN_LENGTH);
    } else {
      __builtin_prefetch((word *)item + HEADER);
      queue[entered++ % QUEUE_LENGTH] = (word *)item;
    }
  }
}

static void mark_share(void) {
  marker own = {0};
  for (bool had_work = false; mlc_crew_take(&own.pending, had_work); had_work = true)
    mark_pending(&own);
  mlc_crew_lock();
  mlc_heap.old.used_words += own.marked_words;
  while (own.deferred.length > 0) vector_push(left_over, vector_pop(&own.deferred));
  mlc_crew_unlock();
  free(own.pending.items);
  free(own.deferred.items);
}

void mlc_crew_mark(vector *objects) { mlc_crew_run(mark_share, left_over = objects); }
