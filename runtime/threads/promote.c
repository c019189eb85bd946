/* The copying of a minor collection, as a crew starts it. Each member copies only what lies in its
   own domain's part of the nursery. That is in its processor's cache, and no other member touches it.
   A field that leads elsewhere is left for gc/minor.c, which finishes the work alone. */
#include "crew.h"
#include "thread.h"
#include <stdlib.h>

/* Small, since the rest of a member's last hole is lost until the next major collection. */
#define HOLE_WORDS WORDS(8 * KIB)

enum { NEIGHBOUR_WORDS = 16 };

typedef struct {
  /* Fields that point to young objects. */
  vector pending, deferred;
  word *cursor, *end;
} promoter;

static const vector *roots;
static vector all_deferred;

static void close_hole(promoter *own) {
  if (own->cursor == own->end) return;
  mlc_space_give_back(&mlc_heap.old, (range){heap_index(own->cursor), heap_index(own->end)});
}

static inline word *allocate_old(promoter *own, size_t words) {
  if (unlikely((size_t)(own->end - own->cursor) < words)) {
    bool is_small = words <= LARGEST_SMALL_WORDS;
    mlc_crew_lock();
    if (is_small) close_hole(own);
    range hole = mlc_promotion_hole(words, is_small ? HOLE_WORDS : words);
    mlc_crew_unlock();
    if (!is_small) return mlc_heap.base + hole.start;
    own->cursor = mlc_heap.base + hole.start;
    own->end = mlc_heap.base + hole.end;
  }
  own->cursor += words;
  return own->cursor - words;
}

/* The first field comes off the stack first. */
static inline void push_young(promoter *own, word *first, size_t count) {
  for (word *field = first + count; field-- > first;)
    if (is_young(*field)) vector_push(&own->pending, (word)field);
}

static inline word *copy_object(promoter *own, word *object) {
  size_t words, pointers;
  __builtin_prefetch(object - NEIGHBOUR_WORDS, 1);
  __builtin_prefetch(object + NEIGHBOUR_WORDS, 1);
  if (likely(is_plain_block(object[HEADER], &words, &pointers))) {
    word *start = allocate_old(own, words);
    copy_block(start, object - 1, words);
    push_young(own, start + 1, pointers);
    return start + 1;
  }
  word *start = object_start(object);
  words = object_words(object);
  word *copy = (word *)memcpy(allocate_old(own, words), start, words * sizeof(word)) + (object - start);
  elements row = object_elements(copy);
  for (size_t index = row.pointers > 0 ? row.length : 0; index-- > 0;)
    push_young(own, row.first + index * row.stride, row.pointers);
  return copy;
}

static inline bool leads_into(word *field, range part) {
  return heap_index((word *)READ(field)) - part.start < part.end - part.start;
}

static inline void promote(promoter *own, word *field, range part) {
  word *object = (word *)*field;
  if (!leads_into(field, part) || object[HEADER] & HEADER_PINNED)
    return vector_push(&own->deferred, (word)field);
  if (!(object[HEADER] & HEADER_FORWARDED))
    object[HEADER] = (word)copy_object(own, object) | HEADER_FORWARDED;
  WRITE(field, object[HEADER] - HEADER_FORWARDED);
}

/* Two threads of one domain may both be members, and then the first gets the part. */
static range claim_part(void) {
  if (!mlc_this_thread) return (range){0, 0};
  mlc_crew_lock();
  range part = mlc_this_thread->domain->part;
  mlc_this_thread->domain->part = (range){0, 0};
  mlc_crew_unlock();
  return part;
}

static void promote_own_part(void) {
  promoter own = {0};
  range part = claim_part();
  for (size_t i = 0; i < roots->length; i++) {
    if (leads_into((word *)roots->items[i], part)) vector_push(&own.pending, roots->items[i]);
    while (own.pending.length > 0) promote(&own, (word *)vector_pop(&own.pending), part);
  }
  mlc_crew_lock();
  close_hole(&own);
  while (own.deferred.length > 0) vector_push(&all_deferred, vector_pop(&own.deferred));
  mlc_crew_unlock();
  free(own.pending.items);
  free(own.deferred.items);
  mlc_crew_close();
}

void mlc_crew_promote(vector *fields) {
  roots = fields;
  mlc_crew_run(promote_own_part, &(vector){0});
  while (all_deferred.length > 0) vector_push(fields, vector_pop(&all_deferred));
  mlc_vector_reset(&all_deferred);
}
