/* Reads a message. The header says how many words its objects take, so one allocation makes room for
   all of them, and nothing collects while they are incomplete. They fill it downwards.

   No number in a message is trusted: each is checked against the bytes or the room that are left. */
#include "../bigarray/bigarray.h"
#include "../run.h"
#include "marshal.h"
#include <setjmp.h>
#include <stdlib.h>

static struct {
  const uint8_t *next, *end;
  /* The room is from `floor` to `ceiling`, and is in use from `top` up. */
  word *floor, *top, *ceiling;
  /* With no sharing, the header counts no objects, and none is kept here. */
  vector objects;
  size_t most_objects;
  vector runs;
  /* The objects that need a new id, and the custom blocks that have a finaliser. */
  vector unfinished;
  /* From malloc: the items of a compressed message, and the contents of a custom block. */
  uint8_t *expanded;
  void *contents;
  bool counts_from_start;
  int64_t last_id;
  jmp_buf escape;
} reader;

_Noreturn void mlc_unmarshal_give_up(void) { longjmp(reader.escape, 1); }

static _Noreturn void refuse(const char *reason) {
  mlc_marshal_fail(MARSHAL_REFUSED, "%s", reason);
  mlc_unmarshal_give_up();
}

static _Noreturn void refuse_custom(const char *reason, const char *identifier) {
  mlc_marshal_fail(MARSHAL_REFUSED, "%s %s", reason, identifier);
  mlc_unmarshal_give_up();
}

static _Noreturn void lack_room(void) {
  mlc_marshal_fail(MARSHAL_NO_ROOM, "no room");
  mlc_unmarshal_give_up();
}

static inline void require(bool is_well_formed) {
  if (unlikely(!is_well_formed)) refuse("ill-formed message");
}

static inline const uint8_t *take(uint64_t count, size_t item_bytes) {
  const uint8_t *items = reader.next;
  require(count <= (size_t)(reader.end - items) / item_bytes);
  reader.next += count * item_bytes;
  return items;
}

const uint8_t *mlc_unmarshal_take(uint64_t count, size_t item_bytes) {
  return take(count, item_bytes);
}

static inline uint64_t take_number(int bytes) { return get_number(take(1, (size_t)bytes), bytes); }

static inline word tagged(int64_t number) { return (word)number << 1 | 1; }

/* `before` counts the header, and anything that precedes it. */
static inline word *new_object(word header, size_t before, size_t fields) {
  require(before + fields <= (size_t)(reader.top - reader.floor));
  reader.top -= before + fields;
  word *object = reader.top + before;
  object[HEADER] = header;
  if (reader.most_objects > 0) {
    require(reader.objects.length < reader.most_objects);
    reader.objects.items[reader.objects.length++] = (word)object;
  }
  return object;
}

static inline word *new_block(uint8_t tag, size_t fields) {
  return new_object(uniform_header(tag, fields), 1, fields);
}

static inline word shared_object(uint64_t offset) {
  uint64_t number = reader.counts_from_start ? offset : reader.objects.length - offset;
  require(number < reader.objects.length);
  return reader.objects.items[number];
}

static inline word read_string(uint64_t length) {
  const uint8_t *text = take(length, 1);
  size_t fields = length / sizeof(word) + 1;
  word *string = new_object(uniform_header(MLC_STRING_TAG, fields), 2, fields);
  frame_string(string, length);
  return (word)memcpy(string, text, length);
}

static inline word read_floats(uint8_t tag, uint64_t count, bool is_swapped) {
  const uint8_t *bytes = take(count, sizeof(double));
  if (count == 0) return (word)mlc_block_create(0, 0);
  word *floats = memcpy(new_block(tag, count), bytes, count * sizeof(double));
  for (size_t index = 0; is_swapped && index < count; index++)
    floats[index] = __builtin_bswap64(floats[index]);
  return (word)floats;
}

static word box_integer(const void *operations, word number) {
  word *box = new_block(MLC_CUSTOM_TAG, 2);
  box[0] = (word)operations;
  box[1] = number;
  return (word)box;
}

