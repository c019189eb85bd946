/* Counts the collector's work, and prints it at exit if MLC_GC_STATS is set. */
#include "../clock.h"
#include "heap.h"
#include <stdio.h>
#include <stdlib.h>

statistics mlc_statistics;

static bool reporting;
static int64_t pause_start;

bool mlc_is_enabled(const char *variable) {
  const char *setting = getenv(variable);
  return setting && *setting && strcmp(setting, "0") != 0;
}

void mlc_statistics_start(void) { reporting = mlc_is_enabled("MLC_GC_STATS"); }

void mlc_statistics_begin_pause(void) {
  if (reporting) pause_start = nanoseconds(CLOCK_MONOTONIC);
}

void mlc_statistics_end_pause(void) {
  if (!reporting) return;
  int64_t pause = nanoseconds(CLOCK_MONOTONIC) - pause_start;
  mlc_statistics.total_pause += pause;
  if (pause > mlc_statistics.longest_pause) mlc_statistics.longest_pause = pause;
}

void mlc_statistics_report(void) {
  if (!reporting) return;
  const statistics *counts = &mlc_statistics;
  fprintf(stderr, "minor collections: %zu\n", counts->minor_collections);
  fprintf(stderr, "major collections: %zu\n", counts->major_collections);
  fprintf(stderr, "allocated bytes:   %zu\n",
          (mlc_nursery_allocated_words() + counts->large_words) * sizeof(word));
  fprintf(stderr, "promoted bytes:    %zu\n", counts->promoted_words * sizeof(word));
  fprintf(stderr, "peak old bytes:    %zu\n", mlc_heap.old.peak_words * sizeof(word));
  fprintf(stderr, "frames read:       %zu\n", counts->frames_read);
  fprintf(stderr, "total pause:       %.3f ms\n", counts->total_pause / 1e6);
  fprintf(stderr, "longest pause:     %.3f ms\n", counts->longest_pause / 1e6);
}
