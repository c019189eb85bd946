/* The objects that a walk has met, each with a number. Nothing may collect during the walk.

   The number of an object in the heap takes the place of its header, which keeps only its tag until
   the walk ends. A static object may be read-only, so its number goes in a hash table. */
#ifndef MLC_SEEN_H
#define MLC_SEEN_H

#include "../gc/heap.h"

#define NOT_SEEN SIZE_MAX

typedef struct {
  /* Each object whose header is borrowed, and that header. */
  vector borrowed;
  /* Pairs of an object and its number, with open addressing. */
  word *table;
  size_t table_pairs, table_count;
  bool spares_headers;
} seen_objects;

extern seen_objects mlc_seen;

size_t mlc_seen_find(const word *object);
void mlc_seen_insert(const word *object, size_t number);

/* Puts the headers back and borrows no more, so that other code may run during the walk. */
void mlc_seen_spare_headers(void);

/* Another domain may be reading headers, so then the walk borrows none. */
static inline void begin_walk(void) {
  if (mlc_threads && mlc_threads->count_domains() > 1) mlc_seen_spare_headers();
}

/* Ends the walk. */
void mlc_seen_forget(void);

static inline bool is_in_seen_table(word header) {
  return unlikely(header & MLC_HEADER_STATIC || mlc_seen.spares_headers);
}

static inline size_t seen_number(const word *object) {
  word header = object[HEADER];
  if (header & HEADER_FORWARDED) return (header & ~HEADER_FORWARDED) >> 8;
  return is_in_seen_table(header) ? mlc_seen_find(object) : NOT_SEEN;
}

static inline void note_seen(word *object, size_t number) {
  word header = object[HEADER];
  if (is_in_seen_table(header)) return mlc_seen_insert(object, number);
  vector *borrowed = &mlc_seen.borrowed;
  vector_reserve(borrowed, 2);
  word *pair = borrowed->items + borrowed->length;
  borrowed->length += 2;
  pair[0] = (word)object;
  pair[1] = header;
  object[HEADER] = HEADER_FORWARDED | number << 8 | header_tag(header);
}

#endif
