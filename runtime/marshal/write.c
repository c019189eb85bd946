/* Writes a value as a message, which becomes the pending text. */
#include "../caml/custom.h"
#include "../run.h"
#include "marshal.h"
#include "seen.h"
#include <stdlib.h>

/* Enough for the code and the numbers of any item, and for what put_number overwrites. */
enum { ITEM_ROOM = 64 };

static struct {
  int64_t flags;
  bool has_exposed_exceptions;
  marshal_header header;
  vector runs;
} writer;

/* Each function takes the end of the text, where ITEM_ROOM bytes are free, and returns the new end.
   It returns NULL if it fails. */

static void end_text_at(uint8_t *end) { mlc_text.length = (size_t)((char *)end - mlc_text.bytes); }

static inline uint8_t *with_room(uint8_t *end, size_t bytes) {
  if (likely((size_t)(mlc_text.bytes + mlc_text.capacity - (char *)end) > bytes)) return end;
  end_text_at(end);
  return (uint8_t *)text_room(bytes);
}

static inline uint8_t *put_coded(uint8_t *end, uint8_t code, uint64_t number, int bytes) {
  *end = code;
  return put_number(end + 1, number, bytes);
}

static inline uint8_t *put_byte(uint8_t *end, size_t byte) {
  *end = (uint8_t)byte;
  return end + 1;
}

static inline uint8_t *put_bytes(uint8_t *end, const void *bytes, size_t length) {
  return (uint8_t *)memcpy(with_room(end, length), bytes, length) + length;
}

static uint8_t *refuse(const char *what) {
  mlc_marshal_fail(MARSHAL_INVALID, "output_value: %s", what);
  return NULL;
}

static bool is_refused_for_32_bits(bool is_too_large, const char *what) {
  if (!is_too_large || !(writer.flags & FLAG_COMPAT_32)) return false;
  mlc_marshal_fail(MARSHAL_REFUSED, "%s be read back on 32-bit platform", what);
  return true;
}

/* Counts an object, by the words of its contents. */
static inline void count(word *object, size_t words_on_32_bits, size_t words) {
  writer.header.words_on_32_bits += 1 + words_on_32_bits;
  writer.header.words += 1 + words;
  if (!(writer.flags & FLAG_NO_SHARING)) note_seen(object, writer.header.objects++);
}

static inline uint8_t *put_int(uint8_t *end, int64_t number) {
  if ((uint64_t)number < 64) return put_byte(end, CODE_SMALL_INT + (size_t)number);
  if (number == (int8_t)number) return put_coded(end, CODE_INT_8, (uint64_t)number, 1);
  if (number == (int16_t)number) return put_coded(end, CODE_INT_16, (uint64_t)number, 2);
  if (number >= -(1 << 30) && number < 1 << 30)
    return put_coded(end, CODE_INT_32, (uint64_t)number, 4);
  if (is_refused_for_32_bits(true, "integer cannot")) return NULL;
  return put_coded(end, CODE_INT_64, (uint64_t)number, 8);
}

/* Numbers from the start repeat more, and so compress better. */
static inline uint8_t *put_shared(uint8_t *end, size_t number) {
  size_t offset = writer.header.is_compressed ? number : writer.header.objects - number;
  if (offset <= UINT8_MAX) return put_coded(end, CODE_SHARED_8, offset, 1);
  if (offset <= UINT16_MAX) return put_coded(end, CODE_SHARED_16, offset, 2);
  if (offset <= UINT32_MAX) return put_coded(end, CODE_SHARED_32, offset, 4);
  return put_coded(end, CODE_SHARED_64, offset, 8);
}

static inline uint8_t *put_block(uint8_t *end, uint8_t tag, size_t fields) {
  if (likely(tag < 16 && fields < 8)) return put_byte(end, CODE_SMALL_BLOCK + (fields << 4) + tag);
  /* OCaml sets both of its collector's bits. */
  word header = uniform_header(tag, fields) | 0x300;
  if (is_refused_for_32_bits(header > UINT32_MAX, "array cannot")) return NULL;
  return header <= UINT32_MAX ? put_coded(end, CODE_BLOCK_32, header, 4)
                              : put_coded(end, CODE_BLOCK_64, header, 8);
}

static uint8_t *put_string(uint8_t *end, word *string) {
  size_t length = (size_t)mlc_length((mlc_string *)string);
  if (is_refused_for_32_bits(length > 0xFFFFFB, "string cannot")) return NULL;
  count(string, length / 4 + 1, length / 8 + 1);
  if (length < 32) end = put_byte(end, CODE_SMALL_STRING + length);
  else if (length <= UINT8_MAX) end = put_coded(end, CODE_STRING_8, length, 1);
  else if (length <= UINT32_MAX) end = put_coded(end, CODE_STRING_32, length, 4);
  else end = put_coded(end, CODE_STRING_64, length, 8);
  return put_bytes(end, string, length);
}

