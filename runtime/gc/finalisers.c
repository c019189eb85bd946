/* Finalisers. Each watches one object. When that dies, a custom block's finaliser runs at once,
   inside the collection. One that is written in ML becomes due, and the program's next poll runs
   it. A minor collection reads only the watches that name something young. */
#include "../io/io.h"
#include "../run.h"
#include "heap.h"
#include <stdlib.h>

/* New custom blocks may hold this much outside the heap before a minor collection looks at them. */
#define MOST_YOUNG_OUTSIDE_BYTES (8 * MIB)
#define SMALLEST_OUTSIDE_GROWTH (32 * MIB)

typedef enum {
  /* Gc.finalise, whose function is given the object, and so brings it back to life. */
  REVIVING,
  /* Gc.finalise_last. */
  LAST,
  CUSTOM
} watch_kind;

typedef struct {
  word object;
  /* A closure, or for a custom block a C function. */
  word action;
  watch_kind kind;
  /* For a custom block, its bytes outside the heap. For one that Memprof is to hear of, its samples.
     For the others, their place in time. */
  size_t number;
} watch;

/* Vectors of watches. Those that are due run from `next_due` on. */
static vector young, old, due;
static size_t next_due, watches_made, running_number;
static bool is_running;
/* The closure that is given each object that Memprof has sampled. */
static word sample_action = TAGGED_UNIT;
static size_t young_outside_bytes, old_outside_bytes, surviving_outside_bytes;

static watch *first_of(const vector *list) { return (watch *)list->items; }
static watch *end_of(const vector *list) { return (watch *)(list->items + list->length); }
static size_t count_of(const vector *list) { return list->length / WORDS(sizeof(watch)); }

static void add(vector *list, watch entry) {
  vector_reserve(list, WORDS(sizeof entry));
  *end_of(list) = entry;
  list->length += WORDS(sizeof entry);
}

/* Keeps the watches that pass a test, which may change them or add them to another list. */
static inline void retain(vector *list, bool (*stays)(watch *)) {
  size_t kept = 0;
  for (watch *entry = first_of(list); entry < end_of(list); entry++)
    if (stays(entry)) first_of(list)[kept++] = *entry;
  list->length = kept * WORDS(sizeof(watch));
}

/* ---- What the program and its C call ---- */

void mlc_expect_outside_bytes(size_t bytes) {
  if (young_outside_bytes > 0 && young_outside_bytes + bytes > MOST_YOUNG_OUTSIDE_BYTES)
    mlc_collect(COLLECT_MINOR);
}

void mlc_count_outside_bytes(size_t bytes) { old_outside_bytes += bytes; }

void mlc_finalise_custom(mlc_object *block, void (*finalise)(mlc_object *), size_t outside_bytes) {
  young_outside_bytes += outside_bytes;
  add(&young, (watch){(word)block, (word)finalise, CUSTOM, outside_bytes});
}

/* Returns false if the value is of a kind that cannot be finalised. */
bool mlc_value_finaliser_add(word value, word closure, bool is_reviving) {
  if (!is_object(value)) return false;
  if (mlc_is_boxed_number((word *)value))
    return header_tag(((word *)value)[HEADER]) != MLC_DOUBLE_TAG;
  mlc_tuning.are_deaths_awaited = true;
  if (is_in_heap(value))
    add(&young, (watch){value, closure, is_reviving ? REVIVING : LAST, watches_made++});
  return true;
}

bool mlc_finaliser_is_due(void) { return !is_running && next_due < count_of(&due); }

/* Whether a finaliser should run now. If so, the next two functions give it. */
bool mlc_finaliser_take(void) {
  /* A finaliser that prints would spoil the text that is being put together. */
  if (mlc_text.length > 0) return false;
  if (unlikely(mlc_sampling)) mlc_sampling->settle(mlc_nursery_sampled_room());
  if (mlc_poll_requested) {
    mlc_poll_requested = false;
    mlc_signal_review();
  }
  if (!mlc_finaliser_is_due()) return false;
  return is_running = true;
}

word mlc_value_finaliser_closure(void) { return first_of(&due)[next_due].action; }

/* This one comes last. */
word mlc_value_finaliser_argument(void) {
  running_number = first_of(&due)[next_due].number;
  word object = first_of(&due)[next_due++].object;
  if (next_due == count_of(&due)) {
    mlc_vector_reset(&due);
    next_due = 0;
  }
  return object;
}

void mlc_finaliser_finish(void) { is_running = false; }

/* Lets the next finaliser start at the next poll. */
void mlc_finaliser_release(void) {
  is_running = false;
  if (mlc_finaliser_is_due()) mlc_poll_requested = true;
}

/* ---- Memprof ---- */

void mlc_value_on_sample(word closure) { sample_action = closure; }
bool mlc_finaliser_is_running(void) { return is_running; }
int64_t mlc_finaliser_samples(void) { return running_number; }

