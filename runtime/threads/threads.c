/* Starts and ends threads and domains, and makes the threads of a domain take turns. */
#define _GNU_SOURCE
#include "../io/io.h"
#include "crew.h"
#include "thread.h"
#include <signal.h>
#include <stdlib.h>
#include <time.h>

/* As in OCaml. */
#define TURN_NANOSECONDS 50000000
#define TICKER_STACK_BYTES (256 * KIB)

static thread main_thread = {.domain = mlc_domains, .wakeup = PTHREAD_COND_INITIALIZER};
static int64_t last_thread_id, last_domain_id;
static bool is_ticking;

/* ---- The list of threads ---- */

static void enrol(thread *newcomer) {
  newcomer->next = mlc_first_thread;
  if (newcomer->next) newcomer->next->previous = newcomer;
  mlc_first_thread = newcomer;
  newcomer->domain->thread_count++;
}

/* After a fork it may be inside a fiber, which is left for a major collection to free. */
static void strike_off(thread *leaver) {
  *(leaver->previous ? &leaver->previous->next : &mlc_first_thread) = leaver->next;
  if (leaver->next) leaver->next->previous = leaver->previous;
  if (--leaver->domain->thread_count == 0) mlc_domain_settle(leaver->domain);
  leaver->fiber->is_running = leaver->root->is_root = false;
  leaver->fiber->last_frame = NULL;
  leaver->root->top = NULL;
  if (leaver->fiber == leaver->root && leaver != &main_thread) mlc_fiber_free(leaver->root);
  mlc_thread_wake_all(leaver);
  mlc_thread_wake_all(leaver->domain);
}

void mlc_thread_join(int64_t id) {
  for (thread *each = mlc_first_thread; each; each = each->next)
    if (each->id == id) return mlc_thread_await(each);
}

void mlc_domain_join(int64_t id, int64_t place) {
  domain *awaited = &mlc_domains[place];
  while (awaited->id == id && awaited->thread_count > 0) mlc_thread_await(awaited);
}

void mlc_domain_join_own_threads(void) {
  while (mlc_this_thread->domain->thread_count > 1) mlc_thread_await(mlc_this_thread->domain);
}

int64_t mlc_own_new_stamp(void) {
  static _Atomic int64_t last;
  return ++last;
}

int64_t mlc_own_thread_id(void) { return mlc_this_thread->id; }
int64_t mlc_own_domain_id(void) { return mlc_this_thread->domain->id; }
int64_t mlc_own_domain_place(void) { return mlc_this_thread->domain - mlc_domains; }

/* ---- Starting ---- */

static mlc_entry *entry;

static size_t stack_bytes(void) { return smaller(mlc_stack_bytes, mlc_spare_bytes / 128); }

static int start_system_thread(void *(*run)(void *), void *argument, size_t stack_bytes) {
  pthread_attr_t settings;
  pthread_t system_thread;
  pthread_attr_init(&settings);
  pthread_attr_setdetachstate(&settings, PTHREAD_CREATE_DETACHED);
  pthread_attr_setstacksize(&settings, round_up(stack_bytes, PAGE_BYTES));
  int failure = pthread_create(&system_thread, &settings, run, argument);
  pthread_attr_destroy(&settings);
  return failure;
}

void mlc_thread_adopt(thread *self, stack_range stack) {
  mlc_this_thread = self;
  self->notes = mlc_exception_notes();
  self->root->base = (word *)stack.base;
  self->root->limit = mlc_own_state()->stack_limit = stack.limit;
  self->root->sites = mlc_own_state()->trace_stack = mlc_trace_create_stack();
}

void mlc_thread_retire(void) {
  thread *self = mlc_this_thread;
  strike_off(self);
  mlc_unlock_runtime();
  mlc_this_thread = NULL;
  pthread_cond_destroy(&self->wakeup);
  free(self);
  free(mlc_own_state()->trace_stack);
  free(mlc_text.bytes);
  mlc_text = (io_text){0};
}

static void *run_thread(void *argument) {
  thread *self = argument;
  char *base = __builtin_frame_address(0);
  mlc_lock_runtime();
  mlc_thread_adopt(self, (stack_range){base, base - stack_bytes()});
  mlc_domain_take();
  mlc_thread_load();
  word task = self->kept;
  self->kept = 0;
  mlc_entry *start = entry;
  mlc_runtime_leave();

  start(task);

  mlc_own_state()->last_frame = NULL;
  mlc_runtime_enter();
  mlc_thread_save();
  mlc_domain_give_up();
  mlc_thread_retire();
  return NULL;
}

thread *mlc_thread_create(domain *home) {
  thread *newcomer = mlc_io_resize(NULL, sizeof *newcomer);
  *newcomer = (thread){.id = ++last_thread_id, .domain = home, .wakeup = PTHREAD_COND_INITIALIZER};
  newcomer->root = newcomer->fiber = mlc_fiber_allocate();
  newcomer->root->is_root = true;
  note_running(newcomer->root);
  enrol(newcomer);
  return newcomer;
}

