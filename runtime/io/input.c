/* Reading from buffered channels. A call that fails has consumed nothing. */
#include "io.h"
#include <errno.h>
#include <string.h>
#include <unistd.h>

static size_t unread(const io_channel *channel) { return channel->end - channel->start; }

static void drop_read_bytes(io_channel *channel) {
  if (channel->start == 0) return;
  memmove(channel->buffer, channel->buffer + channel->start, unread(channel));
  channel->end -= channel->start;
  channel->start = 0;
}

/* Adds at least one byte to those unread. At the end of input, an emptied buffer keeps its bytes
   for a seek. It grows only for a word that fills it. */
static bool read_more(io_channel *channel) {
  if (channel->descriptor < 0) {
    errno = EBADF;
    return mlc_io_fail();
  }
  if (unread(channel) > 0) drop_read_bytes(channel);
  size_t kept = unread(channel);
  if (kept == channel->capacity) {
    channel->capacity += CHANNEL_BUFFER_SIZE + kept;
    channel->buffer = mlc_io_resize(channel->buffer, channel->capacity);
  }
  ssize_t count = mlc_channel_transfer(channel, channel->buffer + kept, channel->capacity - kept);
  if (count < 0) return mlc_io_fail_transfer();
  if (count == 0) return mlc_io_fail_at_end();
  channel->start = 0;
  channel->end = kept + (size_t)count;
  channel->offset += count;
  return true;
}

static bool is_at_end(void) { return mlc_io_cause() == CAUSE_END; }

/* The unread byte at an index no greater than their number, or -1. */
static inline int peek(io_channel *channel, size_t index) {
  if (index == unread(channel) && !read_more(channel)) return -1;
  return channel->buffer[channel->start + index];
}

int64_t mlc_input_byte(int64_t handle) {
  io_channel *channel = channel_of(handle);
  int byte = peek(channel, 0);
  if (byte >= 0) channel->start++;
  return byte;
}

/* Returns how many bytes it read, which is 0 at the end of input. */
int64_t mlc_input_raw(int64_t handle, void *place, int64_t length) {
  io_channel *channel = channel_of(handle);
  if (length == 0) return 0;
  if (peek(channel, 0) < 0) {
    if (!is_at_end()) return -1;
    drop_read_bytes(channel);
    return 0;
  }
  size_t count = unread(channel) < (size_t)length ? unread(channel) : (size_t)length;
  memcpy(place, channel->buffer + channel->start, count);
  channel->start += count;
  return (int64_t)count;
}

int64_t mlc_input_bytes(int64_t handle, mlc_string *bytes, int64_t start, int64_t length) {
  return mlc_input_raw(handle, bytes->data + start, length);
}

/* The same, for a caller that goes on until it has them all. What would only pass through the buffer
   is read into its place instead, by the same call of the system. */
int64_t mlc_input_part(int64_t handle, mlc_string *bytes, int64_t start, int64_t length) {
  io_channel *channel = channel_of(handle);
  if (length <= CHANNEL_BUFFER_SIZE || unread(channel) > 0 || channel->descriptor < 0)
    return mlc_input_bytes(handle, bytes, start, length);
  ssize_t count = mlc_channel_transfer(channel, bytes->data + start, CHANNEL_BUFFER_SIZE);
  if (count < 0) {
    mlc_io_fail_transfer();
    return -1;
  }
  channel->start = channel->end = 0;
  channel->offset += count;
  return count;
}

/* ---- Lines: first buffer one, which may fail, then take it ---- */

/* Returns the length of the next line, without its newline. Fails as at the end of input if the
   buffer fills first. */
int64_t mlc_input_buffer_line(int64_t handle) {
  io_channel *channel = channel_of(handle);
  for (size_t searched = 0;;) {
    if (searched < unread(channel)) {
      const unsigned char *line = channel->buffer + channel->start;
      const unsigned char *newline = memchr(line + searched, '\n', unread(channel) - searched);
      if (newline) return newline - line;
      searched = unread(channel);
    }
    drop_read_bytes(channel);
    if (!(searched < CHANNEL_BUFFER_SIZE ? read_more(channel) : mlc_io_fail_at_end())) return -1;
  }
}

int64_t mlc_input_unread(int64_t handle) { return (int64_t)unread(channel_of(handle)); }

/* Another domain may have taken some of the bytes that were buffered. */
static int64_t still_unread(const io_channel *channel, int64_t length) {
  return (size_t)length < unread(channel) ? length : (int64_t)unread(channel);
}

/* Takes `length` buffered bytes, and drops the newline after them if there is one. */
mlc_string *mlc_input_take(int64_t handle, int64_t length) {
  io_channel *channel = channel_of(handle);
  length = still_unread(channel, length);
  mlc_string *line = mlc_io_string(channel->buffer + channel->start, (size_t)length);
  channel->start += (size_t)length;
  if (unread(channel) > 0) channel->start++;
  return line;
}

/* ---- Words of standard input, for read_int and read_float ---- */

static bool is_blank(int byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }

/* Flushes standard output, skips blanks, and returns the length of the word after them. */
int64_t mlc_input_buffer_word(void) {
  if (!mlc_output_flush(STANDARD_OUTPUT)) return -1;
  io_channel *channel = channel_of(STANDARD_INPUT);
  int byte;
  while (is_blank(byte = peek(channel, 0))) channel->start++;
  if (byte < 0) return -1;
  size_t length = 1;
  while ((byte = peek(channel, length)) >= 0 && !is_blank(byte)) length++;
  return byte >= 0 || is_at_end() ? (int64_t)length : -1;
}

/* Stops after a newline, so that a terminal is never asked for another line. */
static void drop_word(io_channel *channel, int64_t length) {
  channel->start += (size_t)length;
  if (unread(channel) == 0) return;
  for (int byte = 0; byte != '\n' && is_blank(byte = peek(channel, 0));) channel->start++;
}

int64_t mlc_input_take_int(int64_t length) {
  io_channel *channel = channel_of(STANDARD_INPUT);
  length = still_unread(channel, length);
  int64_t number = mlc_parse_integer_bytes(channel->buffer + channel->start, (size_t)length, 63);
  drop_word(channel, length);
  return number;
}

double mlc_input_take_float(int64_t length) {
  io_channel *channel = channel_of(STANDARD_INPUT);
  length = still_unread(channel, length);
  double number = mlc_parse_float_bytes(channel->buffer + channel->start, (size_t)length);
  drop_word(channel, length);
  return number;
}
