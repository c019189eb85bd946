/* The minor collection. Young objects that the stack names are pinned: they stay where they are,
   and stay young. Every other live young object is promoted, that is, copied to the old space.
   Copying is depth first, first field first, which lays out lists and trees in the order in which
   programs usually read them. */
#include "heap.h"
#include "../run.h"

/* Promotion fills holes of these sizes by bumping a pointer. */
#define SMALLEST_HOLE_WORDS 8
#define LARGEST_HOLE_WORDS WORDS(32 * KIB)
#define NEIGHBOUR_WORDS 16
/* Other domains help only if the last collection promoted this much. */
#define LEAST_SHARED_WORDS WORDS(64 * KIB)

static word *hole_cursor, *hole_end;
/* Fields that point to young objects and have yet to be updated. */
static vector pending;
/* While this is set, the fields from which promotion starts are kept here, for a crew. */
static vector *gathered;

void mlc_promotion_close(void) {
  if (hole_cursor != hole_end)
    mlc_space_give_back(&mlc_heap.old, (range){heap_index(hole_cursor), heap_index(hole_end)});
  hole_cursor = hole_end = NULL;
}

range mlc_promotion_hole(size_t words, size_t most) {
  range hole = mlc_space_take(&mlc_heap.old, larger(words, SMALLEST_HOLE_WORDS), most);
  if (hole.start == hole.end) mlc_exit_fatally("Out_of_memory");
  return hole;
}

static word *allocate_old(size_t words) {
  if ((size_t)(hole_end - hole_cursor) < words) {
    if (words > LARGEST_SMALL_WORDS) return mlc_heap.base + mlc_promotion_hole(words, words).start;
    mlc_promotion_close();
    range hole = mlc_promotion_hole(words, LARGEST_HOLE_WORDS);
    hole_cursor = mlc_heap.base + hole.start;
    hole_end = mlc_heap.base + hole.end;
  }
  hole_cursor += words;
  return hole_cursor - words;
}

static inline void forward(word *field, word *object, word *copy) {
  object[HEADER] = (word)copy | HEADER_FORWARDED;
  *field = (word)copy;
}

static inline void push_young(word *first, word *end) {
  for (word *field = first; field < end; field++)
    if (is_young(*field)) vector_push(&pending, (word)field);
}

/* Handles whatever the fast path does not: pinned or long objects, and the end of a hole. */
__attribute__((noinline)) static void promote_slowly(word *field, word *object) {
  if (object[HEADER] & HEADER_PINNED) {
    mlc_remember_run(field, field + 1);
    return;
  }
  size_t words = object_words(object);
  word *start = object_start(object);
  word *copy = (word *)memcpy(allocate_old(words), start, words * sizeof(word)) + (object - start);
  forward(field, object, copy);

  size_t first_child = pending.length;
  visit_fields(copy, push_young);
  vector_reverse_from(&pending, first_child);
  /* The fast path needs room for a whole block of fields. */
  vector_reserve(&pending, LARGEST_PLAIN_WORDS);
}

/* Promotes the young object in a field, and all that it reaches. The state of the hole and of the
   pending stack is kept in locals, and written back around the slow path. */
__attribute__((always_inline)) static inline void promote(word *field) {
  const word young_start = mlc_fresh_start, young_size = mlc_fresh_size;
  word *cursor = hole_cursor;
  size_t length = 0;
  word *object = (word *)*field;
  for (;;) {
    word header = object[HEADER];
    /* What was allocated beside a survivor often survives too, on a chain that is yet to be walked.
       This made a sieve of lazy streams over twice as fast. */
    __builtin_prefetch(object - NEIGHBOUR_WORDS, 1);
    __builtin_prefetch(object + NEIGHBOUR_WORDS, 1);
    size_t words, pointers;
    if (likely(is_plain_block(header, &words, &pointers) &&
               (word)cursor + words * sizeof(word) <= (word)hole_end &&
               length + words <= pending.capacity)) {
      word *copy = cursor + 1;
      copy_block(cursor, object - 1, words);
      cursor += words;
      forward(field, object, copy);
      if (pointers > 0) {
        for (size_t i = pointers - 1; i > 0; i--)
          if (points_into(object[i], young_start, young_size))
            pending.items[length++] = (word)(copy + i);
        if (points_into(object[0], young_start, young_size)) {
          field = copy;
          object = (word *)object[0];
          continue;
        }
      }
    } else if (header & HEADER_FORWARDED) {
      *field = header - HEADER_FORWARDED;
    } else {
      hole_cursor = cursor;
      pending.length = length;
      promote_slowly(field, object);
      cursor = hole_cursor;
      length = pending.length;
    }
    if (length == 0) break;
    field = (word *)pending.items[--length];
    object = (word *)*field;
  }
  hole_cursor = cursor;
}

__attribute__((noinline)) static void promote_fields(word *start, word *end) {
  for (word *field = start; field < end;) {
    word *first = field++;
    if (!is_young(*first)) continue;
    if (((word *)*first)[HEADER] & HEADER_PINNED) {
      /* Array.make can leave millions of adjacent fields that point to one pinned object. */
      while (field < end && *field == *first) field++;
      mlc_remember_run(first, field);
    } else if (unlikely(gathered)) {
      vector_push(gathered, (word)first);
    } else {
      promote(first);
    }
  }
}

static void promote_children(word *object) { visit_fields(object, promote_fields); }

static void follow_survivors(word *first, word *end) {
  for (word *root = first; root < end; root++) *root = after_minor(*root);
}

static void keep_pinned(word *object) {
  object[HEADER] &= ~HEADER_PINNED;
  mlc_nursery_keep(object_range(object));
}

static size_t old_words(void) { return mlc_heap.old.used_words - (hole_end - hole_cursor); }

/* A crew starts on the fields that stay where they are, which are nearly all. */
static void promote_from_roots(bool is_shared) {
  static vector fields;
  gathered = is_shared ? &fields : NULL;
  mlc_remembered_drain(promote_fields);
  mlc_visit_roots(promote_fields);
  for (size_t i = 0; i < mlc_pinned.length; i++) promote_children(vector_visit(&mlc_pinned, i));
  mlc_settled_walk(promote_children);
  gathered = NULL;
  if (is_shared) mlc_threads->promote_together(&fields);
  for (size_t i = 0; i < fields.length; i++)
    promote_fields((word *)fields.items[i], (word *)fields.items[i] + 1);
  mlc_vector_reset(&fields);
  mlc_finalisers_visit_young(promote_fields);
  mlc_promote_c_roots(promote_fields);
}

void mlc_minor_collect(void) {
  static size_t promoted;
  size_t old_words_before = old_words();
  mlc_pin_stack_objects();
  promote_from_roots((promoted >= LEAST_SHARED_WORDS || mlc_is_stressed) && has_crew());
  mlc_visit_weak_roots(follow_survivors);
  mlc_finalisers_after_minor();

  mlc_nursery_clear();
  for (size_t i = 0; i < mlc_pinned.length; i++) keep_pinned(vector_visit(&mlc_pinned, i));
  mlc_vector_reset(&pending);
  mlc_statistics.minor_collections++;
  mlc_statistics.pinned_words = mlc_heap.young.used_words;
  promoted = old_words() - old_words_before;
  mlc_statistics.promoted_words += promoted;
}
