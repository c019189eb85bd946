/* Backtraces, in a program that was compiled with -g.

   Before each call that keeps its caller's frame, and before each raise, generated code stores the
   number of that site at its own depth in mlc_trace_stack. Returning pops nothing. So when a handler
   gets an exception, the sites above its depth are the way that the exception came.

   A site is one frame of the source. It names the next one out, if it was inlined there.

   Each thread and each fiber has a stack of sites of its own, whose depths start at 0. */
#include "fibers/fiber.h"
#include "io/io.h"
#include <stdlib.h>

enum { LONGEST_TRACE = 1024 };

/* src/opt/backtraces/table.rs writes these. Site 0 stands for none, and its `outer` counts them. */
typedef struct {
  uint32_t outer, kind, is_inlined;
  /* Offsets of texts from the start of the table. A site that is not shown has no file. */
  uint32_t name, file;
  uint32_t line, column, end_line, end_column, end_offset;
} site;

typedef struct {
  uint32_t *sites;
  size_t length, limit;
} trace;

uint32_t *mlc_trace_stack;
uint64_t mlc_trace_depth;

static const site *sites;
static uint32_t final_sites[LONGEST_TRACE];
static trace final = {final_sites, 0, LONGEST_TRACE};

static _Atomic enum { UNDECIDED, OFF, ON } recording;
/* How the exception that is on its way was raised. One from C or the stack's guard says nothing. */
static _Thread_local enum { UNANNOUNCED, TRACED, UNTRACED } flight;

static trace *latest(void) {
  static _Thread_local uint32_t own_sites[LONGEST_TRACE];
  static _Thread_local trace own = {.limit = LONGEST_TRACE};
  own.sites = own_sites;
  return &own;
}

bool mlc_trace_is_recording(void) {
  if (recording != UNDECIDED) return recording == ON;
  recording = OFF;
  const char *option = getenv("OCAMLRUNPARAM");
  if (!option) option = getenv("CAMLRUNPARAM");
  for (; option && *option; option += strcspn(option, ","), option += *option == ',')
    if (*option == 'b') recording = option[1] != '=' || atoi(option + 2) != 0 ? ON : OFF;
  return recording == ON;
}

void mlc_trace_record(bool is_wanted) {
  if (is_wanted != mlc_trace_is_recording()) latest()->length = 0;
  recording = is_wanted ? ON : OFF;
}

uint32_t *mlc_trace_create_stack(void) {
  if (!sites) return NULL;
  uint32_t *stack = calloc(2 * MLC_TRACE_DEPTH, sizeof *stack);
  if (!stack) mlc_exit_fatally("Out_of_memory");
  return stack;
}

void mlc_trace_start(const site *table) {
  sites = table;
  mlc_trace_stack = mlc_main_fiber.sites = mlc_trace_create_stack();
  if (state_in_ml()) state_in_ml()->trace_stack = mlc_trace_stack;
  mlc_trace_is_recording();
}

/* ---- Recording ---- */

/* The outermost frames have a place each, and deeper ones share a ring. */
static uint32_t site_at_depth(const uint32_t *stack, size_t depth) {
  return stack[smaller(depth, MLC_TRACE_DEPTH + depth % MLC_TRACE_DEPTH)];
}

/* Adds the frames of a stack, innermost first, down to `end` at the depth `floor`. */
static void add_frames(trace *trace, const uint32_t *stack, size_t depth, size_t floor,
                       uint32_t end) {
  while (depth-- > floor && trace->length < trace->limit) {
    uint32_t last = depth == floor ? end : 0;
    for (uint32_t id = site_at_depth(stack, depth); id && id != last; id = sites[id].outer)
      if (sites[id].file && trace->length < trace->limit) trace->sites[trace->length++] = id;
  }
}

void mlc_trace_raise(mlc_object *exception, int64_t id) {
  if (recording != ON) return;
  flight = sites[id].kind == MLC_SITE_UNTRACED_RAISE ? UNTRACED : TRACED;
  if (flight == UNTRACED) return;
  bool is_same = exception == mlc_exception_notes()->traced;
  if (sites[id].kind != MLC_SITE_RERAISE || !is_same) latest()->length = 0;
  mlc_exception_notes()->traced = exception;
}

void mlc_trace_catch(mlc_object *exception, int64_t depth, int64_t handler) {
  if (recording != ON) return;
  if (flight == UNANNOUNCED) mlc_trace_raise(exception, 0);
  const mlc_thread_state *own = state_in_ml();
  if (flight == TRACED)
    add_frames(latest(), own ? own->trace_stack : mlc_trace_stack,
               own ? own->trace_depth : mlc_trace_depth, depth, sites[handler].outer);
  flight = UNANNOUNCED;
}

