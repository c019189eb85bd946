/* Creates and copies objects whose sizes are known only at run time. */
#include "gc/heap.h"
#include "run.h"

/* More than any heap holds, yet too few for a size in bytes to overflow. */
#define TOO_MANY_ELEMENTS ((uint64_t)1 << 48)

word *mlc_allocate_alone(size_t words) {
  if (words <= LARGEST_YOUNG_WORDS) return mlc_nursery_allocate(words);
  word *start = mlc_allocate_large(words);
  if (unlikely(mlc_sampling) && start)
    mlc_sampling->note(mlc_nursery_sampled_room(), start, start + words, 0, 0);
  return start;
}

word *mlc_allocate(size_t words) {
  return unlikely(mlc_threads) ? mlc_threads->allocate(words) : mlc_allocate_alone(words);
}

void mlc_give_back_below(word *start, word *first_used) {
  sampled_room *sampled = mlc_nursery_sampled_room();
  if (sampled->start == start) sampled->start = first_used;
  if (is_young((word)start)) mlc_heap_top = (char *)(first_used + 1);
  else mlc_space_give_back(&mlc_heap.old, (range){heap_index(start), heap_index(first_used)});
}

static word *create_specialised_array(word header, size_t length) {
  size_t words = array_words(header, length);
  word *start = mlc_allocate(words);
  if (!start) return NULL;
  if (header_pointers(header) > 0) memset(start, 0, words * sizeof(word));
  start[0] = header;
  start[1] = 2 * length;
  return start + 1;
}

static word *create_string(size_t length) {
  word *start = mlc_allocate(string_words(length));
  return start ? start_string(start, length) : NULL;
}

/* A block with no field has no address of its own to point to, so it stays out of the heap. */
static word *empty_block(uint8_t tag) {
  static word headers[256];
  __atomic_store_n(&headers[tag], tag | MLC_HEADER_STATIC, __ATOMIC_RELAXED);
  return &headers[tag] + 1;
}

static word *create_uniform_block(uint8_t tag, size_t fields) {
  if (fields == 0) return empty_block(tag);
  if (tag == MLC_STRING_TAG) return create_string(fields * sizeof(word) - 1);
  word *start = mlc_allocate(1 + fields);
  if (!start) return NULL;
  start[0] = fields << MLC_FIELDS_SHIFT | tag;
  if (holds_values(tag))
    for (size_t i = 1; i <= fields; i++) start[i] = TAGGED_UNIT;
  return start + 1;
}

mlc_object *mlc_block_create(uint64_t tag, int64_t fields) {
  if ((uint64_t)fields >= TOO_MANY_ELEMENTS) return NULL;
  return (mlc_object *)create_uniform_block(header_tag(tag), fields);
}

mlc_object *mlc_array_create(uint64_t header, int64_t length) {
  if ((uint64_t)length >= TOO_MANY_ELEMENTS) return NULL;
  if (is_string(header)) return (mlc_object *)create_string(length);
  if (is_uniform(header)) return mlc_block_create(length == 0 ? 0 : header, length);
  return (mlc_object *)create_specialised_array(header, length);
}

mlc_string *mlc_string_create(int64_t length) {
  mlc_object *string = mlc_array_create(MLC_STRING_TAG, length);
  if (!string) mlc_raise_out_of_memory();
  return (mlc_string *)string;
}

static void remember_young(word *first, word *end) {
  for (word *field = first; field < end; field++)
    if (is_young(__atomic_load_n(field, __ATOMIC_RELAXED))) mlc_remember((mlc_object **)field);
}

/* Another domain must never see half of a pointer, nor a pointer before its object. */
static void move_whole_words(word *to, const word *from, size_t count) {
  for (size_t done = 0; done < count; done++) {
    size_t index = to < from ? done : count - 1 - done;
    __atomic_store_n(to + index, __atomic_load_n(from + index, __ATOMIC_RELAXED), __ATOMIC_RELEASE);
  }
}

void mlc_array_blit(mlc_object *from, int64_t from_index, mlc_object *to, int64_t to_index,
                    int64_t count) {
  elements source = object_elements((word *)from), target = object_elements((word *)to);
  word *place = target.first + to_index * target.stride;
  const word *first = source.first + from_index * target.stride;
  if (unlikely(mlc_threads))
    move_whole_words(place, first, count * target.stride);
  else
    memmove(place, first, count * target.stride * sizeof(word));
  if (!is_young((word)to)) visit_elements(target, to_index, count, remember_young);
}

word mlc_value_copy_object(word *object) {
  word *start = object_start(object);
  size_t words = object_words(object);
  if (words < 2) return (word)object;
  word *room = mlc_allocate(words);
  if (!room) mlc_raise_out_of_memory();
  word *copy = (word *)memcpy(room, start, words * sizeof(word)) + (object - start);
  copy[HEADER] &= ~(word)MLC_HEADER_STATIC;
  if (!is_young((word)copy)) visit_fields(copy, remember_young);
  return (word)copy;
}

/* Weak.get_copy leaves a custom block as it is. */
word mlc_value_shallow_copy(word value) {
  if (!is_object(value)) return value;
  bool is_custom = header_tag(((word *)value)[HEADER]) == MLC_CUSTOM_TAG;
  return is_custom ? value : mlc_value_copy_object((word *)value);
}
