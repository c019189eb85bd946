/* Writing to buffered channels. */
#include "io.h"
#include <errno.h>
#include <string.h>
#include <unistd.h>

/* ---- A write that a signal interrupts ----
   The library takes what the buffer has not yet accepted, runs the handler, and then writes that. */

static _Thread_local int64_t interrupted_handle = -1;
static _Thread_local unsigned char *leftover;
static _Thread_local size_t leftover_length;

/* Returns false, as the failing caller does. */
static bool leave_over(const void *bytes, size_t length) {
  if (mlc_io_cause() != CAUSE_SIGNAL || length == 0) return false;
  leftover = mlc_io_resize(leftover, leftover_length + length);
  memcpy(leftover + leftover_length, bytes, length);
  leftover_length += length;
  return false;
}

/* The channel, or -1 if it was a read that was interrupted. */
int64_t mlc_output_take_interrupted(void) {
  int64_t handle = interrupted_handle;
  interrupted_handle = -1;
  return handle;
}

mlc_string *mlc_output_take_leftover(void) {
  size_t length = leftover_length;
  leftover_length = 0;
  return mlc_io_string(leftover, length);
}

/* ---- Writing ---- */

/* Makes one attempt to write the buffer, and keeps the rest. */
static bool write_some(io_channel *channel) {
  ssize_t written = mlc_channel_transfer(channel, channel->buffer, channel->end);
  /* A pipe takes a short write whole or not at all, so it may still have room for less. */
  if (written < 0 && errno == EAGAIN) written = mlc_channel_transfer(channel, channel->buffer, 1);
  if (written < 0) {
    if (errno == EBADF || errno == EPIPE || errno == ECONNRESET) channel->end = 0;
    if (errno == EINTR) interrupted_handle = channel->handle;
    return mlc_io_fail_transfer();
  }
  channel->offset += written;
  channel->end -= (size_t)written;
  memmove(channel->buffer, channel->buffer + written, channel->end);
  return true;
}

static bool flush_channel(io_channel *channel) {
  while (channel->end > 0)
    if (!write_some(channel)) return false;
  return true;
}

bool mlc_output_flush(int64_t handle) { return flush_channel(channel_of(handle)); }

/* An unbuffered channel has a buffer but no capacity, so that every write takes the slow way. */
static bool prepare(io_channel *channel) {
  if (channel->descriptor < 0) {
    errno = EBADF;
    return mlc_io_fail();
  }
  if (!channel->buffer) channel->buffer = mlc_io_resize(NULL, CHANNEL_BUFFER_SIZE);
  channel->capacity = channel->is_unbuffered ? 0 : CHANNEL_BUFFER_SIZE;
  return true;
}

/* A string that fills the buffer has it written at once. */
static __attribute__((noinline)) bool write_slowly(io_channel *channel, const unsigned char *bytes,
                                                   size_t length) {
  if (length > 0 && !prepare(channel)) return false;
  while (length > 0) {
    size_t room = CHANNEL_BUFFER_SIZE - channel->end;
    size_t count = length < room ? length : room;
    memcpy(channel->buffer + channel->end, bytes, count);
    channel->end += count;
    bytes += count;
    length -= count;
    if (count == room && !write_some(channel)) return leave_over(bytes, length);
  }
  return !channel->is_unbuffered || flush_channel(channel);
}

/* Single bytes wait until one more finds the buffer full. The highest of them goes first. */
static __attribute__((noinline)) bool write_singly(io_channel *channel, int64_t bytes, int count) {
  if (!prepare(channel)) return false;
  unsigned char ordered[sizeof bytes];
  for (int index = 0; index < count; index++)
    ordered[index] = (unsigned char)(bytes >> 8 * (count - 1 - index));
  for (int index = 0; index < count; index++) {
    if (channel->end == CHANNEL_BUFFER_SIZE && !write_some(channel))
      return leave_over(ordered + index, (size_t)(count - index));
    channel->buffer[channel->end++] = ordered[index];
  }
  return !channel->is_unbuffered || flush_channel(channel);
}

static inline bool write_bytes(int64_t handle, const void *bytes, size_t length) {
  io_channel *channel = channel_of(handle);
  size_t end = channel->end;
  if (end + length >= channel->capacity) return write_slowly(channel, bytes, length);
  channel->end = end + length;
  memcpy(channel->buffer + end, bytes, length);
  return true;
}

bool mlc_output_raw(int64_t handle, const void *bytes, size_t length) {
  return write_bytes(handle, bytes, length);
}

bool mlc_output_byte(int64_t handle, int64_t code) {
  io_channel *channel = channel_of(handle);
  size_t end = channel->end;
  if (end >= channel->capacity) return write_singly(channel, code, 1);
  channel->end = end + 1;
  channel->buffer[end] = (unsigned char)code;
  return true;
}

bool mlc_output_binary_int(int64_t handle, int64_t number) {
  return write_singly(channel_of(handle), number, 4);
}

bool mlc_output_string(int64_t handle, const mlc_string *string) {
  return write_bytes(handle, string->data, (size_t)mlc_length(string));
}

bool mlc_output_substring(int64_t handle, const mlc_string *string, int64_t start, int64_t length) {
  return write_bytes(handle, string->data + start, (size_t)length);
}

bool mlc_output_int(int64_t handle, int64_t number) {
  io_channel *channel = channel_of(handle);
  size_t end = channel->end, length = mlc_decimal_length(number);
  if (end + length >= channel->capacity) {
    unsigned char digits[INTEGER_TEXT_SIZE];
    mlc_write_decimal(digits, length, number);
    return write_slowly(channel, digits, length);
  }
  channel->end = end + length;
  mlc_write_decimal(channel->buffer + end, length, number);
  return true;
}

bool mlc_output_newline(int64_t handle) {
  return mlc_output_byte(handle, '\n') && mlc_output_flush(handle);
}

bool mlc_output_line(int64_t handle, const mlc_string *line) {
  return mlc_output_string(handle, line) ? mlc_output_newline(handle) : leave_over("\n", 1);
}

bool mlc_output_set_buffered(int64_t handle, bool is_buffered) {
  io_channel *channel = channel_of(handle);
  channel->is_unbuffered = !is_buffered;
  channel->capacity = 0;
  return is_buffered || flush_channel(channel);
}

bool mlc_output_is_buffered(int64_t handle) { return !channel_of(handle)->is_unbuffered; }