static word read_nativeint(void) {
  uint64_t width = take_number(1);
  if (width == 1) return (word)(int32_t)take_number(4);
  if (width == 2) return take_number(8);
  mlc_marshal_fail(MARSHAL_FAILED, "input_value: ill-formed native integer");
  mlc_unmarshal_give_up();
}

static word read_custom(bool is_fixed) {
  const char *identifier = (const char *)reader.next;
  size_t length = strnlen(identifier, (size_t)(reader.end - reader.next));
  take(length + 1, 1);
  uint64_t bytes = is_fixed ? 0 : get_number(take(1, 12) + 4, 8);
  if (length == 2 && identifier[0] == '_') {
    if (identifier[1] == 'i') return box_integer(&mlc_int32_operations, take_number(4));
    if (identifier[1] == 'j') return box_integer(&mlc_int64_operations, take_number(8));
    if (identifier[1] == 'n') return box_integer(&mlc_nativeint_operations, read_nativeint());
  }
  const struct custom_operations *operations = caml_find_custom_operations(identifier);
  if (!operations || !operations->deserialize)
    refuse_custom("unknown custom block identifier", identifier);
  if (is_fixed && !operations->fixed_length)
    refuse_custom("expected a fixed-size custom block", identifier);
  if (is_fixed) bytes = (uint64_t)operations->fixed_length->bsize_64;
  require(bytes / sizeof(word) < (size_t)(reader.top - reader.floor));
  word *block = new_block(MLC_CUSTOM_TAG, 1 + (bytes + sizeof(word) - 1) / sizeof(word));
  block[0] = (word)operations;

  /* Its function is not told how much room there is. So it writes elsewhere, with room for all that
     the rest of the message could describe. */
  enum { MARGIN = 1024 };
  size_t rest = (size_t)(reader.end - reader.next);
  if (!reader.contents) {
    size_t room = (size_t)(reader.ceiling - reader.floor) * sizeof(word);
    if (!(reader.contents = malloc(larger(room, 2 * rest) + MARGIN))) lack_room();
  }
  if (operations->deserialize(reader.contents) != bytes)
    refuse_custom("error while deserializing custom block", identifier);
  memcpy(block + 1, reader.contents, bytes);
  if (operations->finalize) vector_push(&reader.unfinished, (word)block);
  return (word)block;
}

static void push_pointers(word *first, word *end) { push_run(&reader.runs, first, end); }

static word read_specialised(void) {
  uint8_t token[TOKEN_LENGTH];
  mlc_marshal_token(token);
  take_number(4);
  if (memcmp(take(1, TOKEN_LENGTH), token, TOKEN_LENGTH) != 0) refuse("unknown code module");
  uint64_t words = take_number(8);
  const uint8_t *bytes = take(words, sizeof(word));
  require(words > 0);
  word *object = new_object(0, 1, larger(words - 1, 1));
  memcpy(object - 1, bytes, words * sizeof(word));
  word header = object[HEADER] & ~(MLC_HEADER_STATIC | HEADER_PINNED | HEADER_FORWARDED);
  bool is_array = header & MLC_HEADER_ARRAY;
  object[HEADER] = header;
  require(!is_uniform(header) && !is_string(header));
  if (is_array) require(words >= 2 && object[0] < (word)1 << 48);
  require(object_words(object) == words);
  if (is_array && header_pointers(header) == MLC_WIDE_BLOCK) require(words >= 3);
  elements row = object_elements(object);
  require(row.pointers <= row.stride && row.stride <= words + MLC_SIZE_MASK);
  require((size_t)(row.first - object) + row.length * row.stride < words);
  /* A static closure may have no field, but one in the heap must. */
  if (words == 1) object[HEADER] += 1 << MLC_SIZE_SHIFT;
  visit_fields(object, push_pointers);
  return (word)object;
}