void mlc_finalisers_report_sample(word *object, size_t samples) {
  add(&due, (watch){(word)object, sample_action, REVIVING, samples});
}

/* Unlike a finaliser, this sees the death of a number's box too. */
void mlc_value_on_death(word object, word closure) {
  add(&young, (watch){object, closure, LAST, watches_made++});
}

/* ---- What the collector calls ---- */

static inline void visit_word(word *place, run_visitor *visit) { visit(place, place + 1); }

static void visit_closures(const vector *list, run_visitor *visit) {
  for (watch *entry = first_of(list); entry < end_of(list); entry++)
    if (entry->kind != CUSTOM) visit_word(&entry->action, visit);
}

static void visit_objects(const vector *list, run_visitor *visit) {
  for (watch *entry = first_of(list); entry < end_of(list); entry++)
    visit_word(&entry->object, visit);
}

static void visit_due(run_visitor *visit) {
  visit_word(&sample_action, visit);
  for (size_t i = next_due; i < count_of(&due); i++) {
    visit_word(&first_of(&due)[i].object, visit);
    visit_word(&first_of(&due)[i].action, visit);
  }
}

static int earliest_first(const void *left, const void *right) {
  return ((const watch *)left)->number < ((const watch *)right)->number ? -1 : 1;
}

/* Watches are in order already, unless some stayed young for longer than later ones. */
static void sort(watch *first, watch *end) {
  for (watch *entry = first + 1; entry < end; entry++)
    if (entry->number < entry[-1].number) {
      qsort(first, end - first, sizeof(watch), earliest_first);
      return;
    }
}

static void reverse(watch *first, watch *end) {
  for (watch *last = end - 1; first < last; first++, last--) {
    watch other = *first;
    *first = *last;
    *last = other;
  }
}

/* Those that become due together run in the reverse of the order in which they were added. */
static void schedule_from(size_t first) {
  if (count_of(&due) > first) {
    sort(first_of(&due) + first, end_of(&due));
    reverse(first_of(&due) + first, end_of(&due));
  }
  if (mlc_finaliser_is_due()) mlc_poll_requested = true;
}

static void report_death(watch entry) {
  if (entry.kind == CUSTOM) {
    if (entry.action) ((void (*)(mlc_object *))entry.action)((mlc_object *)entry.object);
    return;
  }
  if (entry.kind == LAST) entry.object = TAGGED_UNIT;
  add(&due, entry);
}

void mlc_finalisers_visit_young(run_visitor *visit) {
  visit_due(visit);
  visit_closures(&young, visit);
  for (watch *entry = first_of(&young); entry < end_of(&young); entry++)
    if (entry->kind == REVIVING) visit_word(&entry->object, visit);
}

static bool stays_young(watch *entry) {
  word survivor = after_minor(entry->object);
  if (!survivor) {
    report_death(*entry);
    return false;
  }
  entry->object = survivor;
  if (is_young(survivor) || (entry->kind != CUSTOM && is_young(entry->action))) return true;
  if (entry->kind == CUSTOM) old_outside_bytes += entry->number;
  add(&old, *entry);
  return false;
}

void mlc_finalisers_after_minor(void) {
  size_t first = count_of(&due);
  retain(&young, stays_young);
  young_outside_bytes = 0;
  schedule_from(first);
}

void mlc_finalisers_visit_roots(run_visitor *visit) {
  visit_due(visit);
  visit_closures(&young, visit);
  visit_closures(&old, visit);
}

void mlc_finalisers_visit_all(run_visitor *visit) {
  mlc_finalisers_visit_roots(visit);
  visit_objects(&young, visit);
  visit_objects(&old, visit);
}

static bool is_still_watching(watch *entry) {
  if (!is_unmarked(entry->object)) return true;
  report_death(*entry);
  return false;
}

static bool needs_no_reviving(watch *entry) {
  return entry->kind != REVIVING || is_still_watching(entry);
}

static inline void retain_in_both(bool (*stays)(watch *)) {
  size_t first = count_of(&due);
  retain(&old, stays);
  retain(&young, stays);
  schedule_from(first);
}

void mlc_finalisers_revive(run_visitor *visit) {
  retain_in_both(needs_no_reviving);
  visit_due(visit);
}

void mlc_finalisers_after_major(void) {
  retain_in_both(is_still_watching);
  old_outside_bytes = 0;
  for (watch *entry = first_of(&old); entry < end_of(&old); entry++)
    if (entry->kind == CUSTOM) old_outside_bytes += entry->number;
  surviving_outside_bytes = old_outside_bytes;
}

bool mlc_has_outside_memory_grown(void) {
  size_t held = surviving_outside_bytes + mlc_heap.old.used_words * sizeof(word);
  return old_outside_bytes - surviving_outside_bytes > larger(held / 2, SMALLEST_OUTSIDE_GROWTH);
}
