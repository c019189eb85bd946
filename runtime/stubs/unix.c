/* The errors and addresses of the Unix module, as values. */
#include "../caml/socketaddr.h"
#include "../caml/unixsupport.h"
#include "../unix/unix.h"
#include "stubs.h"
#include <errno.h>
#include <fcntl.h>

/* ---- Errors ---- */

value caml_unix_error_of_code(int code) {
  int64_t position = mlc_unix_error_position(code);
  return position < 0 ? caml_alloc_1(0, Val_int(code)) : Val_long(position);
}

int caml_unix_code_of_unix_error(value error) {
  return Is_block(error) ? Int_val(Field(error, 0)) : mlc_unix_error_code(Long_val(error));
}

void caml_unix_error(int code, const char *call, value subject) {
  CAMLparam0();
  CAMLlocalN(arguments, 3);
  arguments[2] = subject == Nothing ? caml_copy_string("") : subject;
  arguments[1] = caml_copy_string(call);
  arguments[0] = caml_unix_error_of_code(code);
  const value *constructor = caml_named_value("Unix.Unix_error");
  if (!constructor) caml_invalid_argument("a stub raised Unix_error, but the program has no Unix");
  caml_raise_with_args(*constructor, 3, arguments);
}

void caml_uerror(const char *call, value subject) { caml_unix_error(errno, call, subject); }

void caml_unix_check_path(value path, const char *call) {
  if (!caml_string_is_c_safe(path)) caml_unix_error(ENOENT, call, path);
}

/* ---- Arguments ---- */

char **caml_unix_cstringvect(value strings, char *call) {
  mlsize_t count = Wosize_val(strings);
  for (mlsize_t i = 0; i < count; i++)
    if (!caml_string_is_c_safe(Field(strings, i))) caml_unix_error(EINVAL, call, Field(strings, i));
  char **copies = caml_stat_alloc((count + 1) * sizeof *copies);
  for (mlsize_t i = 0; i < count; i++) copies[i] = caml_stat_strdup(String_val(Field(strings, i)));
  copies[count] = NULL;
  return copies;
}

void caml_unix_cstringvect_free(char **strings) {
  for (char **string = strings; *string; string++) free(*string);
  free(strings);
}

int caml_unix_cloexec_default;

int caml_unix_cloexec_p(value option) {
  return Is_some(option) ? Bool_val(Some_val(option)) : caml_unix_cloexec_default;
}

void caml_unix_set_cloexec(int descriptor, char *call, value subject) {
  if (fcntl(descriptor, F_SETFD, FD_CLOEXEC) < 0) caml_uerror(call, subject);
}

void caml_unix_clear_cloexec(int descriptor, char *call, value subject) {
  if (fcntl(descriptor, F_SETFD, 0) < 0) caml_uerror(call, subject);
}

/* ---- Addresses. An inet_addr is a string of 4 or 16 bytes. ---- */

enum { ADDR_UNIX, ADDR_INET };
enum { PATH_OFFSET = offsetof(struct sockaddr_un, sun_path) };

void caml_unix_get_sockaddr(value address, union sock_addr_union *result, socklen_t *length) {
  value place = Field(address, 0);
  int64_t port = NO_PORT;
  if (Tag_val(address) == ADDR_INET) port = (uint16_t)Int_val(Field(address, 1));
  else if (caml_string_length(place) >= sizeof result->s_unix.sun_path)
    caml_unix_error(ENAMETOOLONG, "", place);
  /* A name that starts with a zero byte is no path. */
  else if (Byte(place, 0) != 0) caml_unix_check_path(place, "");
  unix_address made = mlc_unix_address((const mlc_string *)place, port);
  memcpy(result, &made.storage, sizeof *result);
  *length = made.length;
}

value caml_unix_alloc_inet_addr(struct in_addr *host) {
  return caml_alloc_initialized_string(sizeof *host, (const char *)host);
}

value caml_unix_alloc_inet6_addr(struct in6_addr *host) {
  return caml_alloc_initialized_string(sizeof *host, (const char *)host);
}

static value local_address(const char *name, socklen_t address_length) {
  size_t length = mlc_unix_path_length(name, address_length);
  return caml_alloc_1(ADDR_UNIX, caml_alloc_initialized_string(length, name));
}

value caml_unix_alloc_sockaddr(union sock_addr_union *address, socklen_t length, int descriptor) {
  /* A socket with no name may have no family either. */
  if (length < PATH_OFFSET) return local_address("", 0);
  switch (address->s_gen.sa_family) {
  case AF_UNIX:
    return local_address(address->s_unix.sun_path, length);
  case AF_INET:
    return caml_alloc_2(ADDR_INET, caml_unix_alloc_inet_addr(&address->s_inet.sin_addr),
                        Val_int(ntohs(address->s_inet.sin_port)));
  case AF_INET6:
    return caml_alloc_2(ADDR_INET, caml_unix_alloc_inet6_addr(&address->s_inet6.sin6_addr),
                        Val_int(ntohs(address->s_inet6.sin6_port)));
  default:
    if (descriptor != -1) close(descriptor);
    caml_unix_error(EAFNOSUPPORT, "", Nothing);
  }
}
