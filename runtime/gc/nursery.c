/* The slow path of allocation. Generated code fills each hole of the nursery downwards. */
#include "heap.h"
#include "../run.h"

/* A smaller gap between pinned objects is not worth a call. */
#define SMALLEST_HOLE_WORDS 16
/* Taking a hole costs time for each word, which is wasted if a collection comes early. */
#define SMALL_START_WORDS WORDS(8 * KIB)

char *mlc_heap_top, *mlc_heap_limit;
const sampling_hooks *mlc_sampling;

/* Its top and limit are those two. */
static nursery own;
/* What each domain was last given. */
static size_t full_budget;
/* Allocated in earlier holes. */
static size_t allocated_words;

/* ---- The nursery's bits ----
   A collection that comes early would spend most of its time on clearing the whole bitmap. So the
   ranges that are in use are listed, while they are few. */

enum { MOST_LISTED = 32 };

static range listed[MOST_LISTED];
static size_t range_count;

static void list_range(range used) {
  if (range_count < MOST_LISTED) listed[range_count] = used;
  range_count++;
}

void mlc_nursery_keep(range pinned) {
  bitmap_fill(mlc_heap.used, pinned.start, pinned.end, true);
  mlc_heap.young.used_words += pinned.end - pinned.start;
  list_range(pinned);
}

void mlc_nursery_clear(void) {
  space *young = &mlc_heap.young;
  if (range_count > MOST_LISTED) {
    mlc_space_clear(young);
  } else {
    /* What lies below the start has been settled since. */
    for (size_t i = 0; i < range_count; i++)
      bitmap_fill(mlc_heap.used, larger(listed[i].start, young->start), listed[i].end, false);
    young->used_words = 0;
  }
  range_count = 0;
}

/* ---- Holes ---- */

/* The top and the limit both lie one word, a header's, above the ends of the free room. */
static char *above(size_t index) { return (char *)(mlc_heap.base + index + 1); }
static size_t top_index(void) { return heap_index((word *)mlc_heap_top) - 1; }

static void open_hole(range taken) {
  own.hole = taken;
  own.ends_at_sample = false;
  mlc_heap_limit = above(taken.start);
  mlc_heap_top = above(taken.end);
}

void mlc_nursery_open(size_t budget_words, size_t offset) {
  own.budget = full_budget = budget_words;
  own.cursor = mlc_heap.young.start + offset;
  own.largest_hole = 0;
  open_hole((range){0, 0});
}

void mlc_nursery_start_small(void) { own.largest_hole = SMALL_START_WORDS; }

void mlc_nursery_prepare(nursery *fresh) {
  *fresh = (nursery){.top = above(0), .budget = full_budget, .cursor = mlc_heap.young.start};
}

void mlc_nursery_save(nursery *saved) {
  own.top = mlc_heap_top;
  *saved = own;
}

void mlc_nursery_load(const nursery *saved) {
  own = *saved;
  mlc_heap_top = own.top;
  mlc_heap_limit = above(own.hole.start);
}

size_t mlc_nursery_allocated_words(void) { return allocated_words + (own.hole.end - top_index()); }

size_t mlc_nursery_free_words(void) { return own.budget + (top_index() - own.hole.start); }

sampled_room *mlc_nursery_sampled_room(void) { return &own.sampled; }

void mlc_nursery_close(void) {
  if (unlikely(mlc_sampling)) mlc_sampling->settle(&own.sampled);
  allocated_words = mlc_nursery_allocated_words();
  mlc_space_give_back(&mlc_heap.young, (range){own.hole.start, top_index()});
  open_hole((range){0, 0});
}

static bool take_hole(size_t words) {
  mlc_nursery_close();
  if (own.budget == 0) return false;
  size_t least = larger(words, smaller(own.budget, SMALLEST_HOLE_WORDS));
  size_t until_sample = unlikely(mlc_sampling) ? words + mlc_sampling->draw_gap() : SIZE_MAX;
  size_t wanted = own.largest_hole ? smaller(own.largest_hole, own.budget) : own.budget;
  size_t most = smaller(larger(least, wanted), until_sample);
  own.largest_hole = smaller(2 * own.largest_hole, own.budget);
  open_hole(mlc_space_take_from(&mlc_heap.young, &own.cursor, smaller(least, most), most));
  list_range(own.hole);
  own.ends_at_sample = own.hole.end - own.hole.start == until_sample;
  own.budget -= smaller(own.budget, own.hole.end - own.hole.start);
  return own.hole.end > own.hole.start;
}

char *mlc_refill(char *top, int64_t bytes) {
  mlc_heap_top = top + bytes;
  mlc_stack_require_room();
  size_t samples = own.ends_at_sample, known_words = top_index() - own.hole.start + samples;
  if (!take_hole(WORDS(bytes))) {
    mlc_collect(COLLECT_MINOR);
    if (!take_hole(WORDS(bytes))) mlc_raise_out_of_memory();
  }
  word *end = (word *)mlc_heap_top - 1;
  if (unlikely(mlc_sampling))
    mlc_sampling->note(&own.sampled, end - WORDS(bytes), end, known_words, samples);
  return mlc_heap_top -= bytes;
}

word *mlc_nursery_allocate(size_t words) {
  size_t bytes = words * sizeof(word);
  mlc_heap_top -= bytes;
  if (mlc_heap_top < mlc_heap_limit) mlc_refill(mlc_heap_top, bytes);
  return (word *)mlc_heap_top - 1;
}
