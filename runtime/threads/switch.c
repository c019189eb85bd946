/* Switches of fibers that need no lock, so that domains run their handlers in parallel.

   The one who may touch a suspended fiber meanwhile is a thread that has the lock, and wants its
   stack. So each first claims the fiber. The fiber that is left stays claimed until this thread is
   off its stack:

     mlc_thread_switch    claim `to`     on the stack of `from`
     mlc_thread_arrive    free `from`    on the stack of `to` */
#include "thread.h"

/* Whether the switch would change something that all threads share. */
static bool needs_lock(const fiber *from, const fiber *to, word target, const word *top) {
  if (!to->limit || target == FIBER_FINISH) return true;
  /* The collector's policy need know only roughly how deep a fiber is. */
  return target == FIBER_SUSPEND && (size_t)(from->base - top) > 2 * from->counted_words;
}

static void take_lock(const fiber *from, fiber *to) {
  mlc_own_state()->last_return = from->last_return;
  mlc_own_state()->last_frame = from->last_frame;
  mlc_runtime_enter();
  if (to) claim_fiber(to);
}

fiber *mlc_thread_switch(word target, word *top) {
  thread *self = mlc_this_thread;
  fiber *from = self->fiber;
  fiber *to = target % 2 == 0 ? fiber_of((word *)target) : from->callbacks ? NULL : from->parent;
  mlc_fiber_note_stop(from, top);
  bool is_claimed = to && claim_fiber(to);
  if (!is_claimed || needs_lock(from, to, target, top)) {
    if (is_claimed) release_fiber(to);
    take_lock(from, to);
    return NULL;
  }
  if (target % 2 == 0) adopt_fiber(from, (word *)target);
  if (!to->has_run) vector_push(&self->domain->fibers_that_ran, (word)to);
  to->has_run = true;

  mlc_thread_state *own = mlc_own_state();
  from->trace_depth = own->trace_depth;
  own->trace_depth = to->trace_depth;
  own->trace_stack = to->sites;
  own->stack_limit = to->limit;
  self->left_fiber = from;
  return self->fiber = to;
}

void mlc_thread_arrive(void) {
  thread *self = mlc_this_thread;
  if (self->has_lock)
    mlc_runtime_leave();
  else
    release_fiber(self->left_fiber);
}
