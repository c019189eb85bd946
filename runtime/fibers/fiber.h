/* Fibers: computations that have frames of their own, and can be suspended and resumed. The library
   builds effect handlers on them. docs/runtime.md gives the design. */
#ifndef MLC_FIBER_H
#define MLC_FIBER_H

#include "../gc/c_roots.h"
#include "../gc/heap.h"
#include "../run.h"

typedef struct fiber fiber;

/* A stack of the pool, which holds the frames of one fiber at a time. */
typedef struct {
  word *base;
  char *limit;
  uint32_t *sites;
  fiber *tenant;
} pooled_stack;

struct fiber {
  /* Its frames, while it is not running. They lie in its stack, or else in a copy. */
  word *top, *base;
  /* What mlc_last_return and mlc_last_frame were when it last left ML. */
  word *last_return, *last_frame;
  /* The same for mlc_c_state. With a stub among its frames, it can neither suspend nor move. */
  const callback *callbacks;
  struct caml__roots_block *local_roots;
  /* For mlc_stack_limit. It is NULL while the fiber has no stack. */
  char *limit;
  pooled_stack *stack;
  /* With -g, its mlc_trace_stack, which is that of its stack or else a copy, and its depth there. */
  uint32_t *sites;
  size_t trace_depth;
  /* The fiber that resumed it, and the object that it was resumed by. */
  fiber *parent;
  word *handle;
  mlc_entry *entry;
  /* The size of its frames, as the collector's policy last counted it. */
  size_t counted_words;
  pin_list pins;
  bool is_in_use, is_running, is_marked;
  /* Whether it is the one that a thread started as. */
  bool is_root;
  /* Whether it is in each of the collector's two lists. */
  bool has_run, has_pins;
};

/* ML holds a fiber by an array of one word, which is its address until it finishes. */
static inline fiber *fiber_of(const word *handle) { return (fiber *)handle[1]; }

/* The targets of a switch that are no handles, as tagged ints. Both lead to the parent. */
enum { FIBER_SUSPEND = 1, FIBER_FINISH = 3 };

static inline fiber *adopt_fiber(fiber *parent, word *handle) {
  fiber *child = fiber_of(handle);
  child->parent = parent;
  child->handle = handle;
  return child;
}

/* Makes a fiber count as running, and tells whether it did not already. threads/switch.c says why. */
static inline bool claim_fiber(fiber *wanted) {
  return !__atomic_exchange_n(&wanted->is_running, true, __ATOMIC_ACQUIRE);
}

static inline void release_fiber(fiber *claimed) {
  __atomic_store_n(&claimed->is_running, false, __ATOMIC_RELEASE);
}

static inline void mlc_fiber_save_calls(fiber *saved) {
  saved->last_return = mlc_last_return;
  saved->last_frame = mlc_last_frame;
  saved->callbacks = mlc_c_state.callbacks;
  saved->local_roots = mlc_c_state.ocaml.local_roots;
}

static inline void mlc_fiber_load_calls(const fiber *saved) {
  mlc_last_return = saved->last_return;
  mlc_last_frame = saved->last_frame;
  mlc_c_state.callbacks = saved->callbacks;
  mlc_c_state.ocaml.local_roots = saved->local_roots;
}

/* ---- stacks.c ---- */

/* Gives a stack to a fiber that has none, and puts its frames there. */
void mlc_fiber_lodge(fiber *guest);

/* Frees its stack, or the copy of its frames. */
void mlc_fiber_vacate(fiber *guest);

/* ---- switch.c ---- */

/* Writes the frame from which a new fiber starts, below its base. */
void mlc_fiber_prepare(fiber *beginner);

/* Notes where its frames end, given the stack pointer in a switch. */
void mlc_fiber_note_stop(fiber *stopped, word *top);

/* Mends the addresses in frames that have just been copied from `distance` bytes lower. */
void mlc_fiber_relink(fiber *moved, word distance);

/* ---- gc/fibers.c ---- */

/* The main fiber is the one that the program starts as. */
extern fiber mlc_main_fiber, *mlc_running_fiber;

/* The fibers that have run since the last minor collection. */
extern vector mlc_fibers_that_ran;

fiber *mlc_fiber_allocate(void);
void mlc_fiber_free(fiber *dead);

static inline void note_running(fiber *runner) {
  __atomic_store_n(&runner->is_running, true, __ATOMIC_RELAXED);
  if (likely(runner->has_run)) return;
  runner->has_run = true;
  vector_push(&mlc_fibers_that_ran, (word)runner);
}

#endif
