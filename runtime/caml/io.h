/* Channels. */
#ifndef CAML_IO_H
#define CAML_IO_H

#include "mlvalues.h"

typedef int64_t file_offset;

/* What stubs may read of one. */
struct channel {
  int fd;
  /* The descriptor's position in its file. */
  file_offset offset;
};

CAMLextern struct channel *mlc_channel_in_value(value channel);
#define Channel(v) mlc_channel_in_value(v)

CAMLextern value caml_channel_descriptor(value channel);

CAMLextern void caml_flush(struct channel *channel);
CAMLextern void caml_putch(struct channel *channel, int byte);
CAMLextern int caml_putblock(struct channel *channel, const char *bytes, intnat length);
CAMLextern void caml_really_putblock(struct channel *channel, const char *bytes, intnat length);

/* At the end of the input, the first raises End_of_file, and the others give fewer bytes. */
CAMLextern unsigned char caml_getch(struct channel *channel);
CAMLextern int caml_getblock(struct channel *channel, char *bytes, intnat length);
CAMLextern intnat caml_really_getblock(struct channel *channel, char *bytes, intnat length);

CAMLextern void caml_channel_lock(struct channel *channel);
CAMLextern void caml_channel_unlock(struct channel *channel);
#define Lock caml_channel_lock
#define Unlock caml_channel_unlock

#define File_offset_val(v) Int64_val(v)
#define Val_file_offset(offset) caml_copy_int64(offset)

#endif
