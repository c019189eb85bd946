/* Gc.Memprof. Each word that is allocated is a sample with the same probability, so the distance to
   the next one can be drawn afresh at any time. The nursery ends each hole at that distance, and the
   allocation that does not fit is the one to report. Other allocations cost nothing more.

   The room is still empty then. Its objects are found at the next poll or refill, and each joins the
   finalisers that are due, with the profile's closure as its action. */
#include "../run.h"
#include "heap.h"
#include <math.h>
#include <stdlib.h>

#define LONGEST_GAP ((size_t)1 << 48)

static double rate;
static unsigned short random_state[3] = {1, 2, 3};

/* How many words come before the next sample. */
static size_t draw_gap(void) {
  if (rate == 0) return LONGEST_GAP;
  double gap = log(1 - erand48(random_state)) / log1p(-rate);
  return gap < LONGEST_GAP ? (size_t)gap : LONGEST_GAP;
}

static void settle(sampled_room *room) {
  while (room->samples > 0 && room->start < room->end) {
    word *object = object_at(room->start);
    size_t words = object_words(object), own = 0;
    double share = (double)words / (double)(room->end - room->start);
    for (size_t i = 0; i < room->samples; i++) own += erand48(random_state) < share;
    if (own > 0) mlc_finalisers_report_sample(object, own);
    room->samples -= own;
    room->start += words;
  }
  room->samples = 0;
}

static void note(sampled_room *room, word *start, word *end, size_t known_words, size_t samples) {
  settle(room);
  if (rate == 0 || mlc_finaliser_is_running()) return;
  for (size_t place = known_words; (place += draw_gap()) < (size_t)(end - start); place++) samples++;
  *room = (sampled_room){start, end, samples};
  if (samples > 0) mlc_poll_requested = true;
}

/* A rate of 0 stops sampling. */
void mlc_gc_sample(double samples_per_word) {
  static const sampling_hooks hooks = {draw_gap, note, settle};
  mlc_sampling = &hooks;
  rate = samples_per_word;
  mlc_nursery_close();
}

/* Without the header. */
int64_t mlc_value_sampled_words(word *object) {
  return object_start(object) + object_words(object) - object;
}

bool mlc_value_is_born_old(word *object) { return object_words(object) > LARGEST_YOUNG_WORDS; }
