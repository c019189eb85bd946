/* What the files behind Stdlib's input, output and number conversions share.

   No function here raises. One that fails returns false or a negative number, and the library then
   asks mlc_io_cause and mlc_io_message why.

   Channels make OCaml's system calls at OCaml's moments, since a program can tell: by what a failed
   write leaves behind, by how far a pipe can be rewound, and by what other processes see. */
#ifndef MLC_IO_H
#define MLC_IO_H

#include "../mlc.h"
#include "../threads/hooks.h"

typedef unsigned __int128 uint128;

/* ---- Failures (cause.c) ---- */

/* The same numbers as in stdlib.ml. */
typedef enum { CAUSE_END, CAUSE_BLOCKED, CAUSE_ERROR, CAUSE_SIGNAL } io_cause;
int64_t mlc_io_cause(void);

/* Each records a cause and returns false. All but the last take it from errno. */
bool mlc_io_fail(void);
bool mlc_io_fail_on(const mlc_string *path);
/* For a read or write, which may fail only because it would block, or because a signal has come. */
bool mlc_io_fail_transfer(void);
bool mlc_io_fail_at_end(void);

/* Whether a call that might wait should first let a signal's handler run; if so, errno says so. */
bool mlc_io_must_yield(void);

/* Whether a string can be given to the system; if not, errno says so. */
bool mlc_io_is_path(const mlc_string *path);

/* Like realloc, but ends the program if there is no room. */
void *mlc_io_resize(void *memory, size_t size);

/* A new ML string. The bytes must be outside the heap. */
mlc_string *mlc_io_string(const void *bytes, size_t length);
mlc_string *mlc_io_from_c(const char *string);

/* Only for a string that holds no zero byte. */
static inline const char *c_string(const mlc_string *string) { return (const char *)string->data; }

/* ---- Channels (channel.c) ---- */

enum { STANDARD_INPUT, STANDARD_OUTPUT, STANDARD_ERROR, STANDARD_CHANNELS };

enum { CHANNEL_BUFFER_SIZE = 65536 };

typedef struct {
  /* Holds input not yet read in [start, end), or output not yet written in [0, end). NULL until
     first used. */
  unsigned char *buffer;
  size_t start, end, capacity;
  /* The descriptor's position in its file. One that has none starts at -1. */
  int64_t offset;
  int64_t handle;
  /* -1 once closed. */
  int descriptor;
  bool is_output, is_unbuffered;
  /* Set while a thread waits for the system to fill or empty the buffer. */
  bool is_busy;
} io_channel;

extern io_channel mlc_standard_channels[STANDARD_CHANNELS];

/* The table of the other channels. The low bits of a handle are a place in it. */
enum { PLACE_BITS = 28 };
extern io_channel **mlc_opened;
extern size_t mlc_opened_count;
static inline size_t place_of(int64_t handle) { return handle & ((1 << PLACE_BITS) - 1); }

/* For a handle that has been closed, or is an alias. */
__attribute__((cold)) io_channel *mlc_unlisted_channel(int64_t handle);

/* Set once a stub has been given a channel, under another handle that it may pass on to ML. Gives
   the channel that has such a handle, or NULL. */
extern io_channel *(*mlc_channel_behind_alias)(int64_t handle);

/* ML holds a channel as an integer handle. */
static inline io_channel *find_channel(int64_t handle) {
  if (handle < STANDARD_CHANNELS) return &mlc_standard_channels[handle];
  size_t place = place_of(handle);
  bool is_listed = place < mlc_opened_count && mlc_opened[place]->handle == handle;
  return is_listed ? mlc_opened[place] : mlc_unlisted_channel(handle);
}

/* Each operation starts with this, and then has the channel to itself. */
io_channel *mlc_await_channel(int64_t handle);
static inline io_channel *channel_of(int64_t handle) {
  io_channel *channel = find_channel(handle);
  return unlikely(channel->is_busy) ? mlc_await_channel(handle) : channel;
}

/* Reads into these bytes or writes from them, while other threads run. */
ptrdiff_t mlc_channel_transfer(io_channel *channel, unsigned char *bytes, size_t count);

/* Finds where the standard channels are in their files. */
void mlc_channel_start(void);

/* Flushes every channel, newest first. Fails only if one would block, or a signal has come. */
bool mlc_channel_flush_all(void);

/* ---- Input and output (input.c, output.c) ---- */

/* What cannot be written stays in the buffer, unless no one is left to read it. */
bool mlc_output_flush(int64_t handle);
int64_t mlc_input_raw(int64_t handle, void *place, int64_t length);
bool mlc_output_raw(int64_t handle, const void *bytes, size_t length);

/* ---- The pending text (text.c, float.c) ----
   Conversions append to one buffer, which is then moved to a channel or a string. It is empty
   whenever the program's own code runs. */

typedef struct {
  char *bytes;
  size_t length, capacity;
} io_text;

extern _Thread_local io_text mlc_text;
void mlc_text_grow(size_t extra);

/* The end of the text, with room for `extra` more bytes after it. */
static inline char *text_room(size_t extra) {
  if (mlc_text.capacity - mlc_text.length <= extra) mlc_text_grow(extra);
  return mlc_text.bytes + mlc_text.length;
}

static inline void text_add_char(char character) {
  *text_room(1) = character;
  mlc_text.length++;
}

void mlc_text_add(const void *bytes, size_t length);
/* Inserts `count` copies of a byte, if `count` is positive. */
void mlc_text_insert(size_t position, char filler, int64_t count);
/* Adds bytes as an ML literal between the given quotes. */
void mlc_text_quoted(const unsigned char *bytes, int64_t length, char quote);
/* These add what string_of_int and string_of_float give. */
void mlc_text_decimal(int64_t number);
void mlc_text_plain_float(double number);
mlc_string *mlc_text_take(void);
bool mlc_text_send(int64_t handle);

/* A conversion's flags and letter, which ML passes as a string such as "-+.f". */
typedef struct {
  bool is_left_aligned, is_zero_padded, is_alternate, has_precision;
  /* '+', ' ' or 0: what goes before a number that is not negative. */
  char sign;
  char letter;
} io_style;

io_style mlc_style_parse(const mlc_string *style);
/* Pads the text from `start` on. A negative width aligns it left. */
void mlc_text_pad(size_t start, io_style style, int64_t width);

/* Enough for a sign and 64 bits in octal. */
enum { INTEGER_TEXT_SIZE = 24 };
/* Writes a number that ends just before `end`, and returns its first byte. */
char *mlc_unsigned_digits(char *end, uint64_t number);
/* With the length known, digits go straight to their place; copying fresh ones stalls. */
size_t mlc_decimal_length(int64_t number);
void mlc_write_decimal(void *place, size_t length, int64_t number);

/* ---- Parsing (parse.c) ---- */

/* After either, mlc_parse_succeeded tells whether the result means anything. */
int64_t mlc_parse_integer_bytes(const unsigned char *text, size_t length, int bits);
double mlc_parse_float_bytes(const unsigned char *text, size_t length);

/* 5 to the power 27 is the last that fits in 63 bits. */
enum { LARGEST_POWER_OF_FIVE = 27 };
extern const uint64_t mlc_powers_of_five[LARGEST_POWER_OF_FIVE + 1];

#endif