/* Gives its id, or minus errno. */
static int64_t start_thread(domain *home, mlc_entry *start, word task) {
  thread *newcomer = mlc_thread_create(home);
  newcomer->kept = task;
  entry = start;
  /* It can do nothing until it has the lock. */
  int failure = start_system_thread(run_thread, newcomer, stack_bytes() + 2 * STACK_MARGIN_BYTES);
  if (!failure) return newcomer->id;
  mlc_thread_save();
  strike_off(newcomer);
  mlc_thread_load();
  free(newcomer);
  return -failure;
}

static void *tick(void *unused) {
  for (;;) {
    nanosleep(&(struct timespec){0, TURN_NANOSECONDS}, NULL);
    mlc_lock_runtime();
    for (domain *each = mlc_domains; each < mlc_domains + mlc_domain_limit; each++) {
      if (!each->first_ready || each->must_yield) continue;
      each->must_yield = true;
      mlc_yields_wanted++;
      mlc_poll_requested = true;
    }
    /* The thread that last looked may have had a signal blocked. */
    mlc_signal_review();
    mlc_unlock_runtime();
  }
  return unused;
}

void mlc_threads_start_ticking(void) {
  if (is_ticking) return;
  sigset_t all, previous;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &previous);
  is_ticking = start_system_thread(tick, NULL, TICKER_STACK_BYTES) == 0;
  pthread_sigmask(SIG_SETMASK, &previous, NULL);
}

int64_t mlc_value_thread_start(mlc_entry *start, word task) {
  mlc_threads_start_ticking();
  return start_thread(mlc_this_thread->domain, start, task);
}

/* Gives the domain's id and place in one number, or -1. */
int64_t mlc_value_domain_start(mlc_entry *start, word task, size_t most_domains) {
  size_t place = 1;
  while (place < most_domains && mlc_domains[place].thread_count > 0) place++;
  if (place >= most_domains) return -1;
  domain *fresh = &mlc_domains[place];
  if (place == mlc_domain_limit) {
    mlc_domain_limit++;
    mlc_nursery_prepare(&fresh->nursery);
  }
  if (start_thread(fresh, start, task) < 0) return -1;
  fresh->id = ++last_domain_id;
  return fresh->id * MOST_DOMAINS + place;
}

bool mlc_domain_was_spawned(void) { return last_domain_id > 0; }

/* The child has only the thread that forked, which has the lock. */
static void forget_other_threads(void) {
  if (!mlc_this_thread || !mlc_this_thread->has_lock) return;
  domain *own = mlc_this_thread->domain;
  mlc_forget_waiters();
  mlc_forget_other_runners();
  mlc_thread_save();
  for (thread *each = mlc_first_thread; each; each = each->next)
    if (each != mlc_this_thread) strike_off(each);
  mlc_thread_load();
  own->first_ready = NULL;
  own->must_yield = is_ticking = false;
  mlc_yields_wanted = 0;
}

static bool is_main_thread(void) { return mlc_this_thread == &main_thread; }

static mlc_thread_state *state_unless_locked(void) {
  return mlc_this_thread && mlc_this_thread->has_lock ? NULL : mlc_own_state();
}

void mlc_threads_start(void) {
  static const thread_hooks hooks = {
      .leave = mlc_runtime_leave,
      .come_back = mlc_thread_come_back,
      .begin_blocking = mlc_thread_begin_blocking,
      .end_blocking = mlc_thread_end_blocking,
      .await = mlc_thread_await,
      .wake_all = mlc_thread_wake_all,
      .allocate = mlc_world_allocate,
      .remember = mlc_world_remember,
      .switch_fibers = mlc_thread_switch,
      .stop_world = mlc_world_stop,
      .restart_world = mlc_world_restart,
      .visit_roots = mlc_world_visit_roots,
      .visit_weak_roots = mlc_world_visit_weak_roots,
      .count_domains = mlc_world_count_domains,
      .has_crew = mlc_crew_is_at_hand,
      .promote_together = mlc_crew_promote,
      .mark_together = mlc_crew_mark,
      .is_main_thread = is_main_thread,
      .state_in_ml = state_unless_locked,
  };
  mlc_threads = &hooks;
#ifndef __APPLE__
  mlc_thread_offset = (char *)mlc_own_state() - (char *)__builtin_thread_pointer();
#endif
  pthread_atfork(NULL, NULL, forget_other_threads);
  mlc_this_thread = &main_thread;
  main_thread.notes = mlc_exception_notes();
  main_thread.root = &mlc_main_fiber;
  mlc_domains[0].holder = &main_thread;
  mlc_domain_limit = 1;
  enrol(&main_thread);
  mlc_lock_runtime();
}
