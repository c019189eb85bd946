/* Lists of waiting threads, by key. The library builds Mutex and Condition on them.

   A thread joins a list, may then look once more at what it waits for, and only then sleeps. So it
   cannot miss being woken in between. The library's keys are numbers, and the runtime's addresses. */
#include "thread.h"

enum { BUCKET_BITS = 8 };

static thread *buckets[1 << BUCKET_BITS];

static thread **bucket_for(word key) { return &buckets[spread(key, BUCKET_BITS)]; }

static void join_list(word key) {
  thread **link = bucket_for(key);
  while (*link) link = &(*link)->next_waiter;
  *link = mlc_this_thread;
  mlc_this_thread->next_waiter = NULL;
  mlc_this_thread->awaited = key;
}

static void wake(word key, bool wakes_all) {
  for (thread **link = bucket_for(key); *link;) {
    thread *waiter = *link;
    if (waiter->awaited != key) {
      link = &waiter->next_waiter;
      continue;
    }
    *link = waiter->next_waiter;
    waiter->awaited = 0;
    pthread_cond_signal(&waiter->wakeup);
    if (!wakes_all) return;
  }
}

/* Odd, so that it is no address. */
static word numbered(int64_t number) { return 2 * number + 1; }

void mlc_wait_prepare(int64_t number) { join_list(numbered(number)); }

void mlc_wait_cancel(void) {
  if (!mlc_this_thread->awaited) return;
  thread **link = bucket_for(mlc_this_thread->awaited);
  while (*link != mlc_this_thread) link = &(*link)->next_waiter;
  *link = mlc_this_thread->next_waiter;
  mlc_this_thread->awaited = 0;
}

void mlc_wait_until_woken(void) {
  if (!mlc_this_thread->awaited) return;
  mlc_thread_save();
  mlc_domain_give_up();
  while (mlc_this_thread->awaited) mlc_thread_sleep();
  mlc_domain_take();
  mlc_thread_load();
}

void mlc_wait_wake(int64_t number, bool wakes_all) { wake(numbered(number), wakes_all); }

void mlc_thread_await(const void *address) {
  join_list((word)address);
  mlc_wait_until_woken();
}

void mlc_thread_wake_all(const void *address) { wake((word)address, true); }

void mlc_forget_waiters(void) { memset(buckets, 0, sizeof buckets); }
