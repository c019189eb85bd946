/* Threads and domains. docs/runtime.md gives the design.

   A thread is always in one of three states:

     running ML    any number of threads, but only one of each domain
     in C          one thread, which has the runtime's lock
     parked        waiting for that lock, for its domain, for another thread or for the system

   The rest of the runtime keeps its state in plain variables, as if there were one thread. Taking
   the lock loads a thread's own state into them, and giving it up saves that again. Everything
   declared here needs the lock unless it says otherwise. */
#ifndef MLC_THREAD_H
#define MLC_THREAD_H

#include "../fibers/fiber.h"
#include "hooks.h"
#include <pthread.h>

/* OCaml allows no more, whatever OCAMLRUNPARAM says. */
enum { MOST_DOMAINS = 4096 };
enum { CACHE_LINE_BYTES = 128 };

typedef struct thread thread;

typedef struct {
  _Alignas(CACHE_LINE_BYTES) int64_t id;
  /* 0 if this place in mlc_domains is vacant. */
  size_t thread_count;
  /* The thread that may run, and those that want to, in order. */
  thread *holder, *first_ready, *last_ready;
  bool must_yield;
  /* The holder uses these three without the lock. */
  nursery nursery;
  vector remembered, fibers_that_ran;
  /* Where its nursery was laid out. No two of these overlap. */
  range part;
} domain;

struct thread {
  int64_t id;
  domain *domain;
  /* NULL until the thread has started. */
  exception_notes *notes;
  /* The fiber that it started as, the one that it is running, and the one before that. */
  fiber *root, *fiber, *left_fiber;
  /* Roots: the closure that it is to run or a result on its way to C, and a callback's exception. */
  word kept, raised;
  bool has_lock;
  pthread_cond_t wakeup;
  /* What it waits for, if it is in a list of waiters. */
  word awaited;
  thread *previous, *next, *next_ready, *next_waiter;
};

extern _Thread_local thread *mlc_this_thread;

/* ---- threads.c ---- */

/* The record for a new thread, which then adopts that, and at last retires and so frees the lock. */
thread *mlc_thread_create(domain *home);
void mlc_thread_adopt(thread *self, stack_range stack);
void mlc_thread_retire(void);

/* Makes the threads of each domain take turns from now on. */
void mlc_threads_start_ticking(void);

/* ---- lock.c ---- */

/* In the order of their places. Those from mlc_domain_limit on are all vacant. */
extern domain mlc_domains[MOST_DOMAINS];
extern size_t mlc_domain_limit;

/* How many domains have been asked to change threads, and have not yet done so. */
extern size_t mlc_yields_wanted;

/* These two need no lock. The first waits a moment, and counts how often it has in a row. */
void mlc_linger(int *count);
void mlc_lock_eagerly(pthread_mutex_t *mutex);

/* The bare lock, with no state loaded or saved. */
void mlc_lock_runtime(void);
void mlc_unlock_runtime(void);

void mlc_thread_save(void);
void mlc_thread_load(void);

/* The first waits for the calling thread's turn. The state must be saved during both. */
void mlc_domain_take(void);
void mlc_domain_give_up(void);

/* Gives up the lock until another thread signals `wakeup`, or for no reason. */
void mlc_thread_sleep(void);

word mlc_thread_come_back(word kept, const callback *callback);
void mlc_thread_begin_blocking(void);
void mlc_thread_end_blocking(void);

/* Waits until no thread is running ML, and keeps it so until the lock is given up. */
void mlc_park_all(void);

/* In the child of a fork. */
void mlc_forget_other_runners(void);

/* ---- world.c ---- */

/* Every thread that has not ended. */
extern thread *mlc_first_thread;

/* Set, with no lock, by a domain that has remembered too many fields. */
extern _Atomic bool mlc_is_collection_wanted;

/* Hands in what a domain has allocated and remembered. The state must be saved. */
void mlc_domain_settle(domain *closing);

word *mlc_world_allocate(size_t words);
void mlc_world_remember(word *field);
void mlc_world_stop(void);
void mlc_world_restart(size_t budget_words);
void mlc_world_visit_roots(run_visitor *visit);
void mlc_world_visit_weak_roots(run_visitor *visit);
size_t mlc_world_count_domains(void);

/* ---- switch.c, which needs no lock ---- */

fiber *mlc_thread_switch(word target, word *top);

/* ---- waiting.c ---- */

void mlc_thread_await(const void *address);
void mlc_thread_wake_all(const void *address);
void mlc_forget_waiters(void);

#endif