/* Any block but a plain one that has fields. Pushes those that it has. */
static word read_rare_block(uint8_t tag, uint64_t fields) {
  if (fields == 0) {
    require(tag < MLC_LAZY_TAG || tag == MLC_DOUBLE_ARRAY_TAG);
    return (word)mlc_block_create(tag, 0);
  }
  if (tag == MLC_FORWARD_TAG && fields == 1) {
    word *suspension = new_block(MLC_LAZY_TAG, 2);
    suspension[0] = FORCED;
    push_pointers(suspension + 1, suspension + 2);
    return (word)suspension;
  }
  if (tag == MLC_CLOSURE_TAG || (tag == MLC_LAZY_TAG && fields == 1)) refuse("unknown code module");
  require(fields >= 2 && (tag == MLC_LAZY_TAG || tag == MLC_OBJECT_TAG || tag == MLC_FORWARD_TAG));
  word *block = new_block(tag, fields);
  if (tag == MLC_OBJECT_TAG) vector_push(&reader.unfinished, (word)block);
  push_pointers(block, block + fields);
  return (word)block;
}

/* An item that has no items inside it. */
static inline word read_leaf(uint8_t code) {
  switch (code) {
  case CODE_INT_8: return tagged((int8_t)take_number(1));
  case CODE_INT_16: return tagged((int16_t)take_number(2));
  case CODE_INT_32: return tagged((int32_t)take_number(4));
  case CODE_INT_64: return tagged((int64_t)take_number(8));
  case CODE_SHARED_8: return shared_object(take_number(1));
  case CODE_SHARED_16: return shared_object(take_number(2));
  case CODE_SHARED_32: return shared_object(take_number(4));
  case CODE_SHARED_64: return shared_object(take_number(8));
  case CODE_STRING_8: return read_string(take_number(1));
  case CODE_STRING_32: return read_string(take_number(4));
  case CODE_STRING_64: return read_string(take_number(8));
  case CODE_FLOAT: return read_floats(MLC_DOUBLE_TAG, 1, false);
  case CODE_SWAPPED_FLOAT: return read_floats(MLC_DOUBLE_TAG, 1, true);
  case CODE_FLOATS_8:
  case CODE_SWAPPED_FLOATS_8:
    return read_floats(MLC_DOUBLE_ARRAY_TAG, take_number(1), code != CODE_FLOATS_8);
  case CODE_FLOATS_32:
  case CODE_SWAPPED_FLOATS_32:
    return read_floats(MLC_DOUBLE_ARRAY_TAG, take_number(4), code != CODE_FLOATS_32);
  case CODE_FLOATS_64:
  case CODE_SWAPPED_FLOATS_64:
    return read_floats(MLC_DOUBLE_ARRAY_TAG, take_number(8), code != CODE_FLOATS_64);
  case CODE_SIZED_CUSTOM:
  case CODE_FIXED_CUSTOM: return read_custom(code == CODE_FIXED_CUSTOM);
  case CODE_OBSOLETE_CUSTOM:
    refuse("custom blocks serialized with OCaml 4.08.0 (or prior) are no longer supported");
  default: refuse("ill-formed message");
  }
}

static void read_items(word *next) {
  vector *runs = &reader.runs;
  bool has_closures = false;
  for (word *stop = next + 1;;) {
    if (next == stop) {
      if (runs->length == 0) return;
      stop = (word *)vector_pop(runs);
      next = (word *)vector_pop(runs);
    }
    uint8_t code = *take(1, 1);
    word *place = next++;
    if (code >= CODE_SMALL_BLOCK || code == CODE_BLOCK_32 || code == CODE_BLOCK_64) {
      word header = code >= CODE_SMALL_BLOCK ? uniform_header(code & 15, code >> 4 & 7)
                    : code == CODE_BLOCK_32  ? take_number(4)
                                             : take_number(8);
      size_t fields = header >> MLC_FIELDS_SHIFT;
      push_run(runs, next, stop);
      if (likely(header_tag(header) < MLC_LAZY_TAG && fields > 0)) {
        next = new_block(header_tag(header), fields);
        stop = next + fields;
        *place = (word)next;
      } else {
        next = stop;
        *place = read_rare_block(header_tag(header), fields);
      }
    } else if (code >= CODE_SMALL_INT) {
      *place = tagged(code - CODE_SMALL_INT);
    } else if (code >= CODE_SMALL_STRING) {
      *place = read_string(code - CODE_SMALL_STRING);
    } else if (unlikely(code == CODE_SPECIALISED)) {
      push_run(runs, next, stop);
      next = stop;
      *place = read_specialised();
      has_closures = true;
    } else if (unlikely(code == CODE_SMALL_WORD)) {
      *place = take_number(4);
      require(*place == 0 || (has_closures && *place < MLC_SMALLEST_ADDRESS));
    } else {
      *place = read_leaf(code);
    }
  }
}