void mlc_trace_uncaught(mlc_object *exception) {
  if (!sites) return;
  mlc_trace_catch(exception, 0, 0);
  final.length = latest()->length;
  memcpy(final.sites, latest()->sites, latest()->length * sizeof *latest()->sites);
  mlc_trace_stack = mlc_main_fiber.sites;
  mlc_trace_depth = 0;
}

/* ---- A trace as the library holds it: a string of site numbers ---- */

static mlc_string *string_of_trace(const trace *trace) {
  return mlc_io_string(trace->sites, trace->length * sizeof *trace->sites);
}

mlc_string *mlc_trace_latest(void) { return string_of_trace(latest()); }
mlc_string *mlc_trace_final(void) { return string_of_trace(&final); }

/* The frames of a fiber, and if it is running those of its parents. */
static mlc_string *callstack(const fiber *innermost, int64_t most) {
  if (!sites || most <= 0) return mlc_string_create(0);
  for (size_t limit = LONGEST_TRACE;; limit *= 2) {
    trace stack = {malloc(limit * sizeof *stack.sites), 0, smaller(limit, most)};
    if (!stack.sites) mlc_raise_out_of_memory();
    for (const fiber *each = innermost; each; each = innermost->is_running ? each->parent : NULL)
      add_frames(&stack, each->sites, each->trace_depth, 0, 0);
    mlc_string *whole = stack.length < limit ? string_of_trace(&stack) : NULL;
    free(stack.sites);
    if (whole) return whole;
  }
}

mlc_string *mlc_trace_callstack(int64_t most) {
  mlc_running_fiber->trace_depth = mlc_trace_depth;
  return callstack(mlc_running_fiber, most);
}

mlc_string *mlc_value_fiber_callstack(word *handle, int64_t most) {
  return callstack(fiber_of(handle), most);
}

void mlc_trace_restore(mlc_object *exception, const mlc_string *saved) {
  mlc_exception_notes()->traced = exception;
  latest()->length = smaller(mlc_length(saved) / sizeof *latest()->sites, LONGEST_TRACE);
  memcpy(latest()->sites, saved->data, latest()->length * sizeof *latest()->sites);
}

/* ---- Showing ---- */

/* A number that another program made, and this one read, may name nothing. */
static const site *known_site(int64_t id) {
  return sites && id > 0 && id < sites[0].outer && sites[id].file ? &sites[id] : NULL;
}

static const char *text_at(uint32_t offset) { return (const char *)sites + offset; }

static bool is_raise(const site *place) {
  return place && (place->kind == MLC_SITE_RAISE || place->kind == MLC_SITE_RERAISE);
}

bool mlc_trace_is_known(int64_t id) { return known_site(id); }
bool mlc_trace_is_raise(int64_t id) { return is_raise(known_site(id)); }

/* The rest take a known site. A field is counted from the start of a site. */
int64_t mlc_trace_number(int64_t id, int64_t field) { return ((uint32_t *)&sites[id])[field]; }

mlc_string *mlc_trace_text(int64_t id, int64_t field) {
  return mlc_io_from_c(text_at(mlc_trace_number(id, field)));
}

static void print_site(FILE *out, size_t position, int64_t id) {
  static const char *const verbs[2][2] = {{"Called from", "Raised by primitive operation at"},
                                          {"Re-raised at", "Raised at"}};
  const site *place = known_site(id);
  fputs(verbs[is_raise(place)][position == 0], out);
  if (!place) {
    fputs(" unknown location", out);
    return;
  }
  fprintf(out, " %s in file \"%s\"%s, ", text_at(place->name), text_at(place->file),
          place->is_inlined ? " (inlined)" : "");
  if (place->end_line == place->line)
    fprintf(out, "line %u", place->line);
  else
    fprintf(out, "lines %u-%u", place->line, place->end_line);
  fprintf(out, ", characters %u-%u", place->column, place->end_column);
}

mlc_string *mlc_trace_line(int64_t position, int64_t id) {
  char *text;
  size_t length;
  FILE *out = open_memstream(&text, &length);
  if (!out) mlc_raise_out_of_memory();
  print_site(out, position, id);
  fclose(out);
  mlc_string *line = mlc_io_string(text, length);
  free(text);
  return line;
}

bool mlc_trace_print_final(FILE *out) {
  for (size_t i = 0; i < final.length; i++) {
    print_site(out, i, final.sites[i]);
    fputc('\n', out);
  }
  return final.length > 0;
}
