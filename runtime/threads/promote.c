/* The copying of a minor collection, as a crew does it. gc/minor.c does the same alone. An item of
   work is a field that points to a young object. Whoever changes that object's header copies it. */
#include "crew.h"
#include "thread.h"
#include <stdlib.h>

/* Small, since the rest of a member's last hole is lost until the next major collection. */
#define HOLE_WORDS WORDS(4 * KIB)

/* The header of an object while it is being copied. */
#define CLAIMED HEADER_FORWARDED

typedef struct {
  vector pending, to_pinned;
  word *cursor, *end;
} promoter;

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
static inline void push_children(promoter *own, word *copy) {
  elements row = object_elements(copy);
  for (size_t index = row.pointers > 0 ? row.length : 0; index-- > 0;) {
    word *element = row.first + index * row.stride;
    for (word *field = element + row.pointers; field-- > element;)
      if (is_young(*field)) vector_push(&own->pending, (word)field);
  }
}

static inline word copy_object(promoter *own, word *object, word header) {
  /* Its size follows from its true header, and for an array its first field. */
  word opening[] = {header, object[0]};
  size_t words = object_words(opening + 1), before = 1 + is_string(header);
  word *copy = allocate_old(own, words) + before;
  if (is_string(header)) copy[HEADER - 1] = object[HEADER - 1];
  copy[HEADER] = header;
  for (size_t i = 0; i < words - before; i++) {
    copy[i] = object[i];
    /* Keeps the C compiler from turning this short loop into a call. */
    __asm__("" : "+r"(i));
  }
  WRITE(object + HEADER, (word)copy | HEADER_FORWARDED);
  push_children(own, copy);
  return (word)copy;
}

/* A field may have been remembered twice, and so be up to date already. */
static inline void promote(promoter *own, word *field) {
  word *object = (word *)READ(field);
  if (!is_young((word)object)) return;
  word header = READ(object + HEADER);
  if (header & HEADER_PINNED) return vector_push(&own->to_pinned, (word)field);
  if (!(header & HEADER_FORWARDED) &&
      __atomic_compare_exchange_n(object + HEADER, &header, CLAIMED, false, __ATOMIC_RELAXED,
                                  __ATOMIC_RELAXED))
    return WRITE(field, copy_object(own, object, header));
  for (int count = 0; header == CLAIMED; header = READ(object + HEADER)) mlc_linger(&count);
  WRITE(field, header - HEADER_FORWARDED);
}

static void promote_share(void) {
  promoter own = {0};
  for (bool had_work = false; mlc_crew_take(&own.pending, had_work); had_work = true) {
    while (own.pending.length > 0) {
      promote(&own, (word *)vector_pop(&own.pending));
      crew_share(&own.pending);
    }
  }
  mlc_crew_lock();
  close_hole(&own);
  for (word *field = own.to_pinned.items; own.to_pinned.length-- > 0; field++)
    mlc_remember_run((word *)*field, (word *)*field + 1);
  mlc_crew_unlock();
  free(own.pending.items);
  free(own.to_pinned.items);
}

void mlc_crew_promote(vector *fields) { mlc_crew_run(promote_share, fields); }