static void expand(const marshal_header *header) {
  /* A block of zstd's takes at least four bytes, and gives at most 128 KB. */
  enum { GREATEST_RATIO = 1 << 15 };
  if (!mlc_marshal_codec.expand) refuse("compressed object, cannot decompress");
  if (header->item_length / GREATEST_RATIO > header->stored_length) refuse("decompression error");
  if (!(reader.expanded = malloc(header->item_length + 1))) lack_room();
  if (!mlc_marshal_codec.expand(reader.expanded, header->item_length, reader.next,
                                header->stored_length))
    refuse("decompression error");
  reader.next = reader.expanded;
}

static void make_room(const marshal_header *header) {
  /* An item takes at most two words for each of its bytes. Custom blocks are allowed far more. */
  enum { WORDS_PER_BYTE = 16, SPARE_WORDS = 1 << 20 };
  require(header->objects <= header->item_length);
  require(header->words <= WORDS_PER_BYTE * header->item_length + SPARE_WORDS);
  /* A string or a lazy value takes one word more than it does in OCaml, where it takes two. */
  size_t words = header->words + (header->objects > 0 ? header->objects : header->words / 2);
  if (words > 0) {
    if (!(reader.floor = mlc_allocate(words))) lack_room();
    reader.top = reader.ceiling = reader.floor + words;
  }
  reader.most_objects = header->objects;
  vector_reserve(&reader.objects, header->objects);
}

/* A negative id belongs to a predefined exception, and is the same in every program. */
static void finish_object(word *object, bool is_kept) {
  if (header_tag(object[HEADER]) == MLC_CUSTOM_TAG) {
    void (*finalise)(value) = ((const struct custom_operations *)object[0])->finalize;
    bool is_bigarray = Custom_ops_val(object) == &mlc_bigarray_operations;
    size_t owned = is_bigarray ? caml_ba_byte_size(Caml_ba_array_val(object)) : 0;
    if (!is_kept) finalise((value)object);
    else mlc_finalise_custom((mlc_object *)object, (void (*)(mlc_object *))(void *)finalise, owned);
  } else if (is_kept && object[1] % 2 == 1 && (int64_t)object[1] > 0) {
    object[1] = tagged(++reader.last_id);
  }
}

static void finish(bool is_kept) {
  for (size_t index = 0; index < reader.unfinished.length; index++)
    finish_object((word *)reader.unfinished.items[index], is_kept);
  if (reader.floor) mlc_give_back_below(reader.floor, is_kept ? reader.top : reader.ceiling);
  mlc_vector_reset(&reader.objects);
  mlc_vector_reset(&reader.runs);
  mlc_vector_reset(&reader.unfinished);
  free(reader.expanded);
  free(reader.contents);
}

word mlc_unmarshal(const uint8_t *bytes, size_t available) {
  marshal_header header;
  word root;
  mlc_marshal_last.outcome = MARSHAL_DONE;
  if (!mlc_marshal_read_header(&header, bytes, available)) return tagged(0);
  reader.next = bytes + header.length;
  reader.floor = reader.top = reader.ceiling = NULL;
  reader.contents = reader.expanded = NULL;
  reader.objects.length = reader.runs.length = reader.unfinished.length = 0;
  reader.counts_from_start = header.is_compressed;
  if (setjmp(reader.escape)) {
    finish(false);
    return tagged(0);
  }
  if (header.is_compressed) expand(&header);
  reader.end = reader.next + header.item_length;
  make_room(&header);
  read_items(&root);
  finish(true);
  return root;
}

word mlc_value_unmarshal(const mlc_string *source, int64_t start, int64_t last_id) {
  /* Earlier messages may have left dead Bigarrays. */
  mlc_expect_outside_bytes(0);
  reader.last_id = last_id;
  return mlc_unmarshal(source->data + start, (size_t)(mlc_length(source) - start));
}

int64_t mlc_marshal_last_id(void) { return reader.last_id; }
