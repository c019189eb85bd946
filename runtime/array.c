/* Creates and copies arrays, whose sizes are known only at run time. */
#include "gc/heap.h"
#include "run.h"

/* A larger array goes straight to the old space, and is never copied. */
#define LARGEST_YOUNG_WORDS WORDS(32 * KIB)
/* More than any heap holds, yet too few for a size in bytes to overflow. */
#define TOO_MANY_ELEMENTS ((uint64_t)1 << 48)

#define STRING_HEADER (MLC_HEADER_ARRAY | 1 << MLC_SIZE_SHIFT)

mlc_array *mlc_array_create(uint64_t header, int64_t length) {
  if ((uint64_t)length >= TOO_MANY_ELEMENTS) return NULL;
  size_t words = array_words(header, length);
  word *object =
      words <= LARGEST_YOUNG_WORDS ? mlc_nursery_allocate(words) : mlc_allocate_large(words);
  if (!object) return NULL;
  /* The last word holds a string's terminator. */
  object[words - 1] = 0;
  if (header_pointers(header) > 0) memset(object, 0, words * sizeof(word));
  mlc_array *array = (mlc_array *)object;
  array->header = header;
  array->doubled_length = 2 * length;
  return array;
}

mlc_array *mlc_string_create(int64_t length) {
  mlc_array *string = mlc_array_create(STRING_HEADER, length);
  if (!string) mlc_raise_out_of_memory();
  return string;
}

static void remember_young(word *first, word *end) {
  for (word *field = first; field < end; field++)
    if (is_young(*field)) mlc_remember((mlc_object **)field);
}

void mlc_array_blit(mlc_array *from, int64_t from_index, mlc_array *to, int64_t to_index,
                    int64_t count) {
  size_t size = header_size(to->header);
  memmove(to->data + to_index * size, from->data + from_index * size, count * size);
  if (!is_young((word)to)) visit_elements((word *)to, to_index, count, remember_young);
}
