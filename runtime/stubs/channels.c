/* Channels for stubs. The library does the work, since it knows how to go on after a signal. */
#include "../caml/io.h"
#include "../caml/sys.h"
#include "../io/io.h"
#include "stubs.h"
#include <errno.h>

struct channel *mlc_channel_in_value(value channel) {
  return (struct channel *)channel_of(Long_val(channel));
}

static value value_of(struct channel *channel) {
  if (channel->fd >= 0) return Val_long(((io_channel *)channel)->handle);
  errno = EBADF;
  caml_sys_error(NO_ARG);
}

value caml_channel_descriptor(value channel) {
  return Val_int(Channel(value_of(Channel(channel)))->fd);
}

void caml_flush(struct channel *channel) {
  if (channel->fd >= 0) caml_callback(mlc_library_value("Mlc_stubs.flush"), value_of(channel));
}

void caml_really_putblock(struct channel *channel, const char *bytes, intnat length) {
  /* The bytes may lie in the heap, where an allocation could move them. */
  value out = value_of(channel);
  char *copy = memcpy(caml_stat_alloc(length + 1), bytes, length);
  value text = caml_alloc_initialized_string(length, copy);
  free(copy);
  caml_callback2(mlc_library_value("Mlc_stubs.write"), out, text);
}

int caml_putblock(struct channel *channel, const char *bytes, intnat length) {
  if (length > CHANNEL_BUFFER_SIZE) length = CHANNEL_BUFFER_SIZE;
  caml_really_putblock(channel, bytes, length);
  return length;
}

void caml_putch(struct channel *channel, int byte) {
  caml_really_putblock(channel, &(char){byte}, 1);
}

int caml_getblock(struct channel *channel, char *bytes, intnat length) {
  if (length > CHANNEL_BUFFER_SIZE) length = CHANNEL_BUFFER_SIZE;
  value read = mlc_library_value("Mlc_stubs.read");
  value text = caml_callback2(read, value_of(channel), Val_long(length));
  memcpy(bytes, String_val(text), caml_string_length(text));
  return caml_string_length(text);
}

intnat caml_really_getblock(struct channel *channel, char *bytes, intnat length) {
  intnat done = 0;
  while (done < length) {
    int count = caml_getblock(channel, bytes + done, length - done);
    if (count == 0) break;
    done += count;
  }
  return done;
}

unsigned char caml_getch(struct channel *channel) {
  char byte;
  if (caml_getblock(channel, &byte, 1) == 0) caml_raise_end_of_file();
  return byte;
}
