/* Roots, stores into the heap, and memory outside it. */
#ifndef CAML_MEMORY_H
#define CAML_MEMORY_H

#include "mlvalues.h"
#include "signals.h"

/* ---- Local roots ----
   Any allocation may move any block. So a function lists its variables with CAMLparam and
   CAMLlocal, the collector updates them, and CAMLreturn takes them off the list. */

/* Up to five variables, or one array of them. */
struct caml__roots_block {
  struct caml__roots_block *next;
  intnat ntables, nitems;
  value *tables[5];
};

#define CAML_LOCAL_ROOTS (Caml_state->local_roots)

/* Fills in `roots`, and makes it the head of the list. */
Caml_inline int mlc_push_roots(struct caml__roots_block **list, struct caml__roots_block *roots,
                               intnat length, intnat count, value *a, value *b, value *c, value *d,
                               value *e) {
  roots->next = *list;
  roots->ntables = count;
  roots->nitems = length;
  roots->tables[0] = a;
  if (count > 1) roots->tables[1] = b;
  if (count > 2) roots->tables[2] = c;
  if (count > 3) roots->tables[3] = d;
  if (count > 4) roots->tables[4] = e;
  *list = roots;
  return 0;
}

Caml_inline int mlc_fill_with_unit(value *array, intnat length) {
  while (length > 0) array[--length] = Val_unit;
  return 0;
}

