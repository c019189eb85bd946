/* New values, and what stubs read of them through functions. */
#include "../caml/custom.h"
#include "../gc/heap.h"
#include "stubs.h"

static inline value or_raise(mlc_object *object) {
  if (unlikely(!object)) caml_raise_out_of_memory();
  return (value)object;
}

/* ---- Blocks ---- */

value caml_atom(tag_t tag) { return (value)mlc_block_create(tag, 0); }

/* The start of room for an object, taken as generated code takes it. */
static inline word *bump(size_t words) {
  size_t bytes = Bsize_wsize(words);
  char *top = mlc_heap_top - bytes;
  if (unlikely(top < mlc_heap_limit)) top = mlc_refill(top, bytes);
  mlc_heap_top = top;
  return (word *)top - 1;
}

static inline value new_young_block(mlsize_t fields, tag_t tag) {
  word *start = bump(1 + fields);
  *start = fields << MLC_FIELDS_SHIFT | tag;
  return Val_hp(start);
}

static inline bool is_small(mlsize_t fields, tag_t tag) {
  return fields - 1 < Max_young_wosize && tag != String_tag;
}

value caml_alloc_small(mlsize_t fields, tag_t tag) {
  if (likely(is_small(fields, tag))) return new_young_block(fields, tag);
  return or_raise(mlc_block_create(tag, fields));
}

value caml_alloc(mlsize_t fields, tag_t tag) {
  if (unlikely(!is_small(fields, tag))) return or_raise(mlc_block_create(tag, fields));
  value block = new_young_block(fields, tag);
  if (holds_values(tag))
    for (mlsize_t i = 0; i < fields; i++) Field(block, i) = Val_unit;
  return block;
}

value caml_alloc_tuple(mlsize_t fields) { return caml_alloc(fields, 0); }

/* The collector alone decides which objects start old. */
value caml_alloc_shr(mlsize_t fields, tag_t tag) { return caml_alloc(fields, tag); }
value caml_alloc_shr_check_gc(mlsize_t fields, tag_t tag) { return caml_alloc(fields, tag); }
value caml_alloc_shr_noexc(mlsize_t fields, tag_t tag) {
  return (value)mlc_block_create(tag, fields);
}
value caml_check_urgent_gc(value kept) { return kept; }

static inline value block_of(tag_t tag, mlsize_t count, value *fields) {
  CAMLparamN(fields, count);
  value block = new_young_block(count, tag);
  memcpy(Op_val(block), fields, count * sizeof(value));
  CAMLreturn(block);
}

#define BLOCK_OF(...)                                                                              \
  value fields[] = {__VA_ARGS__};                                                                  \
  return block_of(tag, sizeof fields / sizeof(value), fields)

/* clang-format off */
value caml_alloc_1(tag_t tag, value a) { BLOCK_OF(a); }
value caml_alloc_2(tag_t tag, value a, value b) { BLOCK_OF(a, b); }
value caml_alloc_3(tag_t tag, value a, value b, value c) { BLOCK_OF(a, b, c); }
value caml_alloc_4(tag_t tag, value a, value b, value c, value d) { BLOCK_OF(a, b, c, d); }
value caml_alloc_5(tag_t tag, value a, value b, value c, value d, value e) {
  BLOCK_OF(a, b, c, d, e);
}
value caml_alloc_6(tag_t tag, value a, value b, value c, value d, value e, value f) {
  BLOCK_OF(a, b, c, d, e, f);
}
value caml_alloc_7(tag_t tag, value a, value b, value c, value d, value e, value f, value g) {
  BLOCK_OF(a, b, c, d, e, f, g);
}
value caml_alloc_8(tag_t tag, value a, value b, value c, value d, value e, value f, value g,
                   value h) {
  BLOCK_OF(a, b, c, d, e, f, g, h);
}
value caml_alloc_9(tag_t tag, value a, value b, value c, value d, value e, value f, value g,
                   value h, value i) {
  BLOCK_OF(a, b, c, d, e, f, g, h, i);
}
/* clang-format on */

value caml_alloc_some(value contents) { return caml_alloc_1(Tag_some, contents); }

int caml_convert_flag_list(value list, const int *bits) {
  int all = 0;
  for (; list != Val_emptylist; list = Field(list, 1)) all |= bits[Int_val(Field(list, 0))];
  return all;
}

value caml_hash_variant(const char *name) {
  uint32_t hash = 0;
  for (; *name; name++) hash = 223 * hash + (unsigned char)*name;
  /* 31 bits, with a sign. */
  return (int32_t)(hash << 1 | 1);
}

/* ---- Arrays ---- */

value caml_alloc_float_array(mlsize_t length) {
  return caml_alloc(length, length == 0 ? 0 : Double_array_tag);
}

