/* Runs the phrases of the toplevel, each of which is a program, on one heap. The collector sees them
   as one program, which has the roots and the stack maps of all. */
#include "gc/heap.h"
#include "io/io.h"
#include "run.h"
#include <string.h>

/* The values that the phrases define, and those that the latest one has handed over to be printed. */
static vector table, shown;

static mlc_program whole;
/* Each range takes two words. The first two ranges are the vectors above. */
static vector roots, frame_tables;

static enum { EXITED, FINISHED, RAISED } outcome;

static mlc_entry *server;
static word request;

static void describe_roots(void) {
  mlc_root_range *ranges = (mlc_root_range *)roots.items;
  ranges[0] = (mlc_root_range){(mlc_object **)table.items, table.length};
  ranges[1] = (mlc_root_range){(mlc_object **)shown.items, shown.length};
  whole.roots = ranges;
  whole.root_count = roots.length / 2;
}

static void add_program(const mlc_program *phrase) {
  while (roots.length < 4) vector_push(&roots, 0);
  for (int64_t i = 0; i < phrase->root_count; i++) {
    vector_push(&roots, (word)phrase->roots[i].first);
    vector_push(&roots, phrase->roots[i].count);
  }
  for (int64_t i = 0; i < phrase->part_count; i++)
    vector_push(&frame_tables, (word)phrase->frame_tables[i]);
  whole = *phrase;
  whole.frame_tables = (const mlc_frame_table *const *)frame_tables.items;
  whole.part_count = frame_tables.length;
  mlc_frames_forget();
}

/* Returns the outcome, and gives the status if that is EXITED. */
static int run(int argc, char **argv, int *status) {
  describe_roots();
  outcome = EXITED;
  mlc_uncaught_exception = NULL;
  *status = mlc_run(&whole, argc, argv);
  return outcome;
}

int mlc_toplevel_run(const mlc_program *phrase, int argc, char **argv, int *status) {
  add_program(phrase);
  shown.length = 0;
  return run(argc, argv, status);
}

static void serve(void) {
  server(request);
  outcome = FINISHED;
}

/* Has the library do something between phrases. What it hands over comes after the phrase's values. */
int mlc_toplevel_ask(int64_t number, int *status) {
  request = number << 1 | 1;
  whole.main = serve;
  return run(mlc_argc, mlc_argv, status);
}

const word *mlc_toplevel_shown(size_t *count) {
  *count = shown.length;
  return shown.items;
}

bool mlc_toplevel_is_filled(size_t place) { return place < table.length && table.items[place]; }

/* ---- What phrases call ---- */

void mlc_toplevel_serve_with(int64_t entry) { server = (mlc_entry *)entry; }

void mlc_toplevel_finish(void) { outcome = FINISHED; }

void mlc_value_toplevel_show(word value) {
  vector_push(&shown, value);
  describe_roots();
}

void mlc_value_toplevel_fail(word exception) {
  mlc_value_toplevel_show(exception);
  outcome = RAISED;
}

word mlc_value_toplevel_last(void) { return shown.items[shown.length - 1]; }

word mlc_value_toplevel_get(int64_t place) { return table.items[place]; }

void mlc_value_toplevel_set(int64_t place, word value) {
  while (table.length <= (size_t)place) vector_push(&table, 0);
  table.items[place] = value;
  describe_roots();
}

/* The handlers are reached through closures, whose code must not poll again on the way. One that
   prints would spoil any text that is being put together. */
bool mlc_toplevel_take_poll(void) {
  if (mlc_text.length > 0) return false;
  mlc_poll_requested = false;
  return true;
}

/* ---- Extensions, which a phrase may meet without knowing their declarations ---- */

static bool is_extension(const word *object) {
  return header_tag(object[HEADER]) == MLC_EXTENSION_TAG;
}

/* The extension as OCaml has it: its slot, or else a block of that and the arguments. */
word mlc_value_extension_as_block(word *extension) {
  if (!is_extension(extension)) return (word)extension;
  size_t count = object_elements(extension).pointers;
  if (count == 1) return extension[0];
  word *block = (word *)mlc_block_create(0, count);
  if (!block) mlc_raise_out_of_memory();
  memcpy(block, object_elements(extension).first, count * sizeof(word));
  return (word)block;
}

/* The id of a slot, or of an extension with no arguments. Otherwise 0, which is no tagged int. */
static word id_of_constant(word value) {
  const word *object = (const word *)value;
  if (value & 1) return 0;
  if (is_extension(object)) return header_pointers(object[HEADER]) == 1 ? id_of_constant(object[0]) : 0;
  bool is_slot = header_tag(object[HEADER]) == MLC_OBJECT_TAG && !(object[0] & 1) &&
                 is_string(((const word *)object[0])[HEADER]);
  return is_slot ? object[1] : 0;
}

/* Each phrase has its own copy of such a constant, and to == they are all one. */
bool mlc_value_is_same_constant(word left, word right) {
  return id_of_constant(left) && id_of_constant(left) == id_of_constant(right);
}
