/* The major collection: clears the old space's bitmap, then sets the bits of every word of every
   reachable object. Nothing moves, and no object is written to. */
#include "heap.h"

/* An object waits in a queue of this length while its cache line is fetched. */
enum { QUEUE_LENGTH = 16 };
/* Arrays are scanned this many elements at a time, which keeps the mark stack short. */
enum { SLICE_LENGTH = 512 };

/* Old objects that are reachable, and perhaps already marked. */
static vector pending;
/* Pairs of a marked array and the index of its first element that is not scanned. */
static vector slices;

static void push_fields(pointer_fields fields) {
  FOR_EACH_FIELD (field, fields) {
    if (space_contains(&mlc_heap.old, heap_index((word *)*field))) vector_push(&pending, *field);
  }
}

static void scan_slice(word *array, size_t first) {
  size_t length = smaller(array_length(array) - first, SLICE_LENGTH);
  push_fields(element_fields(array, first, length));
  if (first + length < array_length(array)) {
    vector_push(&slices, first + length);
    vector_push(&slices, (word)array);
  }
}

__attribute__((noinline)) static void mark_array(word *array) {
  size_t start = heap_index(array), words = object_words(array);
  bitmap_fill(mlc_heap.used, start, start + words, true);
  mlc_heap.old.used_words += words;
  if (header_pointers(array[0]) > 0) scan_slice(array, 0);
}

static void mark_pending(void) {
  uint64_t *used = mlc_heap.used;
  const word base = (word)mlc_heap.base, old_start = (word)(mlc_heap.base + mlc_heap.old.start);
  const word old_bytes = (mlc_heap.old.frontier - mlc_heap.old.start) * sizeof(word);
  word *queue[QUEUE_LENGTH];
  size_t entered = 0, left = 0, block_words = 0, length = pending.length;
  for (;;) {
    while (length > 0 && entered - left < QUEUE_LENGTH) {
      word *object = (word *)pending.items[--length];
      __builtin_prefetch(object);
      __builtin_prefetch(object + 3);
      __builtin_prefetch(&used[WORDS((word)object - base) / 64]);
      queue[entered++ % QUEUE_LENGTH] = object;
    }
    if (entered == left) break;
    word *object = queue[left++ % QUEUE_LENGTH];
    size_t start = WORDS((word)object - base);
    if (bitmap_get(used, start)) continue;
    word header = object[0];
    if (unlikely(header & MLC_HEADER_ARRAY)) {
      pending.length = length;
      mark_array(object);
      length = pending.length;
      continue;
    }
    bitmap_fill(used, start, start + header_size(header), true);
    block_words += header_size(header);
    if (unlikely(length + MLC_COUNT_MASK > pending.capacity)) {
      pending.length = length;
      mlc_vector_grow(&pending, MLC_COUNT_MASK);
    }
    word *items = pending.items;
    for (size_t i = header_pointers(header); i > 0; i--) {
      word child = items[length] = object[i];
      length += child - old_start < old_bytes;
    }
  }
  pending.length = 0;
  mlc_heap.old.used_words += block_words;
}

static void push_object_fields(word *object) { push_fields(object_fields(object)); }

static void remember_if_live(pointer_fields fields) {
  FOR_EACH_FIELD (field, fields) {
    if (bitmap_get(mlc_heap.used, heap_index(field))) mlc_remember_run(field, 1);
  }
}

void mlc_major_collect(stack_words stack) {
  mlc_promotion_close();
  mlc_find_stack_objects(stack, &mlc_heap.old, &pending);
  mlc_space_clear(&mlc_heap.old);
  mlc_visit_roots(push_fields);
  /* After a minor collection the nursery holds only pinned objects, and they are all live. */
  mlc_space_walk(&mlc_heap.young, push_object_fields);
  mark_pending();
  while (slices.length > 0) {
    word *array = (word *)vector_pop(&slices);
    scan_slice(array, vector_pop(&slices));
    mark_pending();
  }
  mlc_remembered_drain(remember_if_live);
  mlc_vector_reset(&pending);
  mlc_statistics.major_collections++;
}