static uint8_t *put_floats(uint8_t *end, word *floats, size_t length) {
  if (is_refused_for_32_bits(length > 0x1FFFFF, "float array cannot")) return NULL;
  count(floats, 2 * length, length);
  if (length <= UINT8_MAX) end = put_coded(end, CODE_FLOATS_8, length, 1);
  else if (length <= UINT32_MAX) end = put_coded(end, CODE_FLOATS_32, length, 4);
  else end = put_coded(end, CODE_FLOATS_64, length, 8);
  return put_bytes(end, floats, length * sizeof(double));
}

/* A nativeint says first whether it takes four bytes or eight. */
static uint8_t *put_boxed_integer(uint8_t *end, word *box, const char *identifier) {
  memcpy(put_byte(end, CODE_FIXED_CUSTOM), identifier, 3);
  end += 4;
  count(box, identifier[1] == 'j' ? 3 : 2, 2);
  if (identifier[1] == 'i') return put_number(end, (uint32_t)box[1], 4);
  if (identifier[1] == 'j') return put_number(end, box[1], 8);
  bool is_narrow = (int64_t)box[1] == (int32_t)box[1];
  return is_narrow ? put_coded(end, 1, box[1], 4) : put_coded(end, 2, box[1], 8);
}

/* Its own function appends the contents to the text, and may raise. */
static uint8_t *put_custom(uint8_t *end, word *block) {
  const struct custom_operations *operations = (const void *)block[0];
  const void *known = operations;
  if (known == &mlc_int32_operations || known == &mlc_int64_operations ||
      known == &mlc_nativeint_operations)
    return put_boxed_integer(end, block, operations->identifier);
  if (!operations->serialize) return refuse("abstract value (Custom)");

  enum { SIZES_LENGTH = 12 };
  mlc_seen_spare_headers();
  end = put_byte(end, operations->fixed_length ? CODE_FIXED_CUSTOM : CODE_SIZED_CUSTOM);
  end = put_bytes(end, operations->identifier, strlen(operations->identifier) + 1);
  end_text_at(end);
  size_t sizes_position = mlc_text.length;
  if (!operations->fixed_length) mlc_text_insert(sizes_position, 0, SIZES_LENGTH);
  uintnat bytes_on_32_bits, bytes;
  operations->serialize((value)block, &bytes_on_32_bits, &bytes);
  if (!operations->fixed_length)
    put_number(put_number((uint8_t *)mlc_text.bytes + sizes_position, bytes_on_32_bits, 4), bytes, 8);
  count(block, 1 + (bytes_on_32_bits + 3) / 4, 1 + (bytes + 7) / 8);
  return (uint8_t *)mlc_text.bytes + mlc_text.length;
}

static void push_pointers(word *first, word *end) { push_run(&writer.runs, first, end); }

/* The words are written as they are, and then those that are pointers are written again as items. */
static uint8_t *put_specialised(uint8_t *end, word *object) {
  if (!(writer.flags & FLAG_CLOSURES))
    return refuse(header_tag(object[HEADER]) == MLC_CLOSURE_TAG ? "functional value"
                                                                : "abstract value (Abstract)");
  size_t words = object_words(object);
  end = put_coded(end, CODE_SPECIALISED, 0, 4);
  mlc_marshal_token(end);
  end = put_bytes(put_number(end + TOKEN_LENGTH, words, 8), object - 1, words * sizeof(word));
  visit_fields(object, push_pointers);
  count(object, words, words);
  return end;
}

/* Whether a forced lazy value needs its block, since its result could be taken for something else. */
static bool needs_forward_block(word result) {
  if (result % 2 == 1) return false;
  uint8_t tag = header_tag(((word *)result)[HEADER]);
  return tag == MLC_LAZY_TAG || tag == MLC_DOUBLE_TAG;
}

/* Any object but a plain block, a string and a float. Pushes what is to be written after it. */
static uint8_t *put_rare_object(uint8_t *end, word *object) {
  word header = object[HEADER];
  uint8_t tag = header_tag(header);
  word *first = object;
  size_t fields = header_fields(header);
  if (tag == MLC_EXTENSION_TAG && writer.has_exposed_exceptions) {
    elements row = object_elements(object);
    first = row.first, fields = row.pointers, tag = 0;
    /* One with no argument is its slot. */
    if (fields == 1) return push_pointers(first, first + 1), end;
  } else if (!is_uniform(header)) {
    return put_specialised(end, object);
  } else if (tag == MLC_LAZY_TAG && object[0] == FORCED) {
    first = object + 1, fields = 1, tag = MLC_FORWARD_TAG;
    if (!needs_forward_block(*first)) return push_pointers(first, first + 1), end;
  } else if (fields == 0) {
    return put_block(end, tag, 0);
  } else if (tag == MLC_DOUBLE_ARRAY_TAG) {
    return put_floats(end, object, fields);
  } else if (tag == MLC_CUSTOM_TAG) {
    return put_custom(end, object);
  } else if (tag == MLC_ABSTRACT_TAG) {
    return refuse("abstract value (Abstract)");
  }
  count(object, fields, fields);
  push_pointers(first, first + fields);
  return put_block(end, tag, fields);
}

