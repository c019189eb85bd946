/* Writing to buffered channels. */
#include "io.h"
#include <errno.h>
#include <string.h>
#include <unistd.h>

bool mlc_output_drain(io_channel *channel) {
  while (channel->start < channel->end) {
    ssize_t written = write(channel->descriptor, channel->buffer + channel->start,
                            channel->end - channel->start);
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) return mlc_io_fail();
    channel->start += (size_t)written;
    channel->offset += written;
  }
  channel->start = channel->end = 0;
  return true;
}

/* The caller raises on a failure, so the lost bytes are dropped and not reported again at exit. */
static bool flush_channel(io_channel *channel) {
  bool succeeded = mlc_output_drain(channel);
  channel->start = channel->end = 0;
  return succeeded;
}

bool mlc_output_flush(int64_t handle) { return flush_channel(channel_of(handle)); }

/* An unbuffered channel has a buffer but no capacity, so that every write to it comes here. */
static __attribute__((noinline)) bool write_slowly(io_channel *channel, const unsigned char *bytes,
                                                   size_t length) {
  if (length == 0) return true;
  if (channel->descriptor < 0) {
    errno = EBADF;
    return mlc_io_fail();
  }
  if (!channel->buffer) channel->buffer = mlc_io_resize(NULL, CHANNEL_BUFFER_SIZE);
  channel->capacity = channel->is_unbuffered ? 0 : CHANNEL_BUFFER_SIZE;
  while (length > 0) {
    size_t room = CHANNEL_BUFFER_SIZE - channel->end;
    size_t count = length < room ? length : room;
    memcpy(channel->buffer + channel->end, bytes, count);
    channel->end += count;
    bytes += count;
    length -= count;
    if (channel->end >= channel->capacity && !flush_channel(channel)) return false;
  }
  return true;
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
  unsigned char byte = (unsigned char)code;
  return write_bytes(handle, &byte, 1);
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
  return mlc_output_string(handle, line) && mlc_output_newline(handle);
}

bool mlc_output_set_buffered(int64_t handle, bool is_buffered) {
  io_channel *channel = channel_of(handle);
  channel->is_unbuffered = !is_buffered;
  channel->capacity = 0;
  return is_buffered || flush_channel(channel);
}

bool mlc_output_is_buffered(int64_t handle) { return !channel_of(handle)->is_unbuffered; }
