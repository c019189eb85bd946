/* What a custom block's functions call to write and read its contents. All is big-endian, except
   floats of 8 bytes. */
#include "../caml/intext.h"
#include "marshal.h"

/* Copies items between the machine's order of bytes and the format's. */
static inline void copy_swapped(void *to, const void *from, size_t count, int bytes) {
  for (size_t offset = 0; offset < count * (size_t)bytes; offset += (size_t)bytes) {
    uint64_t item = get_number((const uint8_t *)from + offset, bytes);
    memcpy((uint8_t *)to + offset, &item, (size_t)bytes);
  }
}

static inline void put(const void *items, intnat count, int bytes) {
  copy_swapped(text_room((size_t)(count * bytes)), items, (size_t)count, bytes);
  mlc_text.length += (size_t)(count * bytes);
}

void caml_serialize_int_1(int item) { put(&item, 1, 1); }
void caml_serialize_int_2(int item) { put(&item, 1, 2); }
void caml_serialize_int_4(int32_t item) { put(&item, 1, 4); }
void caml_serialize_int_8(int64_t item) { put(&item, 1, 8); }
void caml_serialize_float_4(float item) { put(&item, 1, 4); }
void caml_serialize_float_8(double item) { put(&item, 8, 1); }
void caml_serialize_block_1(void *items, intnat count) { put(items, count, 1); }
void caml_serialize_block_2(void *items, intnat count) { put(items, count, 2); }
void caml_serialize_block_4(void *items, intnat count) { put(items, count, 4); }
void caml_serialize_block_8(void *items, intnat count) { put(items, count, 8); }
void caml_serialize_block_float_8(void *items, intnat count) { put(items, 8 * count, 1); }

static inline uint64_t take_number(int bytes) {
  return get_number(mlc_unmarshal_take(1, (size_t)bytes), bytes);
}

static inline void take(void *items, intnat count, int bytes) {
  copy_swapped(items, mlc_unmarshal_take((uint64_t)count, (size_t)bytes), (size_t)count, bytes);
}

int caml_deserialize_uint_1(void) { return (uint8_t)take_number(1); }
int caml_deserialize_sint_1(void) { return (int8_t)take_number(1); }
int caml_deserialize_uint_2(void) { return (uint16_t)take_number(2); }
int caml_deserialize_sint_2(void) { return (int16_t)take_number(2); }
uint32_t caml_deserialize_uint_4(void) { return (uint32_t)take_number(4); }
int32_t caml_deserialize_sint_4(void) { return (int32_t)take_number(4); }
uint64_t caml_deserialize_uint_8(void) { return take_number(8); }
int64_t caml_deserialize_sint_8(void) { return (int64_t)take_number(8); }
void caml_deserialize_block_1(void *items, intnat count) { take(items, count, 1); }
void caml_deserialize_block_2(void *items, intnat count) { take(items, count, 2); }
void caml_deserialize_block_4(void *items, intnat count) { take(items, count, 4); }
void caml_deserialize_block_8(void *items, intnat count) { take(items, count, 8); }

void caml_deserialize_block_float_8(void *items, intnat count) {
  const uint8_t *bytes = mlc_unmarshal_take((uint64_t)count, sizeof(double));
  memcpy(items, bytes, (size_t)count * sizeof(double));
}

float caml_deserialize_float_4(void) {
  float item;
  take(&item, 1, 4);
  return item;
}

double caml_deserialize_float_8(void) {
  double item;
  take(&item, 8, 1);
  return item;
}

void caml_deserialize_error(char *message) {
  mlc_marshal_fail(MARSHAL_FAILED, "%s", message);
  mlc_unmarshal_give_up();
}
