/* OCaml's format for marshalled values, and what the files that read and write it share.

   A message is a header, and then one item for each value, depth first. An item starts with a code,
   which for a small block, int or string also holds its size or value. Numbers are big-endian.
   Objects are numbered as they are met, and an object that is met again is written as how far back
   it was.

     let r = ref 7 in (r, r)        A0     90     47   04 01
                                    pair   ref    7    the last object again

   Nothing here raises. A function that fails sets the outcome, which the library then asks for. */
#ifndef MLC_MARSHAL_H
#define MLC_MARSHAL_H

#include "../gc/heap.h"
#include "../io/io.h"

enum {
  CODE_INT_8 = 0x00,
  CODE_INT_16 = 0x01,
  CODE_INT_32 = 0x02,
  CODE_INT_64 = 0x03,
  CODE_SHARED_8 = 0x04,
  CODE_SHARED_16 = 0x05,
  CODE_SHARED_32 = 0x06,
  CODE_FLOATS_32 = 0x07,
  CODE_BLOCK_32 = 0x08,
  CODE_STRING_8 = 0x09,
  CODE_STRING_32 = 0x0A,
  CODE_SWAPPED_FLOAT = 0x0B,
  CODE_FLOAT = 0x0C,
  CODE_SWAPPED_FLOATS_8 = 0x0D,
  CODE_FLOATS_8 = 0x0E,
  CODE_SWAPPED_FLOATS_32 = 0x0F,
  /* OCaml's code pointer. Here a closure, or what it captured: the run's token, and its words. */
  CODE_SPECIALISED = 0x10,
  /* OCaml's infix pointer. Here a constant constructor in a specialised object, or the 0 of an
     element that is not in use. */
  CODE_SMALL_WORD = 0x11,
  CODE_OBSOLETE_CUSTOM = 0x12,
  CODE_BLOCK_64 = 0x13,
  CODE_SHARED_64 = 0x14,
  CODE_STRING_64 = 0x15,
  CODE_SWAPPED_FLOATS_64 = 0x16,
  CODE_FLOATS_64 = 0x17,
  CODE_SIZED_CUSTOM = 0x18,
  CODE_FIXED_CUSTOM = 0x19,
  /* 001LLLLL, 01NNNNNN and 1SSSTTTT, for a length, a number, and a size and a tag. */
  CODE_SMALL_STRING = 0x20,
  CODE_SMALL_INT = 0x40,
  CODE_SMALL_BLOCK = 0x80,
};

/* The first field of a lazy value whose second is its result. */
enum { FORCED = 1 };

static inline word uniform_header(uint8_t tag, size_t fields) {
  return fields << MLC_FIELDS_SHIFT | tag;
}

/* The fields that are still to be read or written are a stack of runs, two items for each. */
static inline void push_run(vector *runs, word *first, word *end) {
  if (first == end) return;
  vector_reserve(runs, 2);
  runs->items[runs->length++] = (word)first;
  runs->items[runs->length++] = (word)end;
}

/* Stores the low bytes of a number, and may overwrite up to eight. Returns their end. */
static inline uint8_t *put_number(uint8_t *place, uint64_t number, int bytes) {
  uint64_t swapped = __builtin_bswap64(number << (64 - 8 * bytes));
  memcpy(place, &swapped, sizeof swapped);
  return place + bytes;
}

static inline uint64_t get_number(const uint8_t *place, int bytes) {
  uint64_t number = 0;
  memcpy(&number, place, (size_t)bytes);
  return __builtin_bswap64(number) >> (64 - 8 * bytes);
}

/* ---- header.c ---- */

typedef enum {
  MARSHAL_DONE,
  /* A Failure that names the caller before the reason, and one that has only the reason. */
  MARSHAL_REFUSED,
  MARSHAL_FAILED,
  MARSHAL_INVALID,
  MARSHAL_NO_ROOM,
} marshal_outcome;

typedef struct {
  marshal_outcome outcome;
  char reason[256];
} marshal_result;

extern _Thread_local marshal_result mlc_marshal_last;

/* Returns false. */
bool mlc_marshal_fail(marshal_outcome outcome, const char *format, ...);

typedef struct {
  /* In bytes: of the header, of the items as they are stored, and of those once decompressed. */
  uint64_t length, stored_length, item_length;
  uint64_t objects, words_on_32_bits, words;
  bool is_compressed;
} marshal_header;

enum { USUAL_HEADER_LENGTH = 20, HEADER_ROOM = 64 };

/* Sets the header's length too. */
void mlc_marshal_write_header(marshal_header *header, uint8_t bytes[HEADER_ROOM]);
bool mlc_marshal_read_header(marshal_header *header, const uint8_t *bytes, size_t available);

/* Tells this run of the program, and its forks, from any other. */
enum { TOKEN_LENGTH = 16 };
void mlc_marshal_token(uint8_t token[TOKEN_LENGTH]);

/* ---- write.c ---- */

enum { FLAG_NO_SHARING = 1, FLAG_CLOSURES = 2, FLAG_COMPAT_32 = 4, FLAG_COMPRESSION = 8 };

/* Makes the message the pending text, and returns its length, or -1. With `has_exposed_exceptions`,
   each exception has OCaml's fields. */
int64_t mlc_value_marshal(word value, int64_t flags, bool has_exposed_exceptions);

/* ---- read.c ---- */

/* The bytes must stay in place. May collect. */
word mlc_unmarshal(const uint8_t *bytes, size_t available);

/* The next items of the message that is being read. Gives up on the message if it has fewer. */
const uint8_t *mlc_unmarshal_take(uint64_t count, size_t item_bytes);
_Noreturn void mlc_unmarshal_give_up(void);

/* ---- Compression, which is absent until zstd.c has been asked for it ---- */

typedef struct {
  /* Returns memory from malloc, or NULL. */
  uint8_t *(*compress)(const uint8_t *items, size_t length, size_t *stored_length);
  /* Whether they give exactly `length` bytes. */
  bool (*expand)(uint8_t *items, size_t length, const uint8_t *stored, size_t stored_length);
} marshal_codec;

extern marshal_codec mlc_marshal_codec;

#endif
