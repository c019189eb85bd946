/* The checks of stress mode, which make a lost root or a missed barrier fail soon and loudly. */
#include "heap.h"
#include <stdio.h>
#include <stdlib.h>

/* As a word it is neither an int nor a valid address, and as a header it has the collector's bits
   set. */
enum { POISON_BYTE = 0xDA };

void mlc_stress_poison_holes(const space *space) {
  for (size_t from = space->start; from < space->frontier;) {
    range hole = mlc_space_next_hole(space, from);
    memset(mlc_heap.base + hole.start, POISON_BYTE, (hole.end - hole.start) * sizeof(word));
    from = hole.end;
  }
}

static void require(bool holds, const word *address, const char *fault) {
  if (holds) return;
  fprintf(stderr, "Internal error in the heap: the word %#lx at %p %s.\n", (unsigned long)*address,
          (void *)address, fault);
  abort();
}

/* Also notes, in the scratch bitmap, that an object starts here. */
static void verify_header(word *object) {
  const word *place = object + HEADER;
  word header = *place;
  require(!(header & (HEADER_FORWARDED | HEADER_PINNED | MLC_HEADER_STATIC)), place,
          "is not the header of a heap object");
  if (!is_uniform(header) && header_pointers(header) != MLC_WIDE_BLOCK) {
    size_t pointers = header_pointers(header), size = header_size(header);
    require(header & MLC_HEADER_ARRAY ? pointers <= WORDS(size) : pointers < size, place,
            "is a header with more pointers than fields");
  }
  size_t start = heap_index(object_start(object)), end = start + object_words(object);
  require(heap_index(object) < end, place, "is the header of an object with no field");
  require(bitmap_find(mlc_heap.used, start, end, false) == end, place,
          "is the header of an object that overlaps free memory");
  if (is_string(header)) {
    size_t padding = (object[header_fields(header) - 1] >> 56) + 1;
    require(mlc_length((mlc_string *)object) + padding == header_fields(header) * sizeof(word),
            place, "is the header of a string whose padding disagrees with its length");
  }
  bitmap_set(mlc_heap.scratch, heap_index(object));
}

static void verify_fields(word *first, word *end) {
  for (word *field = first; field < end; field++) {
    if (*field % 2 == 1) continue;
    const word *target = (word *)*field;
    if (heap_index(target) < mlc_heap.old.end)
      require(*field % sizeof(word) == 0 && bitmap_get(mlc_heap.scratch, heap_index(target)), field,
              "does not point to a live object");
    else if (*field >= MLC_SMALLEST_ADDRESS)
      require(target[HEADER] & MLC_HEADER_STATIC, field,
              "points outside the heap, but to no static object");
  }
}

/* A frame may also hold an address outside the heap that is no object's, such as one of C's. */
static void verify_stack_roots(word *first, word *end) {
  for (word *root = first; root < end; root++)
    if (heap_index((word *)*root) < mlc_heap.old.end) verify_fields(root, root + 1);
}

static void verify_object(word *object) { visit_fields(object, verify_fields); }

void mlc_stress_verify_heap(void) {
  const space *young = &mlc_heap.young, *old = &mlc_heap.old;
  mlc_promotion_close();
  mlc_space_walk(young, verify_header);
  mlc_space_walk(old, verify_header);
  mlc_settled_walk(verify_header);
  mlc_settled_walk(verify_object);
  mlc_space_walk(young, verify_object);
  mlc_space_walk(old, verify_object);
  mlc_visit_roots(verify_fields);
  mlc_visit_weak_roots(verify_fields);
  mlc_finalisers_visit_all(verify_fields);
  mlc_visit_stack(verify_stack_roots);
  mlc_fibers_visit(verify_stack_roots);
  mlc_visit_c_roots(verify_stack_roots);
  bitmap_fill(mlc_heap.scratch, 0, young->frontier, false);
  bitmap_fill(mlc_heap.scratch, old->start, old->frontier, false);
}
