/* The write barrier for stubs, and memory outside the heap. */
#include "../gc/heap.h"
#include "stubs.h"

static inline bool points_from_old_to_young(volatile value *field, value contents) {
  return is_young(contents) && (word)field - mlc_young_start >= mlc_young_size;
}

void caml_modify(volatile value *field, value contents) {
  value previous = *field;
  *field = contents;
  if (points_from_old_to_young(field, contents) && !is_young(previous))
    mlc_remember((mlc_object **)field);
}

int caml_atomic_cas_field(value block, intnat index, value expected, value contents) {
  volatile value *field = &Field(block, index);
  if (!__atomic_compare_exchange_n(field, &expected, contents, false, __ATOMIC_SEQ_CST,
                                   __ATOMIC_SEQ_CST))
    return false;
  if (points_from_old_to_young(field, contents) && !is_young(expected))
    mlc_remember((mlc_object **)field);
  return true;
}

void caml_initialize(volatile value *field, value contents) {
  *field = contents;
  if (points_from_old_to_young(field, contents)) mlc_remember((mlc_object **)field);
}

static void *or_raise(void *memory, size_t bytes) {
  if (!memory && bytes > 0) caml_raise_out_of_memory();
  return memory;
}

void *caml_stat_alloc_noexc(asize_t bytes) { return malloc(bytes); }
void *caml_stat_calloc_noexc(asize_t count, asize_t bytes) { return calloc(count, bytes); }
void *caml_stat_resize_noexc(void *memory, asize_t bytes) { return realloc(memory, bytes); }
char *caml_stat_strdup_noexc(const char *text) { return strdup(text); }
void caml_stat_free(void *memory) { free(memory); }

void *caml_stat_alloc(asize_t bytes) { return or_raise(malloc(bytes), bytes); }
char *caml_stat_strdup(const char *text) { return or_raise(strdup(text), 1); }
void *caml_stat_resize(void *memory, asize_t bytes) {
  return or_raise(realloc(memory, bytes), bytes);
}

void *caml_stat_alloc_aligned_noexc(asize_t bytes, int offset, void **whole) {
  if (bytes > SIZE_MAX - Page_size || !(*whole = malloc(bytes + Page_size))) return NULL;
  return (char *)*whole + -((uintptr_t)*whole + offset) % Page_size;
}

void *caml_stat_alloc_aligned(asize_t bytes, int offset, void **whole) {
  return or_raise(caml_stat_alloc_aligned_noexc(bytes, offset, whole), 1);
}

char *caml_stat_strconcat(int count, ...) {
  va_list parts;
  size_t length = 0;
  va_start(parts, count);
  for (int i = 0; i < count; i++) length += strlen(va_arg(parts, const char *));
  va_end(parts);

  char *whole = caml_stat_alloc(length + 1), *end = whole;
  *end = '\0';
  va_start(parts, count);
  for (int i = 0; i < count; i++) end = stpcpy(end, va_arg(parts, const char *));
  va_end(parts);
  return whole;
}
