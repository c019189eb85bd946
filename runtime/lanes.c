/* Decides whether a loop runs its next group of rounds in vector lanes. There are two judges:

   - Lanes tally their own cost, and what scalar code would have spent on those that were not idle.
     That follows the data closely, but costs are only estimates.
   - Now and then a loop races: it runs groups with and without lanes by turns, against the clock.

   A loop whose lanes lose, or give up, goes on without them for a while, and for longer each time. */
#include "clock.h"
#include "mlc.h"

/* Counted in groups. */
#define LONGEST_PAUSE 4096
#define SHORTEST_INTERVAL 512
#define LONGEST_INTERVAL 32768
/* The tallies forget one part in this many with each group. */
#define MEMORY 16
/* A heat is a group in lanes and one without. Counting heats makes a long interruption harmless. */
#define HEATS 7
/* Further loops share a record, which only makes the choices worse. */
#define RECORDS 64

/* How well the lanes of one loop do. */
typedef struct {
  int64_t gain, pause, next_pause;
  /* The groups run since the last race, how many more to run than at first, and the race so far. */
  int64_t groups, interval, started, lead, wins;
} record;

static _Thread_local record records[RECORDS];

int64_t mlc_vector_level;

int64_t mlc_find_vector_level(void) {
#if defined(__x86_64__)
#define HAS(feature) __builtin_cpu_supports(feature)
  if (!(HAS("avx2") && HAS("bmi") && HAS("bmi2") && HAS("popcnt"))) return 0;
  /* The processors from before VBMI2 lower their clock for AVX-512. */
  return HAS("avx512bw") && HAS("avx512dq") && HAS("avx512vl") && HAS("avx512vbmi2") ? 2 : 1;
#else
  return 1;
#endif
}

/* Tells whether the group with this number in the race is for the lanes. */
static bool race(record *loop, int64_t step) {
  int64_t now = nanoseconds(CLOCK_MONOTONIC), elapsed = now - loop->started;
  loop->started = now;
  if (step % 2 == 1) {
    loop->lead = -elapsed;
    return false;
  }
  loop->wins = step == 0 ? 0 : loop->wins + (loop->lead + elapsed > 0);
  if (step < 2 * HEATS) return true;

  int64_t length = SHORTEST_INTERVAL + loop->interval;
  loop->interval = length < LONGEST_INTERVAL ? 4 * length : loop->interval;
  loop->groups = 0;
  if (2 * loop->wins > HEATS) return true;
  /* The next race comes right after the pause. */
  loop->pause = loop->interval;
  loop->groups = SHORTEST_INTERVAL + loop->interval;
  return false;
}

int64_t mlc_lanes_level(int64_t loop_number) {
  record *loop = &records[(uint64_t)loop_number % RECORDS];
  if (loop->pause > 0) {
    loop->pause--;
    return 0;
  }
  int64_t step = loop->groups++ - (SHORTEST_INTERVAL + loop->interval);
  return step < 0 || race(loop, step) ? mlc_vector_level : 0;
}

void mlc_lanes_report(int64_t loop_number, int64_t gain) {
  record *loop = &records[(uint64_t)loop_number % RECORDS];
  loop->gain += gain - loop->gain / MEMORY;
  if (loop->gain >= 0) {
    loop->next_pause -= loop->next_pause > 0;
    return;
  }
  loop->gain = 0;
  loop->pause = loop->next_pause;
  loop->next_pause = loop->pause < LONGEST_PAUSE ? 2 * loop->pause + 2 : loop->pause;
}
