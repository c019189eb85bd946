/* What the Gc module asks of the collector. Sizes are in words. */
#include "heap.h"
#include "../run.h"

void mlc_gc_minor(void) {
  mlc_collect(COLLECT_MINOR);
  mlc_nursery_start_small();
}

void mlc_gc_major(void) {
  mlc_statistics.forced_collections++;
  mlc_collect(COLLECT_MAJOR);
}

/* Follows a forced collection, for what its finalisers let go of. */
void mlc_gc_major_again(void) { mlc_collect(COLLECT_MAJOR); }

void mlc_gc_compact(void) {
  mlc_statistics.forced_collections++;
  mlc_statistics.compactions++;
  mlc_collect(COLLECT_AND_COMPACT);
}

int64_t mlc_gc_minor_collections(void) { return mlc_statistics.minor_collections; }
int64_t mlc_gc_major_collections(void) { return mlc_statistics.major_collections; }
int64_t mlc_gc_forced_collections(void) { return mlc_statistics.forced_collections; }
int64_t mlc_gc_compactions(void) { return mlc_statistics.compactions; }

int64_t mlc_gc_minor_words(void) { return mlc_nursery_allocated_words(); }
int64_t mlc_gc_minor_free(void) { return mlc_nursery_free_words(); }
int64_t mlc_gc_promoted_words(void) { return mlc_statistics.promoted_words; }
int64_t mlc_gc_large_words(void) { return mlc_statistics.large_words; }

int64_t mlc_gc_heap_words(void) {
  /* Settled objects count as old, but lie outside the old space. */
  size_t old_words = larger(mlc_heap.old.frontier - mlc_heap.old.start, mlc_heap.old.used_words);
  return old_words + mlc_statistics.pinned_words;
}

int64_t mlc_gc_top_heap_words(void) { return larger(mlc_heap.old.peak_words, mlc_gc_heap_words()); }
int64_t mlc_gc_live_words(void) { return mlc_heap.old.used_words + mlc_statistics.pinned_words; }

static size_t blocks;
static void count_block(word *object) { (void)object, blocks++; }

int64_t mlc_gc_collect_and_count_blocks(void) {
  mlc_gc_major();
  blocks = mlc_settled.length;
  mlc_space_walk(&mlc_heap.young, count_block);
  mlc_space_walk(&mlc_heap.old, count_block);
  return blocks;
}

void mlc_gc_set_space_overhead(int64_t percent) {
  mlc_tuning.space_overhead_percent = percent < 10 ? 10 : smaller(percent, 100000);
}

void mlc_gc_set_largest_nursery(int64_t words) {
  mlc_tuning.largest_nursery = words < 0 ? 0 : words;
}

int64_t mlc_gc_stack_limit(void) { return WORDS(mlc_stack_bytes); }
