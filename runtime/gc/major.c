/* The major collection: clears the old space's bitmap, then sets the bits of every word of every
   reachable object. Nothing moves. */
#include "heap.h"
#include <stdlib.h>

/* An object waits in a queue of this length while its cache line is fetched. */
enum { QUEUE_LENGTH = 16, NEAR_BYTES = 128 };
/* Arrays are scanned this many elements at a time, which keeps the mark stack short. */
enum { SLICE_LENGTH = 512 };
enum { MOST_SHARED_ROUNDS = 8 };

/* Old objects that are reachable, and perhaps already marked. */
static vector pending;
/* Pairs of a marked array and the index of its first element that is not scanned. */
static vector slices;

static inline void push_fields(word *first, word *end) {
  for (word *field = first; field < end; field++)
    if (is_in_heap(*field)) vector_push(&pending, *field);
}

static void scan_slice(word *array, size_t first) {
  elements row = object_elements(array);
  size_t length = smaller(row.length - first, SLICE_LENGTH);
  visit_elements(row, first, length, push_fields);
  if (row.pointers > 0 && first + length < row.length) {
    vector_push(&slices, first + length);
    vector_push(&slices, (word)array);
  }
}

static void scan(word *object) {
  if (object[HEADER] & HEADER_EPHEMERON)
    mlc_ephemeron_reach(object);
  else if (object[HEADER] & HEADER_FIBER)
    mlc_fiber_reach(object, push_fields);
  else
    scan_slice(object, 0);
}

/* Handles arrays, strings, long blocks, keys that ephemerons wait on, and a full mark stack. */
__attribute__((noinline)) static void mark_slowly(word *object) {
  if (object[HEADER] & HEADER_FORWARDED) mlc_ephemerons_wake(object);
  size_t start = heap_index(object_start(object)), words = object_words(object);
  bitmap_fill(mlc_heap.used, start, start + words, true);
  mlc_heap.old.used_words += words;
  vector_reserve(&pending, LARGEST_PLAIN_WORDS);
  scan(object);
}

/* Copies of what the inner loop reads and writes, which the C compiler can keep in registers. */
typedef struct {
  uint64_t *used;
  word first_object, heap_start, heap_bytes;
  size_t length, marked_words;
} marker;

static inline bool is_near(word address, const word *object) {
  return address - (word)object + NEAR_BYTES < 2 * NEAR_BYTES;
}

/* Marks an object and pushes its children. Returns the first child instead, if it lies so close
   that it needs no prefetching, as in a list or tree that was promoted in one piece. */
static inline word *mark(word *object, marker *state) {
  /* The word before the first field is part of any object. */
  size_t start = WORDS((word)object - state->first_object);
  if (bitmap_get(state->used, start)) return NULL;
  size_t words, pointers;
  if (unlikely(!is_plain_block(object[HEADER], &words, &pointers) ||
               state->length + words > pending.capacity)) {
    pending.length = state->length;
    mark_slowly(object);
    state->length = pending.length;
    return NULL;
  }
  bitmap_fill(state->used, start, start + words, true);
  state->marked_words += words;
  if (pointers == 0) return NULL;
  for (size_t i = pointers - 1; i > 0; i--)
    if (points_into(object[i], state->heap_start, state->heap_bytes))
      pending.items[state->length++] = object[i];
  if (!points_into(object[0], state->heap_start, state->heap_bytes)) return NULL;
  if (is_near(object[0], object)) return (word *)object[0];
  pending.items[state->length++] = object[0];
  return NULL;
}

static inline void mark_neighbours(word *object, marker *state) {
  for (;;) {
    word *next = mark(object, state);
    if (!next) {
      if (state->length == 0 || !is_near(pending.items[state->length - 1], object)) return;
      next = (word *)pending.items[--state->length];
    }
    object = next;
  }
}

static void mark_pending(void) {
  marker state = {
      .used = mlc_heap.used,
      .first_object = (word)(mlc_heap.base + 1),
      .heap_start = (word)mlc_heap.base,
      .heap_bytes = mlc_heap.old.frontier * sizeof(word),
      .length = pending.length,
  };
  word *queue[QUEUE_LENGTH];
  size_t entered = 0, left = 0;
  for (;;) {
    while (state.length > 0 && entered - left < QUEUE_LENGTH) {
      word *object = (word *)pending.items[--state.length];
      __builtin_prefetch(object + HEADER);
      __builtin_prefetch(object + 2);
      __builtin_prefetch(&state.used[WORDS((word)object - state.first_object) / 64]);
      queue[entered++ % QUEUE_LENGTH] = object;
    }
    if (entered == left) break;
    mark_neighbours(queue[left++ % QUEUE_LENGTH], &state);
  }
  pending.length = 0;
  mlc_heap.old.used_words += state.marked_words;
}

/* A crew leaves some objects, and gets what those lead to in its next round. */
static void mark_with_crew(void) {
  for (int round = 0; round < MOST_SHARED_ROUNDS && pending.length > 0 && has_crew(); round++) {
    mlc_threads->mark_together(&pending);
    vector left_over = pending;
    pending = (vector){0};
    for (size_t i = 0; i < left_over.length; i++)
      if (is_unmarked(left_over.items[i])) mark_slowly(vector_visit(&left_over, i));
    free(left_over.items);
  }
}

static void mark_all_reachable(void) {
  do {
    mark_pending();
    while (slices.length > 0) {
      word *array = (word *)vector_pop(&slices);
      scan_slice(array, vector_pop(&slices));
      mark_pending();
    }
  } while (mlc_ephemerons_visit_live_data(push_fields));
}

/* The nursery holds only pinned objects, but those that only dead fibers name are dead too. So they
   are marked like old ones, and counted with them at first. */
static void recount_young(void) {
  space *young = &mlc_heap.young;
  young->used_words = bitmap_count(mlc_heap.used, young->start, young->frontier);
  mlc_heap.old.used_words -= young->used_words;
  mlc_statistics.pinned_words = young->used_words;
}

static void remember_if_live(word *first, word *end) {
  for (word *field = first; field < end; field++)
    if (bitmap_get(mlc_heap.used, heap_index(field))) mlc_remember_run(field, field + 1);
}

static void clear_if_dead(word *first, word *end) {
  for (word *root = first; root < end; root++)
    if (is_unmarked(*root)) *root = 0;
}

void mlc_major_collect(void) {
  mlc_promotion_close();
  mlc_space_clear(&mlc_heap.old);
  mlc_space_clear(&mlc_heap.young);
  mlc_settled_unmark();
  mlc_visit_roots(push_fields);
  mlc_finalisers_visit_roots(push_fields);
  mlc_visit_c_roots(push_fields);
  mlc_visit_stack(push_fields);
  mlc_fibers_reach_threads(push_fields);
  mark_with_crew();
  mark_all_reachable();
  mlc_finalisers_revive(push_fields);
  mark_all_reachable();
  mlc_ephemerons_clear(push_fields);
  mark_pending();
  mlc_finalisers_after_major();
  recount_young();
  mlc_fibers_sweep();
  mlc_settled_sweep();
  mlc_visit_weak_roots(clear_if_dead);
  mlc_remembered_drain(remember_if_live);
  mlc_vector_reset(&pending);
  mlc_statistics.major_collections++;
}
