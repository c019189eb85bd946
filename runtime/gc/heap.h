/* The parts of the collector, as they see one another. docs/runtime.md gives the design.

   The heap is one reservation, the nursery and then the old space, with one bit for each word that
   says whether it is in use. Every run of words in use is a sequence of whole objects; every other
   run is a hole. Positions and sizes count words unless their names say bytes. */
#ifndef MLC_HEAP_H
#define MLC_HEAP_H

#include "bitmap.h"
#include "../mlc.h"
#include "../pages.h"
#include "../threads/hooks.h"
#include "vector.h"

#define WORDS(bytes) ((bytes) / sizeof(word))

typedef struct {
  size_t start, end;
} range;

/* ---- heap.c: the reservation, and allocation from holes ---- */

typedef struct {
  size_t start, end;
  /* No word from here on has been used since the space's pages were last released. */
  size_t frontier;
  /* The greatest distance that the frontier has reached. */
  size_t peak_words;
  /* The start of the first huge page that has not been tried. */
  size_t untried;
  size_t used_words;
  /* Where the search for a hole resumes, for each power of two of the size asked for. */
  size_t cursors[64];
} space;

typedef struct {
  word *base;
  uint64_t *used;
  /* A second bitmap, all clear between uses. */
  uint64_t *scratch;
  space young, old;
} heap;

extern heap mlc_heap;

static inline size_t heap_index(const word *address) {
  return WORDS((word)address - (word)mlc_heap.base);
}

static inline range object_range(word *object) {
  size_t start = heap_index(object_start(object));
  return (range){start, start + object_words(object)};
}

static inline bool is_young(word value) {
  return value - mlc_fresh_start < mlc_fresh_size && value % 2 == 0;
}

static inline bool space_contains(const space *space, size_t index) {
  return index - space->start < space->end - space->start;
}

static inline bool is_in_heap(word value) {
  return heap_index((word *)value) < mlc_heap.old.end && value % 2 == 0;
}

static inline bool is_old(word value) {
  return space_contains(&mlc_heap.old, heap_index((word *)value)) && value % 2 == 0;
}

/* During a major collection. */
static inline bool is_unmarked(word value) {
  return is_in_heap(value) && !bitmap_get(mlc_heap.used, heap_index((word *)value));
}

/* At the end of a minor collection: where a value is now, or 0 if it has died. */
static inline word after_minor(word value) {
  if (!is_young(value)) return value;
  word header = ((word *)value)[HEADER];
  if (header & HEADER_FORWARDED) return header - HEADER_FORWARDED;
  return header & HEADER_PINNED ? value : 0;
}

void mlc_heap_create(size_t bytes);

/* Takes up to `most` words of the next hole that has `least`. The range is empty if none has. */
range mlc_space_take(space *space, size_t least, size_t most);
/* The same, for a caller that keeps its own place in the search. */
range mlc_space_take_from(space *space, size_t *cursor, size_t least, size_t most);
void mlc_space_give_back(space *space, range unused);

/* Frees everything; the caller then marks what survives as used. */
void mlc_space_clear(space *space);

/* Makes the search for holes start again from the lowest address. */
void mlc_space_rewind(space *space);

/* The visitor may move its object to a lower address. */
void mlc_space_walk(const space *space, void (*visit)(word *object));

range mlc_space_next_hole(const space *space, size_t from);

/* Returns the pages of holes to the system, but for those that hold the first `kept_words`. */
void mlc_space_release(space *space, size_t kept_words);

/* ---- sampling.c ---- */

/* Room that has been allocated, and how many of its words are samples. */
typedef struct {
  word *start, *end;
  size_t samples;
} sampled_room;

typedef struct {
  size_t (*draw_gap)(void);
  /* Of the first `known_words`, `samples` are samples. The rest have yet to be drawn. */
  void (*note)(sampled_room *room, word *start, word *end, size_t known_words, size_t samples);
  /* Reports the objects that have been put there since. */
  void (*settle)(sampled_room *room);
} sampling_hooks;

/* NULL until a profile starts. */
extern const sampling_hooks *mlc_sampling;

/* ---- nursery.c ---- */

/* Where one domain is allocating. */
typedef struct {
  char *top;
  range hole;
  /* What it may still take from other holes before the next collection, and where it will look. */
  size_t budget, cursor;
  /* If not 0, the next hole is no larger than this, and each one after it may be twice as large. */
  size_t largest_hole;
  /* Whether the word after the hole's last is a sample. */
  bool ends_at_sample;
  sampled_room sampled;
} nursery;

/* Allows about this much allocation before the next collection, from this far into the space. */
void mlc_nursery_open(size_t budget_words, size_t offset);

/* Takes the budget in holes that double, so that little time goes on the first. */
void mlc_nursery_start_small(void);

/* Frees the whole nursery, and then keeps an object where it is. */
void mlc_nursery_clear(void);
void mlc_nursery_keep(range pinned);

/* The other functions here work on the nursery that was loaded last. */
void mlc_nursery_prepare(nursery *fresh);
void mlc_nursery_save(nursery *saved);
void mlc_nursery_load(const nursery *saved);

