/* Writes the counts of a program that was built with --record-profile. src/ir/profile.rs reads them. */
#include "run.h"
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/file.h>

static const mlc_string *profile_path;
/* For each function, its key and its number of counters. All three objects are static. */
static const mlc_array *profile_layout, *profile_counts;

void mlc_profile_start(const mlc_string *path, const mlc_array *layout, const mlc_array *counts) {
  profile_path = path;
  profile_layout = layout;
  profile_counts = counts;
}

static bool append_run(FILE *file) {
  const uint64_t *layout = (const uint64_t *)profile_layout->items;
  const uint64_t *counts = (const uint64_t *)profile_counts->items;
  /* Runs may end together. A file system that has no locks is still written to. */
  flock(fileno(file), LOCK_EX);
  fputs("mlc profile\n", file);
  for (int64_t entry = 0; entry < mlc_array_length(profile_layout); entry += 2) {
    uint64_t length = layout[entry + 1];
    fprintf(file, "%" PRIu64, layout[entry]);
    for (uint64_t index = 0; counts[0] > 0 && index < length; index++)
      fprintf(file, " %" PRIu64, counts[index]);
    fputc('\n', file);
    counts += length;
  }
  bool has_failed = ferror(file);
  return fclose(file) == 0 && !has_failed;
}

void mlc_profile_write(void) {
  if (!profile_path) return;
  const char *path = (const char *)profile_path->data;
  FILE *file = fopen(path, "a");
  if (!file || !append_run(file))
    fprintf(stderr, "cannot write the profile %s: %s\n", path, strerror(errno));
}
