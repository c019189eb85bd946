/* What the rest of the runtime asks of threads. It asks through a table, so that a program that has
   one thread links none of their code. */
#ifndef MLC_HOOKS_H
#define MLC_HOOKS_H

#include "../gc/vector.h"
#include "../mlc.h"
#include "../object.h"

struct callback;
struct fiber;

typedef struct {
  /* Gives up the runtime's lock, to run ML. */
  void (*leave)(void);
  /* Takes it back when ML returns to C, or stops for good. `kept` is a root meanwhile, and the
     result is where it is now. The frames go on at the callback, if there is one. */
  word (*come_back)(word kept, const struct callback *callback);
  /* Let other threads run while this one waits for the system. They keep errno. */
  void (*begin_blocking)(void);
  void (*end_blocking)(void);
  /* Waits until another thread wakes all those that wait for this address. */
  void (*await)(const void *address);
  void (*wake_all)(const void *address);

  /* These two work with the lock or without it. */
  word *(*allocate)(size_t words);
  void (*remember)(word *field);

  /* Does a switch that needs no lock, and gives the fiber to go to. Otherwise takes the lock. */
  struct fiber *(*switch_fibers)(word target, word *top);

  /* Around a collection. The second gives each domain's nursery this budget. */
  void (*stop_world)(void);
  void (*restart_world)(size_t budget_words);
  void (*visit_roots)(run_visitor *visit);
  void (*visit_weak_roots)(run_visitor *visit);
  size_t (*count_domains)(void);

  /* Whether stopped threads could share its work. crew.h explains the other two. */
  bool (*has_crew)(void);
  void (*promote_together)(vector *fields);
  void (*mark_together)(vector *objects);

  bool (*is_main_thread)(void);
  /* The calling thread's, or NULL if it has the lock, and so the plain variables. */
  mlc_thread_state *(*state_in_ml)(void);
} thread_hooks;

/* NULL in a program that can start no thread or domain. */
extern const thread_hooks *mlc_threads;

static inline void begin_blocking(void) {
  if (unlikely(mlc_threads)) mlc_threads->begin_blocking();
}

static inline void end_blocking(void) {
  if (unlikely(mlc_threads)) mlc_threads->end_blocking();
}

/* The result of a call that may wait. Of the heap, it may touch only the arguments from ML. */
#define BLOCKING(call)                                                                             \
  ({                                                                                               \
    begin_blocking();                                                                              \
    __auto_type blocking_result = (call);                                                          \
    end_blocking();                                                                                \
    blocking_result;                                                                               \
  })

static inline mlc_thread_state *state_in_ml(void) {
  return unlikely(mlc_threads) ? mlc_threads->state_in_ml() : NULL;
}

static inline bool has_crew(void) { return unlikely(mlc_threads) && mlc_threads->has_crew(); }

static inline void leave_runtime(void) {
  if (unlikely(mlc_threads)) mlc_threads->leave();
}

#endif
