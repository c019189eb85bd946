/* Lays out the heap, and hands out the holes of its two spaces in address order. There is no sweep:
   the search for a hole reads the bitmap that the last collection left. */
#include "heap.h"
#include "../run.h"

/* Each space starts with small pages, so that a small program does not pay to clear huge ones. */
#define SMALL_PAGED_BYTES (512 * KIB)
/* After a huge page that was slow to come, this much more of a space has small pages. */
#define HUGE_PAGE_PAUSE_BYTES (32 * MIB)

heap mlc_heap;
uintptr_t mlc_young_start, mlc_young_size;

static space create_space(size_t start, size_t bytes) {
  space space = {.start = start, .end = start + WORDS(bytes), .frontier = start};
  space.untried = start + WORDS(SMALL_PAGED_BYTES);
  mlc_space_clear(&space);
  return space;
}

void mlc_heap_create(size_t bytes) {
  /* The nursery uses little of its share, unless a deep recursion pins many objects. */
  size_t young_bytes = round_up(bytes / 8 + 1, HUGE_PAGE_BYTES);
  size_t old_bytes = larger(round_down(bytes - bytes / 8, HUGE_PAGE_BYTES), HUGE_PAGE_BYTES);
  size_t skipped_bytes = HUGE_PAGE_BYTES - SMALL_PAGED_BYTES;
  size_t bitmap_bytes = (young_bytes + old_bytes) / 64;

  char *young =
      mlc_pages_reserve(skipped_bytes + young_bytes + old_bytes + 2 * bitmap_bytes) + skipped_bytes;
  char *old = young + young_bytes, *bitmaps = old + old_bytes;
  mlc_pages_prefer_huge(young + SMALL_PAGED_BYTES, old);
  mlc_pages_prefer_huge(old + SMALL_PAGED_BYTES, bitmaps);

  mlc_heap.base = (word *)young;
  mlc_heap.used = (uint64_t *)bitmaps;
  mlc_heap.scratch = (uint64_t *)(bitmaps + bitmap_bytes);
  mlc_heap.young = create_space(0, young_bytes);
  mlc_heap.old = create_space(WORDS(young_bytes), old_bytes);
  mlc_young_start = (uintptr_t)young;
  mlc_young_size = young_bytes;
  mlc_nursery_start_at(0);
  mlc_collector_start();
}

static void advance_frontier(space *space, size_t frontier) {
  space->frontier = frontier;
  space->peak_words = larger(space->peak_words, frontier - space->start);
  if (frontier <= space->untried) return;
  size_t needed = round_up(frontier - space->untried, WORDS(HUGE_PAGE_BYTES));
  size_t pause_end = smaller(space->untried + needed + WORDS(HUGE_PAGE_PAUSE_BYTES), space->end);
  word *page = mlc_heap.base + space->untried;
  bool was_quick = mlc_pages_try_huge((char *)page, (char *)(mlc_heap.base + pause_end));
  space->untried = was_quick ? space->untried + needed : pause_end;
}

range mlc_space_take(space *space, size_t least, size_t most) {
  return mlc_space_take_from(space, &space->cursors[63 - __builtin_clzll(least)], least, most);
}

range mlc_space_take_from(space *space, size_t *cursor, size_t least, size_t most) {
  range hole = {*cursor, *cursor};
  do {
    hole.start = least < GAP_BITS ? bitmap_find(mlc_heap.used, hole.end, space->end, false)
                                  : bitmap_find_gap(mlc_heap.used, hole.end, space->end);
    if (space->end - hole.start < least) return (range){0, 0};
    hole.end = bitmap_find(mlc_heap.used, hole.start, smaller(hole.start + most, space->end), true);
  } while (hole.end - hole.start < least);

  *cursor = hole.end;
  bitmap_fill(mlc_heap.used, hole.start, hole.end, true);
  space->used_words += hole.end - hole.start;
  if (hole.end > space->frontier) advance_frontier(space, hole.end);
  return hole;
}

void mlc_space_give_back(space *space, range unused) {
  bitmap_fill(mlc_heap.used, unused.start, unused.end, false);
  space->used_words -= unused.end - unused.start;
}

void mlc_space_clear(space *space) {
  bitmap_fill(mlc_heap.used, space->start, space->frontier, false);
  space->used_words = 0;
  mlc_space_rewind(space);
}

void mlc_space_rewind(space *space) {
  for (size_t i = 0; i < sizeof space->cursors / sizeof *space->cursors; i++)
    space->cursors[i] = space->start;
}

void mlc_space_walk(const space *space, void (*visit)(word *object)) {
  size_t end = space->frontier;
  for (size_t index = space->start; (index = bitmap_find(mlc_heap.used, index, end, true)) < end;) {
    word *object = object_at(mlc_heap.base + index);
    index += object_words(object);
    visit(object);
  }
}

range mlc_space_next_hole(const space *space, size_t from) {
  size_t start = bitmap_find(mlc_heap.used, from, space->frontier, false);
  return (range){start, bitmap_find(mlc_heap.used, start, space->frontier, true)};
}

void mlc_space_release(space *space, size_t kept_words) {
  if (space->frontier - space->start <= space->used_words + kept_words) return;
  for (size_t from = space->start; from < space->frontier;) {
    range hole = mlc_space_next_hole(space, from);
    size_t kept = smaller(kept_words, hole.end - hole.start);
    kept_words -= kept;
    mlc_pages_release(mlc_heap.base + hole.start + kept, mlc_heap.base + hole.end);
    if (hole.end == space->frontier) {
      space->frontier = hole.start + kept;
      mlc_pages_release(mlc_heap.used + space->frontier / 64 + 1, mlc_heap.used + hole.end / 64);
    }
    from = hole.end;
  }
}
