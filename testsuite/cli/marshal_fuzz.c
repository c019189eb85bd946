/* Feeds damaged messages to Marshal's reader, to be run under AddressSanitizer. The message and the
   room for its objects each come from malloc, at their exact sizes, so that any stray access shows.
   The argument is the number of rounds. */
#include "caml/bigarray.h"
#include "caml/custom.h"
#include "caml/intext.h"
#include "marshal/marshal.h"
#include "run.h"
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

/* ---- What the reader needs of the runtime ---- */

static word *room, *room_used, *room_end, atom[2];
static const mlc_program program;
const mlc_program *mlc_running_program = &program;
heap mlc_heap;
const mlc_custom_operations mlc_int32_operations, mlc_int64_operations, mlc_nativeint_operations;

word *mlc_allocate(size_t words) {
  room = malloc(words * sizeof(word));
  room_end = room + words;
  return room;
}

void mlc_give_back_below(word *, word *first_used) { room_used = first_used; }
mlc_object *mlc_block_create(uint64_t, int64_t) { return (mlc_object *)(atom + 1); }
void mlc_finalise_custom(mlc_object *, void (*)(mlc_object *), size_t) {}
void mlc_expect_outside_bytes(size_t) {}
const struct custom_operations mlc_bigarray_operations;
uintnat caml_ba_byte_size(struct caml_ba_array *) { abort(); }
mlc_string *mlc_io_from_c(const char *) { abort(); }
_Thread_local io_text mlc_text;
void mlc_text_grow(size_t) { abort(); }
void mlc_exit_fatally(const char *) { abort(); }

/* A count, and that many pairs of bytes. */
static uintnat read_pairs(void *contents) {
  int count = caml_deserialize_uint_1();
  caml_deserialize_block_2(contents, count);
  return 2 * (uintnat)count;
}

static const struct custom_operations pairs = {.identifier = "p", .deserialize = read_pairs};

struct custom_operations *caml_find_custom_operations(const char *identifier) {
  return strcmp(identifier, "p") == 0 ? (struct custom_operations *)&pairs : NULL;
}

/* Stands in for decompression. */
static bool copy(uint8_t *items, size_t length, const uint8_t *stored, size_t stored_length) {
  return length == stored_length && memcpy(items, stored, length);
}

/* ---- The collector must be able to walk whatever is read ---- */

static void check_fields(word *first, word *end) {
  for (word *field = first; field < end; field++) {
    word *object = (word *)*field;
    bool is_inside = object > room_used && object < room_end;
    assert(*field % 2 == 1 || *field < MLC_SMALLEST_ADDRESS || object == atom + 1 || is_inside);
  }
}

static void check_objects(void) {
  word *start = room_used;
  while (start != room_end) {
    word *object = object_at(start);
    visit_fields(object, check_fields);
    start += object_words(object);
    assert(start <= room_end);
  }
}

/* ---- Messages ---- */

#define ITEM(bytes) {bytes, sizeof bytes - 1}

/* Each is an item with a place for one more inside it, except the first. */
static const struct {
  const char *bytes;
  size_t length;
} items[] = {
    ITEM("\x41"),
    ITEM("\x90"),
    ITEM("\xA0\x23xyz"),
    ITEM("\xA1\x09\x09long text"),
    ITEM("\xA0\x0A\0\0\0\1s"),
    ITEM("\xA0\x0C\0\0\0\0\0\0\xF8\x3F"),
    ITEM("\xA0\x0D\1\x3F\xF8\0\0\0\0\0\0"),
    ITEM("\xB0\x04\1\x80"),
    ITEM("\xB0\x01\1\2\x03\1\2\3\4\5\6\7\0"),
    ITEM("\x08\0\0\x07\xFA"),
    ITEM("\x08\0\0\x0B\xF8\x21n"),
    ITEM("\x13\0\0\0\0\0\0\x07\x14"),
    ITEM("\xB0\x19_i\0\0\0\0\1\x19_n\0\1\0\0\0\2"),
    ITEM("\xA0\x18p\0\0\0\0\4\0\0\0\0\0\0\0\4\2abcd"),
};

static size_t add_closure(uint8_t *place) {
  word header = MLC_CLOSURE_TAG | MLC_HEADER_SPECIALISED | 1 << MLC_POINTERS_SHIFT | 3 << MLC_SIZE_SHIFT;
  uint8_t *token = put_number(put_number(place, CODE_SPECIALISED, 1), 0, 4);
  mlc_marshal_token(token);
  uint8_t *words = put_number(token + TOKEN_LENGTH, 3, 8);
  memcpy(words, (word[]){header, 0, 7}, 3 * sizeof(word));
  return (size_t)(words + 3 * sizeof(word) - place);
}

static size_t make_message(uint8_t *message) {
  enum { KINDS = sizeof items / sizeof *items };
  uint8_t body[1024];
  size_t length = 0, count = (size_t)rand() % 12;
  for (size_t left = count + 1; left-- > 0;) {
    size_t kind = left == 0 ? 0 : 1 + (size_t)rand() % KINDS;
    if (kind == KINDS) {
      length += add_closure(body + length);
    } else {
      memcpy(body + length, items[kind].bytes, items[kind].length);
      length += items[kind].length;
    }
  }
  marshal_header header = {.stored_length = length, .item_length = length,
                           .objects = count * (size_t)(rand() % 4), .words = count * (size_t)(rand() % 10),
                           .words_on_32_bits = rand() % 8 ? 0 : (uint64_t)1 << 32,
                           .is_compressed = rand() % 4 == 0};
  mlc_marshal_write_header(&header, message);
  memcpy(message + header.length, body, length);
  return header.length + length;
}

int main(int, char **argv) {
  long rounds = atol(argv[1]), accepted = 0;
  mlc_marshal_codec.expand = copy;
  for (long round = 0; round < rounds; round++) {
    uint8_t message[2048];
    size_t length = make_message(message);
    for (int damage = rand() % 4; damage > 0; damage--)
      message[(size_t)rand() % length] = (uint8_t)(rand() % (rand() % 2 ? 32 : 256));
    if (rand() % 16 == 0) length = (size_t)rand() % length;
    uint8_t *exact = memcpy(malloc(length), message, length);
    room = room_used = room_end = NULL;
    mlc_unmarshal(exact, length);
    check_objects();
    accepted += mlc_marshal_last.outcome == MARSHAL_DONE;
    free(exact);
    free(room);
  }
  printf("%ld of %ld read\n", accepted, rounds);
  return accepted > rounds / 20 && accepted < rounds ? 0 : 1;
}
