/* What Obj leaves to C. The library has checked each index. */
#include "marshal/seen.h"
#include "run.h"

bool mlc_value_is_uniform_block(word value) {
  return is_object(value) && is_uniform(((word *)value)[HEADER]);
}

word mlc_value_exception_field(word *exception, int64_t index) {
  return object_elements(exception).first[index];
}

word mlc_value_raw_field(const word *block, int64_t index) { return block[index]; }
void mlc_value_set_raw_field(word *block, int64_t index, word bits) { block[index] = bits; }

static vector pending;

static void push_objects(word *first, word *end) {
  for (word *field = first; field < end; field++)
    if (is_object(*field)) vector_push(&pending, *field);
}

/* The word before a string's header is left out, since OCaml has none. */
int64_t mlc_value_reachable_words(word value) {
  size_t words = 0;
  mlc_stack_require_room();
  mlc_seen_forget();
  begin_walk();
  push_objects(&value, &value + 1);
  while (pending.length > 0) {
    word *object = (word *)vector_pop(&pending);
    if (seen_number(object) != NOT_SEEN) continue;
    words += object_words(object) - is_string(object[HEADER]);
    visit_fields(object, push_objects);
    note_seen(object, 0);
  }
  mlc_seen_forget();
  mlc_vector_reset(&pending);
  return (int64_t)words;
}