value caml_alloc_array(value (*convert)(const char *), const char *const *items) {
  CAMLparam0();
  CAMLlocal1(array);
  mlsize_t length = 0;
  while (items[length]) length++;
  array = caml_alloc(length, 0);
  for (mlsize_t i = 0; i < length; i++) Store_field(array, i, convert(items[i]));
  CAMLreturn(array);
}

value caml_copy_string_array(const char *const *items) {
  return caml_alloc_array(caml_copy_string, items);
}

mlsize_t caml_array_length(value array) { return Wosize_val(array); }

int caml_is_double_array(value array) { return Tag_val(array) == Double_array_tag; }

/* ---- Strings ---- */

mlsize_t caml_string_length(value string) { return mlc_length((mlc_string *)string); }

int caml_string_is_c_safe(value string) {
  return strlen(String_val(string)) == caml_string_length(string);
}

value caml_alloc_string(mlsize_t length) {
  if (length >= Bsize_wsize(Max_young_wosize)) return or_raise(mlc_array_create(String_tag, length));
  return (value)start_string(bump(string_words(length)), length);
}

value caml_alloc_initialized_string(mlsize_t length, const char *bytes) {
  value string = caml_alloc_string(length);
  if (length > 0) memcpy(Bp_val(string), bytes, length);
  return string;
}

value caml_copy_string(const char *text) {
  return caml_alloc_initialized_string(strlen(text), text);
}

/* The arguments may point into the heap, so the text is finished before anything is allocated. */
value caml_alloc_sprintf(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  size_t length = vsnprintf(NULL, 0, format, arguments);
  va_end(arguments);
  char *text = caml_stat_alloc(length + 1);
  va_start(arguments, format);
  vsnprintf(text, length + 1, format, arguments);
  va_end(arguments);
  value string = caml_alloc_initialized_string(length, text);
  free(text);
  return string;
}

/* ---- Numbers and other custom blocks ---- */

value caml_copy_double(double number) {
  value box = new_young_block(Double_wosize, Double_tag);
  Store_double_val(box, number);
  return box;
}

static inline value box_integer(const struct custom_operations *operations, int64_t number) {
  value box = new_young_block(2, Custom_tag);
  Custom_ops_val(box) = operations;
  memcpy(Data_custom_val(box), &number, sizeof number);
  return box;
}

value caml_copy_int32(int32_t number) { return box_integer(&mlc_int32_operations, number); }
value caml_copy_int64(int64_t number) { return box_integer(&mlc_int64_operations, number); }
value caml_copy_nativeint(intnat number) { return box_integer(&mlc_nativeint_operations, number); }

/* To the collector, all that dead blocks may hold of a resource is like this much memory. */
#define WHOLE_RESOURCE_BYTES (8 * MIB)

static size_t bytes_worth(mlsize_t used, mlsize_t most) {
  if (used == 0) return 0;
  return used >= most ? WHOLE_RESOURCE_BYTES : (double)used / most * WHOLE_RESOURCE_BYTES;
}

value caml_alloc_custom_mem(const struct custom_operations *operations, uintnat bytes,
                            mlsize_t outside_bytes) {
  if (outside_bytes > 0) mlc_expect_outside_bytes(outside_bytes);
  value block = caml_alloc_small(1 + Wsize_bsize(bytes + sizeof(value) - 1), Custom_tag);
  Custom_ops_val(block) = operations;
  if (operations->finalize || outside_bytes > 0)
    mlc_finalise_custom((mlc_object *)block, (void (*)(mlc_object *))(word)operations->finalize,
                        outside_bytes);
  return block;
}

value caml_alloc_custom(const struct custom_operations *operations, uintnat bytes, mlsize_t used,
                        mlsize_t most) {
  return caml_alloc_custom_mem(operations, bytes, bytes_worth(used, most));
}

value caml_alloc_final(mlsize_t words, final_fun finalise, mlsize_t used, mlsize_t most) {
  /* One for each finaliser that has been seen. */
  static struct known {
    struct custom_operations operations;
    struct known *next;
  } *first;
  struct known *known = first;
  while (known && known->operations.finalize != finalise) known = known->next;
  if (!known) {
    known = caml_stat_alloc(sizeof *known);
    *known = (struct known){{.identifier = "_final", .finalize = finalise}, first};
    first = known;
  }
  return caml_alloc_custom(&known->operations, Bsize_wsize(words), used, most);
}

/* These never collect, so they only count. */
void caml_alloc_dependent_memory(mlsize_t bytes) { mlc_count_outside_bytes(bytes); }

void caml_adjust_gc_speed(mlsize_t used, mlsize_t most) {
  mlc_count_outside_bytes(bytes_worth(used, most));
}

void caml_adjust_minor_gc_speed(mlsize_t used, mlsize_t most) { caml_adjust_gc_speed(used, most); }

/* The count starts again at each major collection. */
void caml_free_dependent_memory(mlsize_t bytes) { (void)bytes; }
