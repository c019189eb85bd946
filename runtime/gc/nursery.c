/* The slow path of allocation. Generated code fills each hole of the nursery downwards. */
#include "heap.h"
#include "../run.h"

/* Asking for one size keeps one cursor, which passes the gaps between pinned objects once. */
#define SMALLEST_HOLE_WORDS 16

char *mlc_heap_top, *mlc_heap_limit;

static range hole;
/* What may still be taken from other holes before the next collection. */
static size_t budget;
/* Allocated in earlier holes. */
static size_t allocated_words;

/* The top and the limit both lie one word, a header's, above the ends of the free room. */
static size_t top_index(void) { return heap_index((word *)mlc_heap_top) - 1; }

static void open_hole(range taken) {
  hole = taken;
  mlc_heap_limit = (char *)(mlc_heap.base + hole.start + 1);
  mlc_heap_top = (char *)(mlc_heap.base + hole.end + 1);
}

void mlc_nursery_open(size_t budget_words) {
  budget = budget_words;
  open_hole((range){0, 0});
}

size_t mlc_nursery_allocated_words(void) { return allocated_words + (hole.end - top_index()); }

size_t mlc_nursery_free_words(void) { return budget + (top_index() - hole.start); }

void mlc_nursery_close(void) {
  allocated_words = mlc_nursery_allocated_words();
  mlc_space_give_back(&mlc_heap.young, (range){hole.start, top_index()});
  mlc_nursery_open(budget);
}

static bool take_hole(size_t words) {
  mlc_nursery_close();
  if (budget == 0) return false;
  size_t least = larger(words, smaller(budget, SMALLEST_HOLE_WORDS));
  open_hole(mlc_space_take(&mlc_heap.young, least, larger(least, budget)));
  budget -= smaller(budget, hole.end - hole.start);
  return hole.end > hole.start;
}

char *mlc_refill(char *top, int64_t bytes) {
  mlc_heap_top = top + bytes;
  mlc_stack_require_room();
  if (!take_hole(WORDS(bytes))) {
    mlc_collect(COLLECT_MINOR);
    if (!take_hole(WORDS(bytes))) mlc_raise_out_of_memory();
  }
  return mlc_heap_top -= bytes;
}

word *mlc_nursery_allocate(size_t words) {
  size_t bytes = words * sizeof(word);
  mlc_heap_top -= bytes;
  if (mlc_heap_top < mlc_heap_limit) mlc_refill(mlc_heap_top, bytes);
  return (word *)mlc_heap_top - 1;
}
