/* Making Bigarrays, sharing their elements, and giving those back. The first time that an array
   shares its elements, they get a proxy, which counts the arrays that use them. */
#include "../run.h"
#include "bigarray.h"
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int caml_ba_element_size[] = {4, 8, 1, 1, 2, 2, 4, 8, 8, 8, 8, 16, 1, 2};

uintnat caml_ba_num_elts(bigarray *array) {
  uintnat count = 1;
  for (int axis = 0; axis < array->num_dims; axis++) count *= array->dim[axis];
  return count;
}

uintnat caml_ba_byte_size(bigarray *array) {
  return caml_ba_num_elts(array) * element_bytes(array->flags);
}

bool mlc_bigarray_measure(int flags, int rank, const intnat *sizes, size_t *bytes) {
  size_t count = 1;
  for (int axis = 0; axis < rank; axis++)
    if (__builtin_mul_overflow(count, (size_t)sizes[axis], &count)) return false;
  return !__builtin_mul_overflow(count, element_bytes(flags), bytes) && *bytes <= (size_t)Max_long;
}

static size_t into_page(const void *address) {
  return (uintptr_t)address % (size_t)sysconf(_SC_PAGESIZE);
}

void *mlc_bigarray_reserve(size_t bytes) {
  char *data = malloc(bytes > 0 ? bytes : 1);
#ifdef MADV_HUGEPAGE
  enum { LEAST_FOR_HUGE_PAGES = 4 << 20 };
  if (data && bytes >= LEAST_FOR_HUGE_PAGES) madvise(data - into_page(data), bytes, MADV_HUGEPAGE);
#endif
  return data;
}

static int owner_of(int flags) { return flags & CAML_BA_MANAGED_MASK; }

static void release(int flags, char *data, size_t bytes) {
  if (owner_of(flags) == CAML_BA_MANAGED) free(data);
  if (owner_of(flags) == CAML_BA_MAPPED_FILE && bytes > 0)
    munmap(data - into_page(data), bytes + into_page(data));
}

void caml_ba_finalize(value block) {
  bigarray *array = Caml_ba_array_val(block);
  struct caml_ba_proxy *proxy = array->proxy;
  if (!proxy) {
    release(array->flags, array->data, caml_ba_byte_size(array));
  } else if (--proxy->refcount == 0) {
    release(array->flags, proxy->data, proxy->size);
    free(proxy);
  }
}

const struct custom_operations mlc_bigarray_operations = {
    .identifier = "_bigarr02",
    .finalize = caml_ba_finalize,
    .compare = caml_ba_compare,
    .hash = caml_ba_hash,
    .serialize = caml_ba_serialize,
    .deserialize = caml_ba_deserialize,
};

static void run_finaliser(mlc_object *block) { Custom_ops_val(block)->finalize((value)block); }

/* The block has no elements yet. */
static value new_block(const struct custom_operations *operations, int flags, int rank,
                       const intnat *sizes) {
  int64_t words = 1 + sizeof(bigarray) / sizeof(value) + rank;
  value block = (value)mlc_block_create(Custom_tag, words);
  if (!block) mlc_raise_out_of_memory();
  Custom_ops_val(block) = operations;
  bigarray *array = Caml_ba_array_val(block);
  *array = (bigarray){.num_dims = rank, .flags = flags};
  for (int axis = 0; axis < rank; axis++) array->dim[axis] = sizes[axis];
  return block;
}

value mlc_bigarray_new(int flags, int rank, void *data, const intnat *sizes) {
  size_t bytes;
  if (!mlc_bigarray_measure(flags, rank, sizes, &bytes)) return Val_unit;
  if (!data && owner_of(flags) != CAML_BA_MAPPED_FILE) flags |= CAML_BA_MANAGED;
  size_t owned = owner_of(flags) == CAML_BA_MANAGED && !(flags & CAML_BA_SUBARRAY) ? bytes : 0;
  mlc_expect_outside_bytes(owned);
  if (!data && owner_of(flags) == CAML_BA_MANAGED && !(data = mlc_bigarray_reserve(bytes)))
    return Val_unit;
  value block = new_block(&mlc_bigarray_operations, flags, rank, sizes);
  Caml_ba_array_val(block)->data = data;
  /* Even elements that C owns need this, since a stub may then give the block its own finaliser. */
  mlc_finalise_custom((mlc_object *)block, run_finaliser, owned);
  return block;
}

value mlc_value_bigarray_create(int64_t flags, value dimensions) {
  intnat sizes[CAML_BA_MAX_NUM_DIMS];
  int rank = read_sizes(dimensions, sizes);
  return mlc_bigarray_new(flags, rank, NULL, sizes);
}

/* An array of these dimensions and this layout, with the elements of `whole` from `first` on. */
value mlc_value_bigarray_view(value whole, int64_t layout, int64_t first, value dimensions) {
  bigarray *parent = Caml_ba_array_val(whole);
  intnat sizes[CAML_BA_MAX_NUM_DIMS];
  int rank = read_sizes(dimensions, sizes);
  int flags = (parent->flags & ~CAML_BA_LAYOUT_MASK) | layout << CAML_BA_LAYOUT_SHIFT;
  value block = new_block(Custom_ops_val(whole), flags | CAML_BA_SUBARRAY, rank, sizes);
  bigarray *view = Caml_ba_array_val(block);
  view->data = (char *)parent->data + first * element_bytes(flags);
  if (owner_of(flags) != CAML_BA_EXTERNAL) {
    if (!parent->proxy) {
      if (!(parent->proxy = malloc(sizeof *parent->proxy))) mlc_raise_out_of_memory();
      *parent->proxy = (struct caml_ba_proxy){1, parent->data, caml_ba_byte_size(parent)};
    }
    view->proxy = parent->proxy;
    view->proxy->refcount++;
  }
  if (Custom_ops_val(block)->finalize) mlc_finalise_custom((mlc_object *)block, run_finaliser, 0);
  return block;
}

void mlc_value_bigarray_blit(value from, value to) {
  size_t bytes = caml_ba_byte_size(Caml_ba_array_val(from));
  if (bytes > 0) memmove(Caml_ba_data_val(to), Caml_ba_data_val(from), bytes);
}

/* Copies the first element to all the others, in runs that double while they stay in the cache. */
void mlc_value_bigarray_spread(value block) {
  enum { LONGEST_RUN = 16384 };
  bigarray *array = Caml_ba_array_val(block);
  size_t bytes = caml_ba_byte_size(array);
  for (size_t done = element_bytes(array->flags), run; done < bytes; done += run) {
    run = done < LONGEST_RUN ? done : LONGEST_RUN;
    memcpy((char *)array->data + done, array->data, run < bytes - done ? run : bytes - done);
  }
}
