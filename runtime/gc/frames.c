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

/* A hash table of the calls, by return address. It is built for the first collection. */
static const call **calls;
static int table_bits;

static word return_address(const call *site) {
  return (word)mlc_running_program->functions[site->function] + site->return_offset;
}

/* The entry that has this address, or the empty one where it belongs. */
static const call **entry_for(word address) {
  size_t index = address * 0x9E3779B97F4A7C15 >> (64 - table_bits);
  while (calls[index] && return_address(calls[index]) != address)
    index = (index + 1) & (((size_t)1 << table_bits) - 1);
  return &calls[index];
}

static void build_table(void) {
  const uint32_t *maps = mlc_running_program->maps;
  size_t count = maps[0];
  table_bits = 64 - __builtin_clzll(2 * count + 1);
  calls = calloc((size_t)1 << table_bits, sizeof *calls);
  if (!calls) mlc_exit_fatally("Out_of_memory");
  const call *first = (const call *)(maps + 1);
  for (const call *site = first; site < first + count; site++)
    *entry_for(return_address(site)) = site;
}

static const frame_layout *layout_at(word address) {
  const call *site = *entry_for(address);
  if (!site) {
    fprintf(stderr, "Internal error in the stack: the call before %p has no map.\n",
            (void *)address);
    abort();
  }
  const frame_layout *layout = (const void *)(mlc_running_program->maps + site->layout_start);
  return layout->size == MLC_NO_SLOT ? NULL : layout;
}

frame mlc_frame_at(word *last_return, word *last_frame) {
  if (!last_frame) return (frame){0};
  if (!calls) build_table();
  return (frame){layout_at(*last_return), last_frame, last_return, NULL};
}

frame mlc_frame_innermost(void) {
  frame innermost = mlc_frame_at(mlc_last_return, mlc_last_frame);
  innermost.callback = mlc_c_state.callbacks;
  return innermost;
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
  if (!frame->layout && frame->callback) step_over_stub(frame);
}
