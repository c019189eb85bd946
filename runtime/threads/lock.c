/* The runtime's lock, and each domain's turn among its threads. thread.h gives the rules. */
#include "../gc/c_roots.h"
#include "crew.h"
#include "thread.h"
#include <errno.h>
#include <sched.h>
#include <stdatomic.h>

/* Most calls of the runtime and most collections end sooner than a sleeping thread could wake. */
enum { SPINS = 100, YIELDS = 400 };

_Thread_local thread *mlc_this_thread;
static _Thread_local mlc_thread_state state;
intptr_t mlc_thread_offset;

domain mlc_domains[MOST_DOMAINS];
size_t mlc_domain_limit, mlc_yields_wanted;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
/* How many threads are running ML. It rises only under the lock. */
static _Atomic size_t runners;

#define LIES_AT(field, offset)                                                                     \
  _Static_assert(offsetof(mlc_thread_state, field) == offset, "layout.h disagrees")
LIES_AT(heap_top, MLC_THREAD_HEAP_TOP);
LIES_AT(heap_limit, MLC_THREAD_HEAP_LIMIT);
LIES_AT(stack_limit, MLC_THREAD_STACK_LIMIT);
LIES_AT(last_return, MLC_THREAD_LAST_RETURN);
LIES_AT(last_frame, MLC_THREAD_LAST_FRAME);
LIES_AT(trace_stack, MLC_THREAD_TRACE_STACK);
LIES_AT(trace_depth, MLC_THREAD_TRACE_DEPTH);
LIES_AT(own, MLC_THREAD_OWN);

mlc_thread_state *mlc_own_state(void) { return &state; }

void mlc_own_relax(void) {
#ifdef __x86_64__
  __builtin_ia32_pause();
#endif
}

void mlc_linger(int *count) {
  if (*count < SPINS)
    mlc_own_relax();
  else
    sched_yield();
  *count += *count < SPINS + YIELDS;
}

void mlc_lock_eagerly(pthread_mutex_t *mutex) {
  for (int count = 0; count < SPINS + YIELDS; mlc_linger(&count)) {
    if (pthread_mutex_trylock(mutex) == 0) return;
    if (mutex == &lock && mlc_is_world_stopped) mlc_crew_stand_by();
  }
  pthread_mutex_lock(mutex);
}

void mlc_lock_runtime(void) { mlc_lock_eagerly(&lock); }

void mlc_unlock_runtime(void) { pthread_mutex_unlock(&lock); }

void mlc_thread_sleep(void) { pthread_cond_wait(&mlc_this_thread->wakeup, &lock); }

/* ---- A thread's own state ---- */

void mlc_thread_save(void) {
  thread *self = mlc_this_thread;
  mlc_nursery_save(&self->domain->nursery);
  self->fiber = mlc_running_fiber;
  mlc_fiber_save_calls(self->fiber);
  state.stack_limit = mlc_stack_limit;
  state.trace_stack = mlc_trace_stack;
  state.trace_depth = mlc_trace_depth;
  self->raised = mlc_c_state.raised;
  self->has_lock = false;
}

void mlc_thread_load(void) {
  thread *self = mlc_this_thread;
  mlc_nursery_load(&self->domain->nursery);
  mlc_running_fiber = self->fiber;
  mlc_fiber_load_calls(self->fiber);
  mlc_stack_limit = state.stack_limit;
  mlc_trace_stack = state.trace_stack;
  mlc_trace_depth = state.trace_depth;
  mlc_c_state.raised = self->raised;
  self->has_lock = true;
}

/* ---- Between ML and C ---- */

void mlc_runtime_enter(void) {
  thread *self = mlc_this_thread;
  self->domain->nursery.top = state.heap_top;
  self->fiber->last_return = state.last_return;
  self->fiber->last_frame = state.last_frame;
  runners--;
  mlc_lock_runtime();
  mlc_thread_load();
}

void mlc_runtime_leave(void) {
  state.heap_top = mlc_heap_top;
  state.heap_limit = mlc_heap_limit;
  mlc_thread_save();
  /* The thread that is wanted may not have seen the flag before another cleared it. */
  if (unlikely(mlc_yields_wanted > 0)) mlc_poll_requested = true;
  runners++;
  mlc_unlock_runtime();
}

word mlc_thread_come_back(word kept, const callback *callback) {
  thread *self = mlc_this_thread;
  if (self->has_lock) return kept;
  self->kept = kept;
  state.last_frame = callback ? callback->last_frame : NULL;
  if (callback) {
    state.last_return = callback->last_return;
    self->fiber->callbacks = callback->outer;
  } else {
    /* The true top may be lost. */
    state.heap_top = state.heap_limit;
  }
  mlc_runtime_enter();
  kept = self->kept;
  self->kept = 0;
  return kept;
}

void mlc_park_all(void) {
  if (runners == 0) return;
  bool was_requested = atomic_exchange(&mlc_poll_requested, true);
  for (int count = 0; runners > 0;) mlc_linger(&count);
  if (was_requested) return;
  mlc_poll_requested = false;
  mlc_signal_review();
}

void mlc_forget_other_runners(void) { runners = 0; }

/* ---- Turns within a domain ---- */

void mlc_domain_take(void) {
  thread *self = mlc_this_thread;
  domain *own = self->domain;
  if (!own->holder) {
    own->holder = self;
    return;
  }
  self->next_ready = NULL;
  *(own->first_ready ? &own->last_ready->next_ready : &own->first_ready) = self;
  own->last_ready = self;
  while (own->holder != self) mlc_thread_sleep();
}

void mlc_domain_give_up(void) {
  domain *own = mlc_this_thread->domain;
  mlc_yields_wanted -= own->must_yield;
  own->must_yield = false;
  own->holder = own->first_ready;
  if (!own->holder) return;
  own->first_ready = own->holder->next_ready;
  pthread_cond_signal(&own->holder->wakeup);
}

void mlc_thread_yield(void) {
  if (!mlc_this_thread->domain->first_ready) return;
  mlc_thread_save();
  mlc_domain_give_up();
  mlc_domain_take();
  mlc_thread_load();
}

/* Where each poll leads. Coming here is enough to let a collection run. The flag is left to the
   code that runs signal handlers and finalisers, if the program has any. */
void mlc_thread_poll(bool clears_flag) {
  if (clears_flag) mlc_poll_requested = false;
  if (mlc_is_collection_wanted) mlc_collect(COLLECT_MINOR);
  if (mlc_this_thread->domain->must_yield) mlc_thread_yield();
}

void mlc_thread_begin_blocking(void) {
  int error_number = errno;
  mlc_thread_save();
  mlc_domain_give_up();
  mlc_unlock_runtime();
  errno = error_number;
}

void mlc_thread_end_blocking(void) {
  int error_number = errno;
  mlc_lock_runtime();
  mlc_domain_take();
  mlc_thread_load();
  errno = error_number;
}