/* Stops allocation, so that the nursery can be walked. */
void mlc_nursery_close(void);

/* The start of room for an object. May collect. */
word *mlc_nursery_allocate(size_t words);

/* A larger object goes straight to the old space, which saves copying it. */
#define LARGEST_YOUNG_WORDS WORDS(32 * KIB)

/* Since the program started. */
size_t mlc_nursery_allocated_words(void);

size_t mlc_nursery_free_words(void);

/* The latest allocation that has samples, be it young or large. */
sampled_room *mlc_nursery_sampled_room(void);

/* ---- frames.c: the walk over the stack ---- */

/* Where a frame keeps its roots during one call. Sizes and slots count from its stack pointer. */
typedef struct {
  uint32_t size, marked_slot, group_count;
  /* Bit n says that slot `first + n` holds a root. */
  struct {
    uint32_t first, bits;
  } groups[];
} frame_layout;

typedef struct {
  /* NULL beyond the outermost frame. */
  const frame_layout *layout;
  word *slots;
  /* Where the address is kept at which this frame will go on. */
  word *link;
  /* The callback that this frame runs under, if any. */
  const struct callback *callback;
} frame;

/* The frame that called C, given what it left in mlc_last_return and mlc_last_frame. */
frame mlc_frame_at(word *last_return, word *last_frame, const struct callback *callback);
/* Follows a change in the program's tables of stack maps. */
void mlc_frames_forget(void);
frame mlc_frame_innermost(void);
void mlc_frame_step_out(frame *frame);

/* ---- roots.c ---- */

/* The young objects that the stack names, once each. */
extern vector mlc_pinned;

/* Brings mlc_pinned up to date, and sets HEADER_PINNED in each. Reads only the frames that have run
   since the last time. */
void mlc_pin_stack_objects(void);

static inline void pin_object(word *object) {
  if (object[HEADER] & HEADER_PINNED) return;
  object[HEADER] |= HEADER_PINNED;
  vector_push(&mlc_pinned, (word)object);
}

/* The young objects that the frames of one fiber name, once each and outermost first. */
typedef struct {
  struct {
    word *object;
    /* How far below the fiber's base it is first named. */
    size_t depth;
  } *items;
  uint32_t length, capacity;
} pin_list;

/* Reads only the frames that have run since the last time. */
void mlc_update_pins(pin_list *pins, frame innermost, word *base);

/* For when they are no longer young. */
void mlc_forget_pinned(void);

/* Gives a copy of each root of each frame, since none may change. */
void mlc_visit_frames(frame innermost, run_visitor *visit);
static inline void mlc_visit_stack(run_visitor *visit) {
  mlc_visit_frames(mlc_frame_innermost(), visit);
}

/* Of all stacks, during a collection. */
size_t mlc_stack_words(void);

/* Visits the roots that are not on the stack. */
void mlc_visit_roots(run_visitor *visit);

/* These keep nothing alive. One whose object dies becomes 0. */
void mlc_visit_weak_roots(run_visitor *visit);

/* ---- fibers.c: the frames that are not on the main stack ---- */

/* What all fibers take outside the heap. */
extern size_t mlc_fiber_words;

void mlc_fibers_start(void);

/* Between these two, mlc_last_frame is that of the main stack, whichever fiber is running. */
void mlc_fibers_pause(void);
void mlc_fibers_go_on(void);

/* For when the program starts again at the base of the main stack. */
void mlc_fibers_abandon(void);

/* Adds to mlc_pinned. The count is how many pins the next minor collection may have to read. */
void mlc_fibers_pin(void);
size_t mlc_fibers_pin_count(void);
void mlc_fibers_forget_pins(void);

/* Whether so many have been made that a major collection should look for dead ones. */
bool mlc_have_fibers_grown(void);

/* Takes the place of scanning a marked handle. The sweep frees the fibers that were not reached. */
void mlc_fiber_reach(word *handle, run_visitor *visit);
void mlc_fibers_reach_threads(run_visitor *visit);
void mlc_fibers_sweep(void);

/* The variables of the stubs that other fibers than the main one are in. */
void mlc_fibers_visit_stubs(run_visitor *visit);

/* Like mlc_visit_stack, for every fiber. */
void mlc_fibers_visit(run_visitor *visit);

/* ---- c_roots.c: the variables of stubs ---- */

/* May visit one more than once. */
void mlc_visit_c_roots(run_visitor *visit);

/* The same, for those that may name young objects. */
void mlc_promote_c_roots(run_visitor *promote);

/* For when the stack has been dropped. */
void mlc_forget_c_frames(void);

/* ---- settled.c: objects that were promoted in place, and lie below the nursery ---- */

/* In order of address. */
extern vector mlc_settled;

void mlc_nursery_start_at(size_t start);

/* Must directly follow a minor collection. */
void mlc_settle_pinned(void);

void mlc_settled_walk(void (*visit)(word *object));

/* Before and after a major collection marks. */
void mlc_settled_unmark(void);
void mlc_settled_sweep(void);

