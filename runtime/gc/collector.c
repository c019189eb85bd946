/* The collector's policy: which collection to do, how large the nursery is, how far the old space
   may grow, and when pages go back to the system. */
#include "heap.h"
#include "../run.h"

#define SMALLEST_NURSERY WORDS(1 * MIB)
#define LARGEST_NURSERY WORDS(16 * MIB)
/* Copying out of a larger nursery misses the cache: a lazy sieve took four times as long. */
#define LARGEST_CROWDED_NURSERY WORDS(4 * MIB)
/* What is live beyond this earns less room to grow, which keeps the peak near OCaml's. */
#define SMALL_HEAP WORDS(32 * MIB)
#define SMALLEST_GROWTH WORDS(8 * MIB)

/* A program that has stopped promoting gets a major collection once it has allocated this many
   times the old space, so that what has died is still returned. Each that finds little doubles it.
 */
#define IDLE_FACTOR 32

/* Pinned objects are promoted in place once this many old fields point to them. */
#define MOST_FIELDS_TO_PINNED 32768

/* In stress mode, one collection in this many is major, and one in this many of those compacts. */
#define STRESS_MAJOR_PERIOD 4
#define STRESS_SETTLING_PERIOD 7
/* It collects at every allocation this many times, while the heap is small. */
#define STRESS_EAGER_COLLECTIONS 256
#define STRESS_SMALL_HEAP_WORDS 65536

tuning mlc_tuning = {.space_overhead_percent = 120};

bool mlc_is_stressed;
static size_t physical_words;
static size_t nursery_words = SMALLEST_NURSERY, work_since_growth;
/* A major collection is due when the old space uses this much. */
static size_t old_limit;
/* How much of the old space keeps its pages. It decays, in case the live set grows back. */
static size_t resident_words;
/* What the last major collection found in frames. */
static size_t root_words;
static size_t idle_factor = IDLE_FACTOR, allocated_at_last_major;

static size_t old_capacity(void) { return mlc_heap.old.end - mlc_heap.old.start; }

static size_t count_domains(void) { return mlc_threads ? mlc_threads->count_domains() : 1; }

/* For all domains together. */
static size_t largest_budget(void) { return old_capacity() / 16; }

/* The rest of the old space is kept for one minor collection's survivors, and for fragmentation. */
static size_t usable_old_words(void) {
  return smaller(old_capacity() - 3 * largest_budget(), physical_words);
}

/* With less room left than this, a program would do little but collect. */
static bool has_room_for(size_t words) {
  return mlc_heap.old.used_words + words <= usable_old_words() - usable_old_words() / 64;
}

static void set_old_limit(bool is_growing) {
  size_t live = mlc_heap.old.used_words;
  size_t excess = larger(live, SMALL_HEAP) - SMALL_HEAP;
  /* Marking a heap in which almost nothing dies is wasted work, so that earns more. */
  size_t counted = is_growing ? live + live / 3 : live - excess / 2;
  size_t growth =
      larger(counted / 100 * mlc_tuning.space_overhead_percent + root_words, SMALLEST_GROWTH);
  /* Garbage must not take the last of the machine's memory. */
  size_t room = larger(usable_old_words(), live) - live;
  old_limit = live + smaller(growth, room / 2);
}

/* What the next minor collection must scan again, even if no new object survives. */
static size_t rescanned_words(void) {
  size_t entries = mlc_remembered_length() + mlc_settled.length + mlc_fibers_pin_count();
  return mlc_heap.young.used_words + 4 * entries;
}

/* A small nursery stays in the cache; a large one gives objects longer to die. Fresh pages cost
   about as much as copying, so it doubles only once that much work has been done at this size. */
static void adapt_nursery(size_t promoted, size_t rescanned) {
  size_t work = promoted + rescanned / 4;
  bool is_crowded = promoted > nursery_words / 8;
  size_t largest = larger(is_crowded ? LARGEST_CROWDED_NURSERY : LARGEST_NURSERY,
                          larger(mlc_tuning.largest_nursery, mlc_heap.old.used_words / 12));
  if (work > nursery_words / 64) {
    work_since_growth += work;
    if (work_since_growth > nursery_words) {
      nursery_words = smaller(2 * nursery_words, largest);
      work_since_growth = 0;
    }
  } else if (work < nursery_words / 512) {
    nursery_words = larger(nursery_words - nursery_words / 8, SMALLEST_NURSERY);
  }
}

/* Collects at every allocation at first, then less and less often, so that long programs end. */
static size_t stress_budget(void) {
  size_t count = mlc_statistics.minor_collections;
  size_t checked = mlc_stack_words() + mlc_heap.young.used_words + mlc_heap.old.used_words;
  if (count < STRESS_EAGER_COLLECTIONS && checked < STRESS_SMALL_HEAP_WORDS) return 1;
  size_t budget = 1 + count * count / 32768 + smaller(checked, checked * count / 4096);
  return smaller(budget, largest_budget() / count_domains());
}

/* Growing with what the stack pins keeps a deep recursion linear. */
static size_t next_budget(void) {
  if (mlc_is_stressed) return stress_budget();
  return smaller(larger(nursery_words, rescanned_words()), largest_budget() / count_domains());
}