/* Only declarations, so that more of them may follow in any dialect of C. */
#define MLC_ROOTS(name, length, count, a, b, c, d, e)                                              \
  struct caml__roots_block mlc_roots_##name;                                                       \
  CAMLunused int mlc_pushed_##name =                                                               \
      mlc_push_roots(mlc_root_list, &mlc_roots_##name, length, count, a, b, c, d, e)

#define CAMLxparam1(a) MLC_ROOTS(a, 1, 1, &a, 0, 0, 0, 0)
#define CAMLxparam2(a, b) MLC_ROOTS(a, 1, 2, &a, &b, 0, 0, 0)
#define CAMLxparam3(a, b, c) MLC_ROOTS(a, 1, 3, &a, &b, &c, 0, 0)
#define CAMLxparam4(a, b, c, d) MLC_ROOTS(a, 1, 4, &a, &b, &c, &d, 0)
#define CAMLxparam5(a, b, c, d, e) MLC_ROOTS(a, 1, 5, &a, &b, &c, &d, &e)
#define CAMLxparamN(array, length) MLC_ROOTS(array, length, 1, &array[0], 0, 0, 0, 0)
#define CAMLxparamresult(result) MLC_ROOTS(result, 1, 1, &result.data, 0, 0, 0, 0)

/* clang-format off */
#define CAMLparam0() \
  struct caml__roots_block **mlc_root_list = &CAML_LOCAL_ROOTS; \
  CAMLunused struct caml__roots_block *caml__frame = *mlc_root_list
#define CAMLparam1(a) CAMLparam0(); CAMLxparam1(a)
#define CAMLparam2(a, b) CAMLparam0(); CAMLxparam2(a, b)
#define CAMLparam3(a, b, c) CAMLparam0(); CAMLxparam3(a, b, c)
#define CAMLparam4(a, b, c, d) CAMLparam0(); CAMLxparam4(a, b, c, d)
#define CAMLparam5(a, b, c, d, e) CAMLparam0(); CAMLxparam5(a, b, c, d, e)
#define CAMLparamN(array, length) CAMLparam0(); CAMLxparamN(array, length)

#define CAMLlocal1(a) value a = Val_unit; CAMLxparam1(a)
#define CAMLlocal2(a, b) value a = Val_unit, b = a; CAMLxparam2(a, b)
#define CAMLlocal3(a, b, c) value a = Val_unit, b = a, c = a; CAMLxparam3(a, b, c)
#define CAMLlocal4(a, b, c, d) value a = Val_unit, b = a, c = a, d = a; CAMLxparam4(a, b, c, d)
#define CAMLlocal5(a, b, c, d, e) \
  value a = Val_unit, b = a, c = a, d = a, e = a; CAMLxparam5(a, b, c, d, e)
#define CAMLlocalN(array, length) \
  value array[length]; \
  CAMLunused int mlc_filled_##array = mlc_fill_with_unit(array, length); \
  CAMLxparamN(array, length)
#define CAMLlocalresult(result) caml_result result = Result_unit; CAMLxparamresult(result)

#define CAMLdrop ((void)(*mlc_root_list = caml__frame))
#define CAMLreturn0 do { CAMLdrop; return; } while (0)
#define CAMLreturnT(type, result) \
  do { type mlc_returned = (result); CAMLdrop; return mlc_returned; } while (0)
#define CAMLreturn(result) CAMLreturnT(value, result)
#define CAMLnoreturn ((void)0)

/* The older form, which brackets some statements. */
#define MLC_BEGIN_ROOTS(length, count, a, b, c, d, e) \
  { struct caml__roots_block mlc_bracketed; \
    mlc_push_roots(&CAML_LOCAL_ROOTS, &mlc_bracketed, length, count, a, b, c, d, e);
#define End_roots() CAML_LOCAL_ROOTS = mlc_bracketed.next; }
/* clang-format on */
#define Begin_roots1(a) MLC_BEGIN_ROOTS(1, 1, &(a), 0, 0, 0, 0)
#define Begin_roots2(a, b) MLC_BEGIN_ROOTS(1, 2, &(a), &(b), 0, 0, 0)
#define Begin_roots3(a, b, c) MLC_BEGIN_ROOTS(1, 3, &(a), &(b), &(c), 0, 0)
#define Begin_roots4(a, b, c, d) MLC_BEGIN_ROOTS(1, 4, &(a), &(b), &(c), &(d), 0)
#define Begin_roots5(a, b, c, d, e) MLC_BEGIN_ROOTS(1, 5, &(a), &(b), &(c), &(d), &(e))
#define Begin_roots_block(array, length) MLC_BEGIN_ROOTS(length, 1, array, 0, 0, 0, 0)
#define Begin_root Begin_roots1

/* ---- Global roots ---- */

CAMLextern void caml_register_global_root(value *root);
CAMLextern void caml_remove_global_root(value *root);

/* Most collections skip these, which must change only through the third function. */
CAMLextern void caml_register_generational_global_root(value *root);
CAMLextern void caml_remove_generational_global_root(value *root);
CAMLextern void caml_modify_generational_global_root(value *root, value contents);

/* ---- The heap ---- */

/* The write barrier. The second is for a field that holds nothing yet. */
CAMLextern void caml_modify(volatile value *field, value contents);
CAMLextern void caml_initialize(volatile value *field, value contents);
/* Stores `contents` if the field holds `expected`, and says whether it did. */
CAMLextern int caml_atomic_cas_field(value block, intnat index, value expected, value contents);

/* The contents come first, since computing them may move the block. */
#define Store_field(block, index, contents)                                                        \
  do {                                                                                             \
    mlsize_t mlc_stored_index = (index);                                                           \
    value mlc_stored_value = (contents);                                                           \
    caml_modify(&Field(block, mlc_stored_index), mlc_stored_value);                                \
  } while (0)

CAMLextern value caml_alloc_shr(mlsize_t fields, tag_t tag);
/* Gives 0 if there is no room. */
CAMLextern value caml_alloc_shr_noexc(mlsize_t fields, tag_t tag);
CAMLextern value caml_check_urgent_gc(value kept);

/* These bring the next collection nearer, for the sake of resources outside the heap. */
CAMLextern void caml_adjust_gc_speed(mlsize_t used, mlsize_t most);
CAMLextern void caml_adjust_minor_gc_speed(mlsize_t used, mlsize_t most);
CAMLextern void caml_alloc_dependent_memory(mlsize_t bytes);
CAMLextern void caml_free_dependent_memory(mlsize_t bytes);

/* ---- C's memory. Those without `noexc` raise Out_of_memory, where the others give NULL. ---- */

typedef void *caml_stat_block;
typedef char *caml_stat_string;

CAMLextern void *caml_stat_alloc(asize_t bytes);
CAMLextern void *caml_stat_alloc_noexc(asize_t bytes);
CAMLextern void *caml_stat_calloc_noexc(asize_t count, asize_t bytes);
CAMLextern void *caml_stat_resize(void *memory, asize_t bytes);
CAMLextern void *caml_stat_resize_noexc(void *memory, asize_t bytes);
/* Adding `offset` to the result gives a multiple of Page_size. `whole` gets what must be freed. */
CAMLextern void *caml_stat_alloc_aligned(asize_t bytes, int offset, void **whole);
CAMLextern void *caml_stat_alloc_aligned_noexc(asize_t bytes, int offset, void **whole);
CAMLextern void caml_stat_free(void *memory);
CAMLextern char *caml_stat_strdup(const char *text);
CAMLextern char *caml_stat_strdup_noexc(const char *text);
CAMLextern char *caml_stat_strconcat(int count, ...);

#endif
