#include <caml/alloc.h>
#include <caml/memory.h>
#include <caml/mlvalues.h>
#include <stdint.h>

static uint32_t crc32(value text) {
  uint32_t crc = UINT32_MAX;
  for (mlsize_t i = 0; i < caml_string_length(text); i++) {
    crc ^= Byte_u(text, i);
    for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320 : 0);
  }
  return ~crc;
}

value csvq_crc32(value text) { return Val_long(crc32(text)); }

value csvq_hex(value text) {
  CAMLparam1(text);
  CAMLlocal1(result);
  mlsize_t length = caml_string_length(text);
  result = caml_alloc_string(2 * length);
  for (mlsize_t i = 0; i < length; i++) {
    Byte(result, 2 * i) = "0123456789abcdef"[Byte_u(text, i) >> 4];
    Byte(result, 2 * i + 1) = "0123456789abcdef"[Byte_u(text, i) & 15];
  }
  CAMLreturn(result);
}
