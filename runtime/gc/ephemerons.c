/* Ephemerons, which have weak keys, and data that lives only while every key does. A weak array is
   one with no data.

   Only a major collection tells them from other arrays of pointers. It does not scan one that it
   reaches, but hands it here. If a key is not marked yet, the ephemeron waits on it: the key's
   header is put aside, and replaced by the number of the wait. Marking the key then takes the slow
   path, which wakes the ephemeron. So a chain of ephemerons takes linear time, in any order. */
#include "heap.h"

/* Fields. The first is an array's own length. mlc_weak.ml knows these too. */
enum { KEY_COUNT = 1, DATA, FIRST_KEY };

#define EPHEMERON_HEADER                                                                           \
  (HEADER_EPHEMERON | MLC_HEADER_ARRAY | sizeof(word) << MLC_SIZE_SHIFT |                          \
   1 << MLC_POINTERS_SHIFT | MLC_HEADER_SPECIALISED | MLC_ABSTRACT_TAG)

static const word empty_block[2] = {MLC_HEADER_STATIC | MLC_ABSTRACT_TAG};
/* What a key or the data holds when it is not set. */
#define EMPTY ((word)&empty_block[1])
word caml_ephe_none = EMPTY;

/* Those that this collection has reached, and those of them whose data it has yet to consider. */
static vector reached, undecided;

typedef struct {
  word *key, *ephemeron;
  /* The key's own, or the number of an earlier wait. */
  word header;
} waiter;

static vector waiters;

static word *end_of(word *ephemeron) { return ephemeron + 1 + array_length(ephemeron); }

word mlc_value_ephemeron_empty(void) { return EMPTY; }

word *mlc_value_ephemeron_create(int64_t keys) {
  word *ephemeron = (word *)mlc_array_create(EPHEMERON_HEADER, FIRST_KEY - 1 + keys);
  if (!ephemeron) return (word *)EMPTY;
  mlc_tuning.are_deaths_awaited = true;
  ephemeron[KEY_COUNT] = 2 * keys + 1;
  for (word *field = ephemeron + DATA, *end = end_of(ephemeron); field < end; field++)
    *field = EMPTY;
  return ephemeron;
}

void mlc_value_ephemeron_blit(mlc_object *from, int64_t from_key, mlc_object *to, int64_t to_key,
                              int64_t count) {
  mlc_array_blit(from, FIRST_KEY - 1 + from_key, to, FIRST_KEY - 1 + to_key, count);
}

void mlc_ephemeron_reach(word *ephemeron) {
  vector_push(&reached, (word)ephemeron);
  if (is_unmarked(ephemeron[DATA])) vector_push(&undecided, (word)ephemeron);
}

static void wait_on(word *key, word *ephemeron) {
  vector_reserve(&waiters, WORDS(sizeof(waiter)));
  *(waiter *)(waiters.items + waiters.length) = (waiter){key, ephemeron, key[HEADER]};
  key[HEADER] = HEADER_FORWARDED | waiters.length;
  waiters.length += WORDS(sizeof(waiter));
}

void mlc_ephemerons_wake(word *key) {
  while (key[HEADER] & HEADER_FORWARDED) {
    const waiter *latest = (waiter *)(waiters.items + (key[HEADER] - HEADER_FORWARDED));
    vector_push(&undecided, (word)latest->ephemeron);
    key[HEADER] = latest->header;
  }
}

/* A number is boxed anew wherever it is stored, so the death of one box would mean nothing. */
static bool may_die(word *key) {
  return key[HEADER] & HEADER_FORWARDED || !mlc_is_boxed_number(key);
}

static word *first_missing_key(word *ephemeron) {
  for (word *key = ephemeron + FIRST_KEY; key < end_of(ephemeron); key++)
    if (is_unmarked(*key) && may_die((word *)*key)) return (word *)*key;
  return NULL;
}

bool mlc_ephemerons_visit_live_data(run_visitor *visit) {
  bool has_visited = false;
  while (undecided.length > 0) {
    word *ephemeron = (word *)vector_pop(&undecided), *missing = first_missing_key(ephemeron);
    if (missing) {
      wait_on(missing, ephemeron);
    } else {
      visit(ephemeron + DATA, ephemeron + DATA + 1);
      has_visited = true;
    }
  }
  return has_visited;
}

static void clear_dead_keys(word *ephemeron, run_visitor *keep) {
  enum { PREFETCH_DISTANCE = 16 };
  for (word *key = ephemeron + FIRST_KEY, *end = end_of(ephemeron); key < end; key++) {
    if (key + PREFETCH_DISTANCE < end && is_unmarked(key[PREFETCH_DISTANCE]))
      __builtin_prefetch((word *)key[PREFETCH_DISTANCE] + HEADER);
    if (!is_unmarked(*key)) continue;
    if (may_die((word *)*key))
      *key = ephemeron[DATA] = EMPTY;
    else
      keep(key, key + 1);
  }
}

void mlc_ephemerons_clear(run_visitor *keep) {
  /* A dead custom block has yet to be finalised, and needs its header for that. */
  for (size_t i = 0; i < waiters.length; i += WORDS(sizeof(waiter)))
    mlc_ephemerons_wake(((waiter *)(waiters.items + i))->key);
  for (size_t i = 0; i < reached.length; i++) clear_dead_keys(vector_visit(&reached, i), keep);
  mlc_vector_reset(&waiters);
  mlc_vector_reset(&undecided);
  mlc_vector_reset(&reached);
}
