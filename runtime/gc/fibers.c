/* Fibers, as the collector sees them.

   A minor collection reads the frames of only those fibers that have run since the last one. Each
   fiber keeps a list of the young objects that its frames name, and those stay pinned.

   To a major collection, the frames of a fiber are the fields of its handle. A fiber whose handle
   is not marked can never be resumed, and is freed. One that is running is marked too, since the
   frame of its parent holds its handle.

   roots.c sees to the main fiber, as it does in a program that has no other. */
#include "../fibers/fiber.h"
#include <stdlib.h>

#define SMALLEST_GROWTH WORDS(8 * MIB)

/* It counts as having run, which keeps it out of the list of those that have. */
fiber mlc_main_fiber = {.has_run = true, .is_running = true};
fiber *mlc_running_fiber = &mlc_main_fiber;
vector mlc_fibers_that_ran;
size_t mlc_fiber_words;

/* A fiber's record is used again but never freed, so a list may name one that is not in use. */
static vector all, unused, pinning;
static size_t pin_count, words_after_major;

static fiber *fiber_at(const vector *list, size_t index) {
  return (fiber *)vector_visit(list, index);
}

fiber *mlc_fiber_allocate(void) {
  if (unused.length == 0) {
    fiber *fresh = calloc(1, sizeof *fresh);
    if (!fresh) mlc_exit_fatally("Out_of_memory");
    vector_push(&all, (word)fresh);
    vector_push(&unused, (word)fresh);
  }
  fiber *taken = (fiber *)vector_pop(&unused);
  taken->is_in_use = true;
  mlc_fiber_words += WORDS(sizeof *taken);
  return taken;
}

void mlc_fiber_free(fiber *dead) {
  mlc_fiber_vacate(dead);
  mlc_fiber_words -= WORDS(sizeof *dead) + dead->counted_words;
  if (dead->pins.items) free(dead->pins.items);
  *dead = (fiber){.has_run = dead->has_run, .has_pins = dead->has_pins};
  vector_push(&unused, (word)dead);
}

static frame innermost_frame(const fiber *owner) {
  return mlc_frame_at(owner->last_return, owner->last_frame, owner->callbacks);
}

/* ---- Around a collection ---- */

void mlc_fibers_start(void) { mlc_main_fiber.limit = mlc_stack_limit; }

void mlc_fibers_pause(void) {
  mlc_fiber_save_calls(mlc_running_fiber);
  mlc_fiber_load_calls(&mlc_main_fiber);
}

void mlc_fibers_go_on(void) { mlc_fiber_load_calls(mlc_running_fiber); }

void mlc_fibers_abandon(void) {
  /* The frames of stubs are lost, and with them the way to those beyond. */
  for (fiber *active = mlc_running_fiber; active; active = active->parent) {
    active->last_frame = NULL;
    active->local_roots = NULL;
    active->is_running = false;
  }
  mlc_main_fiber.is_running = true;
  mlc_running_fiber = &mlc_main_fiber;
  mlc_stack_limit = mlc_main_fiber.limit;
}

void mlc_fibers_visit_stubs(run_visitor *visit) {
  for (size_t i = 0; i < mlc_fibers_that_ran.length; i++) {
    const fiber *active = fiber_at(&mlc_fibers_that_ran, i);
    if (!active->is_running) continue;
    for (; active; active = active->parent) mlc_visit_local_roots(active->local_roots, visit);
  }
}

/* ---- Minor collections ---- */

static void read_those_that_ran(void) {
  size_t still_running = 0;
  for (size_t i = 0; i < mlc_fibers_that_ran.length; i++) {
    fiber *runner = fiber_at(&mlc_fibers_that_ran, i);
    mlc_update_pins(&runner->pins, innermost_frame(runner), runner->base);
    if (runner->pins.length > 0 && !runner->has_pins) {
      runner->has_pins = true;
      vector_push(&pinning, (word)runner);
    }
    runner->has_run = runner->is_running;
    if (runner->is_running) mlc_fibers_that_ran.items[still_running++] = (word)runner;
  }
  mlc_fibers_that_ran.length = still_running;
}

void mlc_fibers_pin(void) {
  read_those_that_ran();
  size_t kept = pin_count = 0;
  for (size_t i = 0; i < pinning.length; i++) {
    fiber *holder = fiber_at(&pinning, i);
    for (size_t j = 0; j < holder->pins.length; j++) pin_object(holder->pins.items[j].object);
    pin_count += holder->pins.length;
    holder->has_pins = holder->pins.length > 0;
    if (holder->has_pins) pinning.items[kept++] = (word)holder;
  }
  pinning.length = kept;
}

size_t mlc_fibers_pin_count(void) { return pin_count; }

void mlc_fibers_forget_pins(void) {
  for (size_t i = 0; i < pinning.length; i++) fiber_at(&pinning, i)->pins.length = 0;
  pin_count = 0;
}

/* ---- Major collections ---- */

bool mlc_have_fibers_grown(void) {
  size_t allowance = larger(words_after_major + mlc_heap.old.used_words, SMALLEST_GROWTH);
  return mlc_fiber_words > words_after_major + allowance;
}

static void reach(fiber *reached, run_visitor *visit) {
  reached->is_marked = true;
  mlc_visit_frames(innermost_frame(reached), visit);
}

void mlc_fiber_reach(word *handle, run_visitor *visit) {
  if (fiber_of(handle)) reach(fiber_of(handle), visit);
}

void mlc_fibers_reach_threads(run_visitor *visit) {
  if (!mlc_threads) return;
  for (size_t i = 0; i < all.length; i++)
    if (fiber_at(&all, i)->is_root) reach(fiber_at(&all, i), visit);
}

void mlc_fibers_sweep(void) {
  for (size_t i = 0; i < all.length; i++) {
    fiber *candidate = fiber_at(&all, i);
    if (candidate->is_in_use && !candidate->is_marked) mlc_fiber_free(candidate);
    candidate->is_marked = false;
  }
  words_after_major = mlc_fiber_words;
}

void mlc_fibers_visit(run_visitor *visit) {
  for (size_t i = 0; i < all.length; i++)
    mlc_visit_frames(innermost_frame(fiber_at(&all, i)), visit);
}