void mlc_collector_start(void) {
  mlc_is_stressed = mlc_is_enabled("MLC_GC_STRESS");
  physical_words = WORDS(mlc_pages_physical_bytes());
  mlc_statistics_start();
  set_old_limit(true);
  mlc_fibers_start();
  mlc_nursery_open(next_budget(), 0);
}

static bool is_idle_major_due(void) {
  size_t allocated = mlc_nursery_allocated_words() - allocated_at_last_major;
  /* Room that the old space was given, but never reached, holds no pages. */
  size_t reached = mlc_heap.old.frontier - mlc_heap.old.start;
  size_t old_words = larger(mlc_heap.old.used_words, smaller(resident_words, reached));
  /* However small the heap is, the program may be waiting for something in it to die. */
  if (mlc_tuning.are_deaths_awaited)
    old_words = larger(old_words, SMALLEST_NURSERY + mlc_stack_words());
  bool is_worth_it = mlc_tuning.are_deaths_awaited || old_words > 2 * SMALLEST_GROWTH;
  return is_worth_it && allocated / idle_factor > old_words;
}

static void collect_old(collection kind) {
  bool idle = is_idle_major_due();
  size_t before = mlc_heap.old.used_words;
  mlc_major_collect();
  if (kind == COLLECT_AND_COMPACT ||
      (mlc_is_stressed && mlc_statistics.major_collections % STRESS_MAJOR_PERIOD == 0))
    mlc_compact();
  size_t live = mlc_heap.old.used_words;
  root_words = mlc_stack_words();
  set_old_limit(live > before - before / 8);
  bool is_wasted = live > before / 2 && !mlc_tuning.are_deaths_awaited;
  if (idle) idle_factor = is_wasted ? 2 * idle_factor : IDLE_FACTOR;
  allocated_at_last_major = mlc_nursery_allocated_words();

  size_t budget = next_budget() * count_domains();
  bool release_all = kind == COLLECT_AND_COMPACT;
  resident_words = larger(old_limit, idle || release_all ? 0 : resident_words - resident_words / 4);
  mlc_space_release(&mlc_heap.old,
                    release_all ? 0 : resident_words + resident_words / 2 - live + budget);
  mlc_space_release(&mlc_heap.young, release_all ? 0 : 2 * budget);
  if (mlc_is_stressed) mlc_stress_poison_holes(&mlc_heap.old);
}

/* The room around settled objects is lost until they die, so they should be few. */
static bool is_settling_due(void) {
  if (mlc_heap.young.frontier > mlc_heap.young.end / 4) return false;
  if (mlc_is_stressed) return mlc_statistics.minor_collections % STRESS_SETTLING_PERIOD == 0;
  return mlc_remembered_length() > larger(MOST_FIELDS_TO_PINNED, 4 * mlc_heap.young.used_words);
}

static void collect(collection kind) {
  mlc_statistics_begin_pause();
  if (mlc_threads) mlc_threads->stop_world();
  mlc_fibers_pause();
  mlc_nursery_close();
  size_t promoted_before = mlc_statistics.promoted_words;
  mlc_minor_collect();
  if (is_settling_due()) mlc_settle_pinned();
  size_t promoted = mlc_statistics.promoted_words - promoted_before;
  adapt_nursery(promoted / count_domains(), rescanned_words());

  if (kind != COLLECT_MINOR || mlc_heap.old.used_words > old_limit || is_idle_major_due() ||
      mlc_has_outside_memory_grown() ||
      (mlc_is_stressed && mlc_statistics.minor_collections % STRESS_MAJOR_PERIOD == 0))
    collect_old(kind);
  if (mlc_is_stressed) {
    mlc_stress_poison_holes(&mlc_heap.young);
    mlc_stress_verify_heap();
  }
  if (mlc_threads)
    mlc_threads->restart_world(next_budget());
  else
    mlc_nursery_open(next_budget(), 0);
  mlc_fibers_go_on();
  mlc_statistics_end_pause();
}

void mlc_collect(collection kind) {
  mlc_stack_require_room();
  size_t majors_before = mlc_statistics.major_collections;
  collect(kind);
  bool was_major = mlc_statistics.major_collections > majors_before;
  if (was_major && !has_room_for(0)) mlc_raise_out_of_memory();
}

void mlc_collect_without_stack(void) {
  /* The true top is lost, but with no stack to scan the nursery is never walked. */
  mlc_heap_top = mlc_heap_limit;
  mlc_last_frame = NULL;
  mlc_fibers_abandon();
  mlc_forget_c_frames();
  collect(COLLECT_MINOR);
}

static word *take_large(size_t words) {
  if (!has_room_for(words)) return NULL;
  range taken = mlc_space_take(&mlc_heap.old, words, words);
  mlc_statistics.large_words += taken.end - taken.start;
  return taken.end > taken.start ? mlc_heap.base + taken.start : NULL;
}

word *mlc_allocate_large(size_t words) {
  mlc_stack_require_room();
  word *object = mlc_heap.old.used_words + words <= old_limit ? take_large(words) : NULL;
  if (object) return object;
  mlc_collect(COLLECT_MAJOR);
  object = take_large(words);
  if (!object && has_room_for(words)) {
    mlc_collect(COLLECT_AND_COMPACT);
    object = take_large(words);
  }
  /* The new object counts as live, or the very next collection would be major too. */
  set_old_limit(false);
  resident_words = larger(resident_words, old_limit);
  return object;
}
