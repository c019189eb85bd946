/* Collection by several threads at once. crew.c shares out the work, which is of two kinds. */
#ifndef MLC_CREW_H
#define MLC_CREW_H

#include "../gc/heap.h"

/* Another member may be writing the same word. */
#define READ(place) __atomic_load_n(place, __ATOMIC_RELAXED)
#define WRITE(place, value) __atomic_store_n(place, value, __ATOMIC_RELAXED)

/* ---- crew.c ---- */

extern _Atomic bool mlc_is_world_stopped;

/* Helps with each job until the world goes on, which the second function announces. */
void mlc_crew_stand_by(void);
void mlc_crew_dismiss(void);

bool mlc_crew_is_at_hand(void);

/* Each member calls `work`, which takes items until there are none. This empties `items`. */
typedef void crew_job(void);
void mlc_crew_run(crew_job *work, vector *items);

/* Fills an empty stack, or returns false when the job is done. */
bool mlc_crew_take(vector *stack, bool had_work);

/* A job that takes no items ends with this instead, after which no one joins it. */
void mlc_crew_close(void);

extern _Atomic size_t mlc_crew_hungry;
void mlc_crew_give(vector *stack);

static inline void crew_share(vector *stack) {
  if (unlikely(mlc_crew_hungry > 0) && stack->length > 1) mlc_crew_give(stack);
}

/* For the collector's own variables. */
void mlc_crew_lock(void);
void mlc_crew_unlock(void);

/* ---- promote.c and mark.c ---- */

/* Promotes most of what these fields reach, and adds the fields that lead to the rest. */
void mlc_crew_promote(vector *fields);

/* Marks what these objects reach, but leaves there those that only major.c can deal with. */
void mlc_crew_mark(vector *objects);

#endif
