/* Walks the program's frames. A return address leads to the stack map of its call, which gives the
   frame's size, and so the next return address. src/llvm/roots/table.rs describes the maps. */
#include "../run.h"
#include "c_roots.h"
#include "heap.h"
#include <stdio.h>
#include <stdlib.h>

typedef struct {
  uint32_t function, return_offset, layout_start;
} call;

uintptr_t *mlc_last_return, *mlc_last_frame;

typedef struct {
  word return_address;
  const frame_layout *layout;
} entry;

/* A hash table of the calls, by return address. It is built for the first collection. */
static entry *calls;
static int table_bits;

/* The entry that has this address, or the empty one where it belongs. */
static entry *entry_for(word address) {
  size_t index = spread(address, table_bits);
  while (calls[index].return_address && calls[index].return_address != address)
    index = (index + 1) & (((size_t)1 << table_bits) - 1);
  return &calls[index];
}

static void add_calls(const mlc_frame_table *table) {
  const call *first = (const call *)(table->maps + 1);
  for (const call *site = first; site < first + table->maps[0]; site++) {
    word address = (word)table->functions[site->function] + site->return_offset;
    *entry_for(address) = (entry){address, (const void *)(table->maps + site->layout_start)};
  }
}

static void build_table(void) {
  const mlc_program *program = mlc_running_program;
  size_t count = 0;
  for (int64_t i = 0; i < program->part_count; i++) count += program->frame_tables[i]->maps[0];
  table_bits = 64 - __builtin_clzll(count + count / 2 + 1);
  calls = calloc((size_t)1 << table_bits, sizeof *calls);
  if (!calls) mlc_exit_fatally("Out_of_memory");
  for (int64_t i = 0; i < program->part_count; i++) add_calls(program->frame_tables[i]);
}

void mlc_frames_forget(void) {
  free(calls);
  calls = NULL;
}

static const frame_layout *layout_at(word address) {
  const frame_layout *layout = entry_for(address)->layout;
  if (!layout) {
    fprintf(stderr, "Internal error in the stack: the call before %p has no map.\n",
            (void *)address);
    abort();
  }
  return layout->size == MLC_NO_SLOT ? NULL : layout;
}

frame mlc_frame_at(word *last_return, word *last_frame, const callback *callback) {
  if (!last_frame) return (frame){0};
  if (!calls) build_table();
  return (frame){layout_at(*last_return), last_frame, last_return, callback};
}

frame mlc_frame_innermost(void) {
  return mlc_frame_at(mlc_last_return, mlc_last_frame, mlc_c_state.callbacks);
}

/* From the outermost frame of a callback to the frame that called its stub. */
static void step_over_stub(frame *frame) {
  frame->slots = frame->callback->last_frame;
  frame->link = frame->callback->last_return;
  frame->layout = layout_at(*frame->link);
  frame->callback = frame->callback->outer;
}

void mlc_frame_step_out(frame *frame) {
  word address = *frame->link;
  frame->slots += frame->layout->size;
#ifdef __x86_64__
  frame->link = frame->slots++;
#else
  /* The frame pointer is saved below the return address, and points to the next such pair. */
  frame->link = (word *)frame->link[-1] + 1;
#endif
  /* A recursion has the same call in frame after frame. */
  if (*frame->link == address) return;
  frame->layout = layout_at(*frame->link);
  /* In a thread that C started, no frame lies beyond the first callback. */
  if (!frame->layout && frame->callback && frame->callback->last_frame) step_over_stub(frame);
}
