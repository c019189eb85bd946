/* The crew that shares a collection: the thread that started it, and those that it has stopped.

   In marking, each has a stack of work. One that runs dry waits at the pool, and one that has
   plenty then puts half of that there. The job is done when the pool is empty and everyone is
   waiting. No one waits for a thread that has yet to join. */
#include "crew.h"
#include "thread.h"

/* A collection often reaches its job sooner than a sleeping thread could wake. */
enum { WAKEFUL_ROUNDS = 2000 };

_Atomic bool mlc_is_world_stopped;
_Atomic size_t mlc_crew_hungry;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t news = PTHREAD_COND_INITIALIZER;
static _Atomic(crew_job *) job;
/* Those that are in the job, and those of them that have work. */
static _Atomic size_t members, workers;
static size_t most_members;
static _Atomic size_t standing_by;
static vector pool;
static _Atomic size_t pool_length;

void mlc_crew_lock(void) { mlc_lock_eagerly(&lock); }
void mlc_crew_unlock(void) { pthread_mutex_unlock(&lock); }

/* Takes the oldest items, which as a rule lead to the most work. */
static void move_items(vector *from, vector *to, size_t count) {
  vector_reserve(to, count);
  memcpy(to->items + to->length, from->items, count * sizeof(word));
  to->length += count;
  from->length -= count;
  memmove(from->items, from->items + count, from->length * sizeof(word));
  pool_length = pool.length;
}

void mlc_crew_give(vector *stack) {
  if (pool_length > 0) return;
  mlc_crew_lock();
  move_items(stack, &pool, stack->length / 2);
  mlc_crew_unlock();
}

static bool try_to_take(vector *stack) {
  mlc_crew_lock();
  workers += pool.length > 0;
  if (pool.length > 0) move_items(&pool, stack, (pool.length + members - 1) / members);
  mlc_crew_unlock();
  return stack->length > 0;
}

/* Only a worker adds to the pool, so with none there is no more to come. */
static bool is_done(void) {
  if (workers > 0) return false;
  mlc_crew_lock();
  bool is_over = workers == 0 && pool.length == 0;
  if (is_over) job = NULL;
  mlc_crew_unlock();
  return is_over;
}

bool mlc_crew_take(vector *stack, bool had_work) {
  workers -= had_work;
  mlc_crew_hungry++;
  for (int count = 0; !(pool_length > 0 && try_to_take(stack)) && !is_done();) mlc_linger(&count);
  mlc_crew_hungry--;
  return stack->length > 0;
}

void mlc_crew_close(void) {
  mlc_crew_lock();
  job = NULL;
  mlc_crew_unlock();
}

bool mlc_crew_is_at_hand(void) {
  if (most_members == 0) most_members = mlc_system_processor_count();
  return most_members > 1 && standing_by > 0;
}

void mlc_crew_run(crew_job *work, vector *items) {
  mlc_crew_lock();
  if (items->length > 0) move_items(items, &pool, items->length);
  members = 1;
  job = work;
  pthread_cond_broadcast(&news);
  mlc_crew_unlock();
  work();
  for (int count = 0; members > 1;) mlc_linger(&count);
  mlc_vector_reset(&pool);
}

/* ---- The stopped threads ---- */

static bool has_vacancy(void) { return job && members < most_members; }

static void join(bool may_sleep) {
  mlc_crew_lock();
  while (may_sleep && mlc_is_world_stopped && !has_vacancy()) pthread_cond_wait(&news, &lock);
  crew_job *work = has_vacancy() ? job : NULL;
  members += work != NULL;
  mlc_crew_unlock();
  if (!work) return;
  work();
  members--;
}

void mlc_crew_stand_by(void) {
  standing_by++;
  for (int count = 0, rounds = 0; mlc_is_world_stopped; rounds++) {
    if (rounds > WAKEFUL_ROUNDS || has_vacancy()) join(rounds > WAKEFUL_ROUNDS);
    mlc_linger(&count);
  }
  standing_by--;
}

void mlc_crew_dismiss(void) {
  mlc_crew_lock();
  mlc_is_world_stopped = false;
  pthread_cond_broadcast(&news);
  mlc_crew_unlock();
}
