/* The heap, as several domains share it. Each allocates in its own part of the nursery, and keeps
   its own list of remembered fields. A collection stops them all. */
#include "crew.h"
#include "thread.h"

/* A loop that stores without allocating must not fill the memory with entries. */
enum { MOST_REMEMBERED = 1 << 18 };

thread *mlc_first_thread;
_Atomic bool mlc_is_collection_wanted;

/* ---- Without the lock ---- */

char *mlc_shared_refill(char *top, int64_t bytes) {
  mlc_own_state()->heap_top = top + bytes;
  mlc_runtime_enter();
  top = (char *)(mlc_nursery_allocate(WORDS(bytes)) + 1);
  mlc_runtime_leave();
  return top;
}

word *mlc_world_allocate(size_t words) {
  if (mlc_this_thread->has_lock) return mlc_allocate_alone(words);
  mlc_thread_state *own = mlc_own_state();
  if (words <= LARGEST_YOUNG_WORDS && words <= WORDS((size_t)(own->heap_top - own->heap_limit)))
    return (word *)(own->heap_top -= words * sizeof(word)) - 1;
  mlc_runtime_enter();
  word *start = mlc_allocate_alone(words);
  mlc_runtime_leave();
  return start;
}

void mlc_world_remember(word *field) {
  vector *remembered = &mlc_this_thread->domain->remembered;
  vector_push(remembered, (word)field);
  if (unlikely(remembered->length % MOST_REMEMBERED == 0)) {
    mlc_is_collection_wanted = true;
    mlc_poll_requested = true;
  }
}

/* ---- With it ---- */

size_t mlc_world_count_domains(void) {
  size_t count = 0;
  for (size_t place = 0; place < mlc_domain_limit; place++)
    count += mlc_domains[place].thread_count > 0;
  return count;
}

void mlc_domain_settle(domain *closing) {
  mlc_nursery_load(&closing->nursery);
  mlc_nursery_close();
  mlc_nursery_save(&closing->nursery);
}

/* A vacant place keeps the fields that its last domain remembered, until now. */
void mlc_world_stop(void) {
  mlc_is_world_stopped = true;
  mlc_park_all();
  mlc_is_collection_wanted = false;
  mlc_nursery_save(&mlc_this_thread->domain->nursery);
  for (domain *each = mlc_domains; each < mlc_domains + mlc_domain_limit; each++) {
    if (each->thread_count > 0) mlc_domain_settle(each);
    for (size_t i = 0; i < each->remembered.length; i++)
      mlc_remember_alone((word *)each->remembered.items[i]);
    mlc_vector_reset(&each->remembered);
    while (each->fibers_that_ran.length > 0)
      vector_push(&mlc_fibers_that_ran, vector_pop(&each->fibers_that_ran));
  }
}

/* A domain gets the same addresses each time, since they are in its processor's cache. */
void mlc_world_restart(size_t budget_words) {
  const space *young = &mlc_heap.young;
  size_t half = (young->end - young->start) / 2, offset = 0;
  /* Pinned objects, and the small gaps between them, take some of a part. */
  size_t margin = round_up(16 * young->used_words, WORDS(64 * KIB));
  size_t part_words = budget_words + smaller(margin, budget_words);
  for (domain *each = mlc_domains; each < mlc_domains + mlc_domain_limit; each++) {
    mlc_nursery_open(budget_words, offset % half);
    /* All go for their first holes at once, and would wait for one another to take whole parts. */
    if (mlc_domain_limit > 1) mlc_nursery_start_small();
    mlc_nursery_save(&each->nursery);
    size_t start = young->start + offset;
    if (each->thread_count > 0) offset += part_words;
    each->part = (range){start, offset <= half ? young->start + offset : start};
  }
  mlc_nursery_load(&mlc_this_thread->domain->nursery);
  mlc_crew_dismiss();
}

void mlc_world_visit_roots(run_visitor *visit) {
  for (thread *each = mlc_first_thread; each; each = each->next) {
    visit(&each->kept, &each->kept + 1);
    if (each != mlc_this_thread) visit(&each->raised, &each->raised + 1);
  }
}

void mlc_world_visit_weak_roots(run_visitor *visit) {
  for (thread *each = mlc_first_thread; each; each = each->next)
    if (each->notes && each != mlc_this_thread) visit((word *)each->notes, (word *)(each->notes + 1));
}