/* ---- remembered.c: old fields that may point to young objects ---- */

/* mlc_remember, for when no other thread is running. */
void mlc_remember_alone(word *field);
void mlc_remember_run(word *first, word *end);

/* Empties the set, visiting its fields. The visitor may remember them again. */
void mlc_remembered_drain(run_visitor *visit);

void mlc_remembered_clear(void);
size_t mlc_remembered_length(void);

/* ---- minor.c, major.c and compact.c ---- */

/* Moves the live young objects to the old space, but for those that the stack names. */
void mlc_minor_collect(void);

/* A larger object that does not fit in promotion's hole gets its own, and that one stays open. */
#define LARGEST_SMALL_WORDS 32

/* A hole for promotion that has room for an object, and no more than `most` words. */
range mlc_promotion_hole(size_t words, size_t most);

/* Two overlapping moves copy two to four words, which covers most blocks. */
static inline void copy_block(word *copy, const word *object, size_t words) {
  memcpy(copy, object, 2 * sizeof(word));
  for (size_t i = 2; unlikely(i + 2 < words); i += 2) {
    memcpy(copy + i, object + i, 2 * sizeof(word));
    /* Keeps the C compiler from turning this short loop into a call. */
    __asm__("" : "+r"(i));
  }
  memcpy(copy + words - 2, object + words - 2, 2 * sizeof(word));
}

/* Gives back the hole that promotion is filling, so that the old space can be walked. */
void mlc_promotion_close(void);

/* Frees the dead old objects. Must directly follow a minor collection. */
void mlc_major_collect(void);

/* Closes the holes of the old space. Must directly follow a major collection. */
void mlc_compact(void);

/* ---- ephemerons.c: its part in a major collection ---- */

/* Takes the place of scanning a marked ephemeron. */
void mlc_ephemeron_reach(word *ephemeron);

/* Must come before marking an object whose header has HEADER_FORWARDED. */
void mlc_ephemerons_wake(word *key);

/* Visits the data that has turned out to be live since the last call, and tells if there was any. */
bool mlc_ephemerons_visit_live_data(run_visitor *visit);

/* When marking is over. Visits the unmarked keys that must stay, which hold no pointers. */
void mlc_ephemerons_clear(run_visitor *keep);

/* ---- finalisers.c ---- */

/* The roots of a minor collection, and its end, while the dead objects can still be read. */
void mlc_finalisers_visit_young(run_visitor *visit);
void mlc_finalisers_after_minor(void);
void mlc_finalisers_report_sample(word *object, size_t samples);
bool mlc_finaliser_is_running(void);

/* The roots of a major collection; the dead objects that Gc.finalise brings back; and its end. */
void mlc_finalisers_visit_roots(run_visitor *visit);
void mlc_finalisers_revive(run_visitor *visit);
void mlc_finalisers_after_major(void);

/* Every pointer, weak or not. */
void mlc_finalisers_visit_all(run_visitor *visit);

/* Whether old custom blocks hold so much more than they did that a major collection is due. */
bool mlc_has_outside_memory_grown(void);

/* ---- collector.c: when to collect ---- */

typedef enum { COLLECT_MINOR, COLLECT_MAJOR, COLLECT_AND_COMPACT } collection;

/* What the program can change. */
typedef struct {
  /* How much the old space may grow between major collections, against what is live. */
  size_t space_overhead_percent;
  /* Raises the size to which the nursery may grow. */
  size_t largest_nursery;
  /* Set by the first weak pointer or finaliser. */
  bool are_deaths_awaited;
} tuning;

extern tuning mlc_tuning;

/* By MLC_GC_STRESS. */
extern bool mlc_is_stressed;

void mlc_collector_start(void);

/* Does at least the given collection. mlc_heap_top must be current. */
void mlc_collect(collection kind);

void mlc_collect_without_stack(void);

/* The start of room in the old space, or NULL. May collect. */
word *mlc_allocate_large(size_t words);

/* ---- array.c ---- */

/* The start of room for objects, in whichever space suits its size, or NULL. May collect. */
word *mlc_allocate(size_t words);
/* The same, for a caller that has the runtime to itself. */
word *mlc_allocate_alone(size_t words);

/* Gives back the low end of the room that was allocated last. */
void mlc_give_back_below(word *start, word *first_used);

/* ---- stress.c ---- */

void mlc_stress_poison_holes(const space *space);
void mlc_stress_verify_heap(void);

/* ---- statistics.c ---- */

typedef struct {
  size_t minor_collections, major_collections, forced_collections, compactions;
  size_t promoted_words, large_words, pinned_words;
  /* By minor collections. */
  size_t frames_read;
  int64_t total_pause, longest_pause;
} statistics;

extern statistics mlc_statistics;

/* Whether an environment variable is set to anything but 0. */
bool mlc_is_enabled(const char *variable);

void mlc_statistics_start(void);
void mlc_statistics_begin_pause(void);
void mlc_statistics_end_pause(void);
void mlc_statistics_report(void);

#endif
