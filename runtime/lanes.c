/* Decides whether a loop runs its next rounds in vector lanes. Lanes tally their own cost, and what
   scalar code would have spent on those that were not idle. A loop whose lanes lose, or give up,
   goes on without them for a while, and for longer each time. */
#include "mlc.h"

/* Counted in the groups of rounds that lanes would have run. */
#define LONGEST_PAUSE 4096
/* The tallies forget one part in this many with each group. */
#define MEMORY 16

int64_t mlc_vector_level(void) {
#if defined(__x86_64__)
#define HAS(feature) __builtin_cpu_supports(feature)
  if (!(HAS("avx2") && HAS("bmi") && HAS("bmi2") && HAS("popcnt"))) return 0;
  /* The processors from before VBMI2 lower their clock for AVX-512. */
  return HAS("avx512bw") && HAS("avx512dq") && HAS("avx512vl") && HAS("avx512vbmi2") ? 2 : 1;
#else
  return 1;
#endif
}

int64_t mlc_lanes_level(mlc_lanes_record *loop) {
  if (loop->pause == 0) return mlc_vector_level();
  loop->pause--;
  return 0;
}

void mlc_lanes_report(mlc_lanes_record *loop, int64_t gain) {
  loop->gain += gain - loop->gain / MEMORY;
  if (loop->gain >= 0) {
    loop->next_pause -= loop->next_pause > 0;
    return;
  }
  loop->gain = 0;
  loop->pause = loop->next_pause;
  loop->next_pause = loop->pause < LONGEST_PAUSE ? 2 * loop->pause + 2 : loop->pause;
}
