/* Finds the roots: those of the program and the runtime, and those in the slots of frames.

   A minor collection reads only the frames that have run since the last one. It leaves a mark in a
   slot that the program never reads, and writes again before each call; every recursion has one. So
   a frame that still has its mark has not changed, and nor has any frame beyond it:

     new  new  marked  marked  marked ...
     `- read -'`- the young objects that these name are still in mlc_pinned */
#include "../run.h"
#include "heap.h"
#include <stdlib.h>

/* No address has this bit. A tagged int may, but a marked slot is even. */
#define MARK ((word)1 << 62)

vector mlc_pinned;
/* For each pinned object, the outermost place in the stack that names it. */
static vector holders;
/* The places in new frames that name young objects, innermost first. */
static vector new_holders;

static inline bool is_marked(word slot) { return (slot & (MARK | 1)) == MARK; }

static inline word root_in(const word *slot) { return is_marked(*slot) ? *slot - MARK : *slot; }

/* An object that never leaves its function may lie in the frame. Then its fields are the roots. */
static inline void visit_frame(const frame *frame, run_visitor *visit) {
  const frame_layout *layout = frame->layout;
  for (size_t i = 0; i < layout->group_count; i++) {
    for (uint32_t bits = layout->groups[i].bits; bits; bits &= bits - 1) {
      word *slot = frame->slots + layout->groups[i].first + __builtin_ctz(bits);
      word root = root_in(slot);
      if (unlikely(points_into(root, (word)frame->slots, layout->size * sizeof(word))))
        visit_fields((word *)root, visit);
      else
        visit(slot, slot + 1);
    }
  }
}

static inline void note_young(word *first, word *end) {
  for (word *place = first; place < end; place++)
    if (is_young(*place)) vector_push(&new_holders, (word)place);
}

/* Returns where the frames start that have not changed. */
static word *read_new_frames(frame innermost, word *base) {
  for (frame frame = innermost; frame.layout; mlc_frame_step_out(&frame)) {
    uint32_t index = frame.layout->marked_slot;
    word *slot = index == MLC_NO_SLOT ? NULL : frame.slots + index;
    if (slot && is_marked(*slot)) return frame.slots;
    visit_frame(&frame, note_young);
    if (slot) *slot = *slot % 2 == 0 ? *slot | MARK : MARK;
    mlc_statistics.frames_read++;
  }
  return base;
}

static void reset_pinned(void) {
  mlc_vector_reset(&holders);
  mlc_vector_reset(&mlc_pinned);
}

void mlc_forget_pinned(void) {
  reset_pinned();
  mlc_fibers_forget_pins();
}

void mlc_pin_stack_objects(void) {
  word unchanged = (word)read_new_frames(mlc_frame_innermost(), (word *)mlc_stack_base);
  while (holders.length > 0 && holders.items[holders.length - 1] < unchanged) holders.length--;
  mlc_pinned.length = holders.length;
  if (holders.length == 0) reset_pinned();
  for (size_t i = 0; i < mlc_pinned.length; i++)
    vector_visit(&mlc_pinned, i)[HEADER] |= HEADER_PINNED;

  while (new_holders.length > 0) {
    word *holder = (word *)vector_pop(&new_holders), *object = (word *)root_in(holder);
    if (object[HEADER] & HEADER_PINNED) continue;
    pin_object(object);
    vector_push(&holders, (word)holder);
  }
  mlc_vector_reset(&new_holders);
  mlc_fibers_pin();
}

static void add_pin(pin_list *pins, word *object, size_t depth) {
  if (pins->length == pins->capacity) {
    pins->capacity = 2 * pins->capacity + 2;
    pins->items = realloc(pins->items, pins->capacity * sizeof *pins->items);
    if (!pins->items) mlc_exit_fatally("Out_of_memory");
  }
  pins->items[pins->length].object = object;
  pins->items[pins->length++].depth = depth;
}

/* Another fiber may have pinned an object already, so the scratch bitmap says which this one has. */
void mlc_update_pins(pin_list *pins, frame innermost, word *base) {
  size_t unchanged = base - read_new_frames(innermost, base);
  while (pins->length > 0 && pins->items[pins->length - 1].depth > unchanged) pins->length--;
  if (new_holders.length == 0) return;
  for (size_t i = 0; i < pins->length; i++)
    bitmap_set(mlc_heap.scratch, heap_index(pins->items[i].object));
  while (new_holders.length > 0) {
    word *holder = (word *)vector_pop(&new_holders), *object = (word *)root_in(holder);
    if (bitmap_get(mlc_heap.scratch, heap_index(object))) continue;
    bitmap_set(mlc_heap.scratch, heap_index(object));
    add_pin(pins, object, base - holder);
  }
  for (size_t i = 0; i < pins->length; i++)
    bitmap_clear(mlc_heap.scratch, heap_index(pins->items[i].object));
}

static run_visitor *visit_copy;

static inline void copy_roots(word *first, word *end) {
  for (word *place = first; place < end; place++) {
    word root = root_in(place);
    visit_copy(&root, &root + 1);
  }
}

void mlc_visit_frames(frame innermost, run_visitor *visit) {
  visit_copy = visit;
  for (frame frame = innermost; frame.layout; mlc_frame_step_out(&frame))
    visit_frame(&frame, copy_roots);
}

size_t mlc_stack_words(void) {
  return mlc_fiber_words + (mlc_last_frame ? (word *)mlc_stack_base - mlc_last_frame : 0);
}

void mlc_visit_roots(run_visitor *visit) {
  const mlc_program *program = mlc_running_program;
  for (int64_t i = 0; i < program->root_count; i++) {
    word *first = (word *)program->roots[i].first;
    visit(first, first + program->roots[i].count);
  }
  visit((word *)&mlc_uncaught_exception, (word *)&mlc_uncaught_exception + 1);
  if (mlc_threads) mlc_threads->visit_roots(visit);
}

void mlc_visit_weak_roots(run_visitor *visit) {
  visit((word *)mlc_exception_notes(), (word *)(mlc_exception_notes() + 1));
  if (mlc_threads) mlc_threads->visit_weak_roots(visit);
}
