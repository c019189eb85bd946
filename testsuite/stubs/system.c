#define CAML_INTERNALS
#include <caml/alloc.h>
#include <caml/io.h>
#include <caml/major_gc.h>
#include <caml/md5.h>
#include <caml/memory.h>
#include <caml/signals.h>
#include <caml/socketaddr.h>
#include <caml/threads.h>
#include <caml/unixsupport.h>
#include <caml/weak.h>
#include <signal.h>
#include <string.h>

value change_folder(value path) {
  CAMLparam1(path);
  caml_unix_check_path(path, "change_folder");
  char *copy = caml_stat_strdup(String_val(path));
  caml_release_runtime_system();
  int result = chdir(copy);
  caml_acquire_runtime_system();
  caml_stat_free(copy);
  if (result < 0) uerror("change_folder", path);
  CAMLreturn(Val_unit);
}

value fail_with_code(value code) { caml_unix_error(Int_val(code), "call", Nothing); }
value same_error(value error) { return caml_unix_error_of_code(caml_unix_code_of_unix_error(error)); }

value same_address(value address) {
  union sock_addr_union raw;
  socklen_param_type length;
  caml_unix_get_sockaddr(address, &raw, &length);
  return caml_unix_alloc_sockaddr(&raw, length, -1);
}

value signal_self(value unit) {
  raise(SIGUSR1);
  caml_process_pending_actions();
  return Val_unit;
}

value greet(value out) {
  CAMLparam1(out);
  struct channel *channel = Channel(out);
  caml_channel_lock(channel);
  caml_really_putblock(channel, "buffered", 8);
  caml_putch(channel, ' ');
  caml_flush(channel);
  caml_channel_unlock(channel);
  CAMLreturn(Val_long(write(channel->fd, "direct\n", 7)));
}

value read_some(value source) {
  CAMLparam1(source);
  char bytes[16];
  caml_channel_lock(Channel(source));
  int first = caml_getch(Channel(source));
  int count = caml_really_getblock(Channel(source), bytes, 4);
  caml_channel_unlock(Channel(source));
  CAMLreturn(caml_alloc_sprintf("%c %.*s", first, count, bytes));
}

/* Reads the channel as code that was compiled with OCaml's own headers does. */
value position_of(value out) {
  struct channel *channel;
  memcpy(&channel, (char *)out + sizeof(value), sizeof channel);
  return Val_long(channel->fd < 0 ? -1 : channel->offset);
}

value same_channel(value out) { return out; }

value digest_in_parts(value text, value step) {
  unsigned char in_parts[16], whole[16];
  struct MD5Context context;
  uintnat length = caml_string_length(text), part = Long_val(step);
  caml_MD5Init(&context);
  for (uintnat done = 0; done < length; done += part)
    caml_MD5Update(&context, Bytes_val(text) + done, part < length - done ? part : length - done);
  caml_MD5Final(in_parts, &context);
  caml_md5_block(whole, Bytes_val(text), length);
  return caml_alloc_initialized_string(memcmp(whole, in_parts, 16) ? 0 : 16, (char *)whole);
}