static uint8_t *put_items(uint8_t *end, word *next) {
  vector *runs = &writer.runs;
  for (word *stop = next + 1; end;) {
    if (next == stop) {
      if (runs->length == 0) break;
      stop = (word *)vector_pop(runs);
      next = (word *)vector_pop(runs);
    }
    word item = *next++, *object = (word *)item;
    end = with_room(end, ITEM_ROOM);
    if (item % 2 == 1) {
      end = put_int(end, (int64_t)item >> 1);
      continue;
    }
    if (unlikely(item < MLC_SMALLEST_ADDRESS)) {
      end = put_coded(end, CODE_SMALL_WORD, item, 4);
      continue;
    }
    word header = object[HEADER];
    size_t number = seen_number(object), fields = header_fields(header);
    uint8_t tag = header_tag(header);
    if (number != NOT_SEEN) {
      end = put_shared(end, number);
    } else if (tag < MLC_LAZY_TAG && fields > 0) {
      count(object, fields, fields);
      end = put_block(end, tag, fields);
      push_run(runs, next, stop);
      next = object, stop = object + fields;
    } else if (tag == MLC_DOUBLE_TAG) {
      count(object, 2, 1);
      end = (uint8_t *)memcpy(put_byte(end, CODE_FLOAT), object, sizeof(double)) + sizeof(double);
    } else if (tag == MLC_STRING_TAG) {
      end = put_string(end, object);
    } else {
      push_run(runs, next, stop);
      next = stop;
      end = put_rare_object(end, object);
    }
  }
  return end;
}

/* The text is the room for a usual header, and then the items. */
static bool finish_message(marshal_header *header) {
  header->stored_length = header->item_length = mlc_text.length - USUAL_HEADER_LENGTH;
  bool is_large = (header->item_length | header->words_on_32_bits | header->words) > UINT32_MAX;
  if (is_refused_for_32_bits(is_large, "object too big to")) return false;
  if (header->is_compressed) {
    size_t length;
    uint8_t *items = (uint8_t *)mlc_text.bytes + USUAL_HEADER_LENGTH;
    uint8_t *stored = mlc_marshal_codec.compress(items, header->item_length, &length);
    if (!stored) return mlc_marshal_fail(MARSHAL_NO_ROOM, "no room");
    mlc_text.length = USUAL_HEADER_LENGTH;
    mlc_text_add(stored, header->stored_length = length);
    free(stored);
  }
  uint8_t bytes[HEADER_ROOM];
  mlc_marshal_write_header(header, bytes);
  if (header->length != USUAL_HEADER_LENGTH) {
    text_room(HEADER_ROOM);
    memmove(mlc_text.bytes + header->length, mlc_text.bytes + USUAL_HEADER_LENGTH,
            header->stored_length);
    mlc_text.length = header->length + header->stored_length;
  }
  memcpy(mlc_text.bytes, bytes, header->length);
  return true;
}

int64_t mlc_value_marshal(word root, int64_t flags, bool has_exposed_exceptions) {
  /* An overflow in the middle would leave headers borrowed. */
  mlc_stack_require_room();
  if (mlc_seen.spares_headers) mlc_seen_forget();
  begin_walk();
  writer.flags = flags;
  writer.has_exposed_exceptions = has_exposed_exceptions;
  writer.header =
      (marshal_header){.is_compressed = flags & FLAG_COMPRESSION && mlc_marshal_codec.compress};
  writer.runs.length = mlc_text.length = 0;
  uint8_t *end = put_items((uint8_t *)text_room(HEADER_ROOM) + USUAL_HEADER_LENGTH, &root);
  mlc_seen_forget();
  mlc_vector_reset(&writer.runs);
  if (end) end_text_at(end);
  if (end && finish_message(&writer.header)) return (int64_t)mlc_text.length;
  mlc_text.length = 0;
  return -1;
}

/* Moves the message to `target` if there is room, and otherwise drops it. */
bool mlc_marshal_move(mlc_string *target, int64_t start, int64_t room) {
  bool fits = mlc_text.length <= (size_t)room;
  if (fits) memcpy(target->data + start, mlc_text.bytes, mlc_text.length);
  mlc_text.length = 0;
  return fits;
}
