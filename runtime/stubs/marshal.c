/* Marshal for stubs, which raises where runtime/marshal/ only sets an outcome. */
#include "../marshal/marshal.h"
#include "../caml/intext.h"
#include "stubs.h"

static void raise_if_failed(const char *caller) {
  const char *reason = mlc_marshal_last.reason;
  switch (mlc_marshal_last.outcome) {
  case MARSHAL_DONE: return;
  case MARSHAL_REFUSED: caml_failwith_value(caml_alloc_sprintf("%s: %s", caller, reason));
  case MARSHAL_FAILED: caml_failwith(reason);
  case MARSHAL_INVALID: caml_invalid_argument(reason);
  case MARSHAL_NO_ROOM: caml_raise_out_of_memory();
  }
}

/* Returns the length of the message, which is at the start of the text's storage. */
static size_t write_message(value root, value flags) {
  int64_t bits = 0;
  for (; flags != Val_emptylist; flags = Field(flags, 1)) bits |= 1 << Int_val(Field(flags, 0));
  int64_t length = mlc_value_marshal((word)root, bits, true);
  if (length < 0) raise_if_failed("output_value");
  mlc_text.length = 0;
  return (size_t)length;
}

void caml_output_value_to_malloc(value root, value flags, char **bytes, intnat *length) {
  size_t size = write_message(root, flags);
  *bytes = memcpy(caml_stat_alloc(size), mlc_text.bytes, size);
  *length = (intnat)size;
}

intnat caml_output_value_to_block(value root, value flags, char *bytes, intnat capacity) {
  intnat length = (intnat)write_message(root, flags);
  if (length > capacity) caml_failwith("Marshal.to_buffer: buffer overflow");
  memcpy(bytes, mlc_text.bytes, (size_t)length);
  return length;
}

value caml_input_value_from_block(const char *bytes, intnat length) {
  value root = (value)mlc_unmarshal((const uint8_t *)bytes, (size_t)length);
  raise_if_failed("input_value_from_block");
  return root;
}

static value read_and_free(const char *caller, char *bytes, intnat offset, size_t available) {
  value root = (value)mlc_unmarshal((uint8_t *)bytes + offset, available);
  caml_stat_free(bytes);
  raise_if_failed(caller);
  return root;
}

value caml_input_value_from_malloc(char *bytes, intnat offset) {
  return read_and_free("input_value_from_malloc", bytes, offset, SIZE_MAX);
}

/* It reads a copy, since making room may move the string. */
value caml_input_val_from_string(value string, intnat offset) {
  size_t length = caml_string_length(string) - (size_t)offset;
  char *copy = memcpy(caml_stat_alloc(length + 1), String_val(string) + offset, length);
  return read_and_free("input_val_from_string", copy, 0, length);
}
