/* The remembered set: every old field that points to a young object, and some that no longer do.
   An entry is a run of adjacent fields, so filling an array adds few entries. */
#include "heap.h"
#include "../run.h"

enum { COUNT_BITS = 16, LONGEST_RUN = (1 << COUNT_BITS) - 1, PREFETCH_DISTANCE = 8 };

/* A loop that stores without allocating never collects, so a set this large is rid of stale and
   repeated entries before it grows. */
enum { SMALLEST_PRUNED_LENGTH = 1 << 17 };

static vector entries, drained;

static size_t entry_start(word entry) { return entry >> COUNT_BITS; }
static size_t entry_count(word entry) { return entry & LONGEST_RUN; }

static inline bool extend_last_entry(size_t start, size_t count) {
  if (entries.length == 0) return false;
  word *last = &entries.items[entries.length - 1];
  if (entry_start(*last) + entry_count(*last) != start || entry_count(*last) + count > LONGEST_RUN)
    return false;
  *last += count;
  return true;
}

static inline void remember(word *first, size_t count) {
  size_t start = heap_index(first);
  if (space_contains(&mlc_heap.old, start) && !extend_last_entry(start, count))
    vector_push(&entries, start << COUNT_BITS | count);
}

/* An old run is part of an entry that is being drained, and so is never too long. */
void mlc_remember_run(word *first, word *end) { remember(first, end - first); }

void mlc_remembered_drain(run_visitor *visit) {
  vector full = entries;
  entries = drained;
  word *base = mlc_heap.base;
  for (size_t i = 0; i < full.length; i++) {
    /* Fetches a field, and later the object that it points to. */
    if (i + 2 * PREFETCH_DISTANCE < full.length) {
      __builtin_prefetch(base + entry_start(full.items[i + 2 * PREFETCH_DISTANCE]));
      __builtin_prefetch((word *)base[entry_start(full.items[i + PREFETCH_DISTANCE])]);
    }
    word *first = base + entry_start(full.items[i]);
    visit(first, first + entry_count(full.items[i]));
  }
  drained = full;
  drained.length = 0;
}

void mlc_remembered_clear(void) { entries.length = 0; }

size_t mlc_remembered_length(void) { return entries.length; }

static void keep_unseen_young(word *first, word *end) {
  for (word *field = first; field < end; field++) {
    if (is_young(*field) && !bitmap_get(mlc_heap.scratch, heap_index(field))) {
      bitmap_set(mlc_heap.scratch, heap_index(field));
      remember(field, 1);
    }
  }
}

static void prune(void) {
  mlc_remembered_drain(keep_unseen_young);
  for (size_t i = 0; i < entries.length; i++) {
    size_t start = entry_start(entries.items[i]);
    bitmap_fill(mlc_heap.scratch, start, start + entry_count(entries.items[i]), false);
  }
}

__attribute__((noinline)) static void remember_when_full(word *field) {
  mlc_stack_require_room();
  if (entries.length >= SMALLEST_PRUNED_LENGTH) prune();
  vector_reserve(&entries, larger(entries.length, SMALLEST_PRUNED_LENGTH));
  remember(field, 1);
}

void mlc_remember_alone(word *field) {
  if (unlikely(entries.length == entries.capacity))
    remember_when_full(field);
  else
    remember(field, 1);
}

void mlc_remember(mlc_object **field) {
  if (unlikely(mlc_threads))
    mlc_threads->remember((word *)field);
  else
    mlc_remember_alone((word *)field);
}
