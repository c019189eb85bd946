/* The rarer half of seen.h. */
#include "seen.h"
#include "../run.h"
#include <stdlib.h>

enum { FEWEST_PAIRS = 32 };

seen_objects mlc_seen;

/* The pair that has this object, or else the empty one where it belongs. */
static word *pair_for(const word *object) {
  size_t index = spread((word)object, __builtin_ctzll(mlc_seen.table_pairs));
  for (;; index = (index + 1) & (mlc_seen.table_pairs - 1)) {
    word *pair = mlc_seen.table + 2 * index;
    if (pair[0] == 0 || pair[0] == (word)object) return pair;
  }
}

size_t mlc_seen_find(const word *object) {
  if (mlc_seen.table_count == 0) return NOT_SEEN;
  word *pair = pair_for(object);
  return pair[0] ? pair[1] : NOT_SEEN;
}

static void grow_table(void) {
  word *old = mlc_seen.table, *end = old ? old + 2 * mlc_seen.table_pairs : NULL;
  mlc_seen.table_pairs = larger(FEWEST_PAIRS, 4 * mlc_seen.table_pairs);
  mlc_seen.table = calloc(2 * mlc_seen.table_pairs, sizeof(word));
  if (!mlc_seen.table) mlc_exit_fatally("Out_of_memory");
  for (word *pair = old; pair != end; pair += 2)
    if (pair[0]) memcpy(pair_for((word *)pair[0]), pair, 2 * sizeof(word));
  free(old);
}

void mlc_seen_insert(const word *object, size_t number) {
  if (2 * ++mlc_seen.table_count > mlc_seen.table_pairs) grow_table();
  word *pair = pair_for(object);
  pair[0] = (word)object;
  pair[1] = number;
}

static void return_headers(bool keeps_numbers) {
  const word *pairs = mlc_seen.borrowed.items;
  for (size_t index = 0, length = mlc_seen.borrowed.length; index < length; index += 2) {
    word *object = (word *)pairs[index];
    if (keeps_numbers) mlc_seen_insert(object, seen_number(object));
    object[HEADER] = pairs[index + 1];
  }
  mlc_vector_reset(&mlc_seen.borrowed);
}

void mlc_seen_spare_headers(void) {
  return_headers(true);
  mlc_seen.spares_headers = true;
}

void mlc_seen_forget(void) {
  return_headers(false);
  free(mlc_seen.table);
  mlc_seen = (seen_objects){.borrowed = mlc_seen.borrowed};
}
