/* The variables of C that hold values: those that CAMLparam lists, and those that are registered.

   A program may register millions of generational roots, so a minor collection reads only those
   that may name a young object. C may list one variable twice, so it must be harmless to visit one
   twice. That is why compaction pins their objects, and does not update them. */
#include "c_roots.h"
#include "../run.h"
#include "heap.h"
#include <stdlib.h>

c_state mlc_c_state;

/* ---- Sets of addresses, by open addressing. Each is between 1/8 and 1/2 full. ---- */

enum { SMALLEST_CAPACITY = 16 };

typedef struct {
  value **places;
  size_t count, capacity;
} root_set;

/* The place that has this root, or the empty one where it belongs. */
static size_t place_for(const root_set *set, const value *root) {
  size_t place = spread((word)root, 32) & (set->capacity - 1);
  while (set->places[place] && set->places[place] != root)
    place = (place + 1) & (set->capacity - 1);
  return place;
}

static void resize(root_set *set, size_t capacity) {
  root_set resized = {calloc(capacity, sizeof(value *)), set->count, capacity};
  if (!resized.places) mlc_exit_fatally("Out_of_memory");
  for (size_t i = 0; i < set->capacity; i++)
    if (set->places[i]) resized.places[place_for(&resized, set->places[i])] = set->places[i];
  free(set->places);
  *set = resized;
}

static void add(root_set *set, value *root) {
  if (2 * set->count >= set->capacity) resize(set, larger(2 * set->capacity, SMALLEST_CAPACITY));
  value **place = &set->places[place_for(set, root)];
  set->count += !*place;
  *place = root;
}

static void drop(root_set *set, const value *root) {
  if (set->count == 0) return;
  size_t place = place_for(set, root);
  if (!set->places[place]) return;
  set->places[place] = NULL;
  set->count--;
  /* A search stops at a gap, so those that follow it are placed afresh. */
  while (set->places[place = (place + 1) & (set->capacity - 1)]) {
    value *moved = set->places[place];
    set->places[place] = NULL;
    set->places[place_for(set, moved)] = moved;
  }
  if (set->capacity > SMALLEST_CAPACITY && 8 * set->count < set->capacity)
    resize(set, set->capacity / 2);
}

static void visit_set(const root_set *set, run_visitor *visit) {
  for (size_t i = 0; i < set->capacity; i++)
    if (set->places[i]) visit((word *)set->places[i], (word *)set->places[i] + 1);
}

/* ---- What stubs call ---- */

/* Each recent root is also generational. */
static root_set ordinary, generational, recent;

void caml_register_global_root(value *root) { add(&ordinary, root); }

void caml_remove_global_root(value *root) { drop(&ordinary, root); }

void caml_modify_generational_global_root(value *root, value contents) {
  *root = contents;
  if (is_young(contents)) add(&recent, root);
}

void caml_register_generational_global_root(value *root) {
  add(&generational, root);
  caml_modify_generational_global_root(root, *root);
}

void caml_remove_generational_global_root(value *root) {
  drop(&generational, root);
  drop(&recent, root);
}

/* ---- What the collector calls ---- */

void mlc_visit_local_roots(const struct caml__roots_block *innermost, run_visitor *visit) {
  for (const struct caml__roots_block *roots = innermost; roots; roots = roots->next)
    for (intnat i = 0; i < roots->ntables; i++)
      visit((word *)roots->tables[i], (word *)roots->tables[i] + roots->nitems);
}

static void visit_changeable(run_visitor *visit) {
  mlc_visit_local_roots(mlc_c_state.ocaml.local_roots, visit);
  if (mlc_running_program->callback) mlc_fibers_visit_stubs(visit);
  visit((word *)&mlc_c_state.raised, (word *)&mlc_c_state.raised + 1);
  visit_set(&ordinary, visit);
}

void mlc_visit_c_roots(run_visitor *visit) {
  visit_changeable(visit);
  visit_set(&generational, visit);
}

void mlc_promote_c_roots(run_visitor *promote) {
  visit_changeable(promote);
  if (recent.count == 0) return;
  root_set promoted = recent;
  recent = (root_set){0};
  visit_set(&promoted, promote);
  /* An object that the stack pins stays young. */
  for (size_t i = 0; i < promoted.capacity; i++)
    if (promoted.places[i] && is_young(*promoted.places[i])) add(&recent, promoted.places[i]);
  free(promoted.places);
}

void mlc_forget_c_frames(void) {
  mlc_c_state.ocaml.local_roots = NULL;
  mlc_c_state.callbacks = NULL;
}
