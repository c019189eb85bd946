/* Making and raising exceptions.

   An exception is a specialised block. In a program that has stubs, its fields are those of OCaml's:
   the constructor, and then uniform arguments. So C makes one by copying a registered sample. */
#include "../caml/sys.h"
#include "../gc/heap.h"
#include "stubs.h"
#include <errno.h>
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

/* Returns from the function through which ML entered the stub, with an exception as the first
   result. That function keeps only the frame pointer for its caller, below its return address. */
__attribute__((noinline)) static _Noreturn void leave_stub(value exception) {
#ifdef __SANITIZE_ADDRESS__
  char *dropped = __builtin_frame_address(0);
  __asan_unpoison_memory_region(dropped, (char *)mlc_last_frame - dropped);
#endif
  word frame_pointer = mlc_last_return[-1], address = mlc_last_return[0];
  word *frame = mlc_last_frame;
  leave_runtime();
#ifdef __x86_64__
  __asm__ volatile("mov %%rsi, %%rbp; mov %%rdi, %%rsp; xor %%edx, %%edx; jmp *%%rcx"
                   :
                   : "a"(exception), "S"(frame_pointer), "D"(frame), "c"(address)
                   : "memory");
#else
  register value first_result __asm__("x0") = exception;
  register word second_result __asm__("x1") = 0;
  register word target __asm__("x2") = address;
  __asm__ volatile("mov sp, %4; mov x29, %3; br %2"
                   :
                   : "r"(first_result), "r"(second_result), "r"(target), "r"(frame_pointer),
                     "r"(frame)
                   : "memory");
#endif
  __builtin_unreachable();
}

/* One whose constructor has not been registered keeps OCaml's layout, and matches no pattern. */
static value unknown_exception(value constructor, int count, value arguments[]) {
  CAMLparam1(constructor);
  CAMLxparamN(arguments, count);
  value block = caml_alloc(1 + count, 0);
  Field(block, 0) = constructor;
  for (int i = 0; i < count; i++) Store_field(block, 1 + i, arguments[i]);
  CAMLreturn(block);
}

value caml_exception_with_args(value constructor, int count, value arguments[]) {
  if (count == 0) return constructor;
  const value *sample = mlc_sample_exception(constructor);
  if (!sample) return unknown_exception(constructor, count, arguments);
  CAMLparamN(arguments, count);
  word header = Hd_val(*sample) & ~(word)MLC_HEADER_STATIC;
  word *start = mlc_nursery_allocate(header_size(header));
  value exception = Val_hp(start);
  *start = header;
  for (size_t i = 0; i + 1 < header_size(header); i++)
    Field(exception, i) = i - 1 < (size_t)count ? arguments[i - 1] : Field(*sample, i);
  CAMLreturn(exception);
}

/* Some stubs lay out an exception for themselves: the constructor, and then the arguments. */
static value from_block(value block) {
  int count = Wosize_val(block) - 1;
  value arguments[count + 1];
  memcpy(arguments, Op_val(block) + 1, count * sizeof(value));
  return caml_exception_with_args(Field(block, 0), count, arguments);
}

void caml_raise(value exception) {
  if (!mlc_running_program->callback) mlc_raise_uncaught((mlc_object *)exception, NULL);
  if (Tag_val(exception) == 0) exception = from_block(exception);
  const callback *inside = mlc_c_state.callbacks;
  mlc_c_state.ocaml.local_roots = inside ? inside->local_roots : NULL;
  leave_stub(exception);
}

value caml_exception_constant(value constructor) { return constructor; }

value caml_exception_with_arg(value constructor, value argument) {
  return caml_exception_with_args(constructor, 1, &argument);
}

value caml_exception_with_string(value constructor, const char *text) {
  CAMLparam1(constructor);
  value string = caml_copy_string(text);
  CAMLreturn(caml_exception_with_arg(constructor, string));
}

void caml_raise_constant(value constructor) { caml_raise(constructor); }

void caml_raise_with_arg(value constructor, value argument) {
  caml_raise(caml_exception_with_arg(constructor, argument));
}

void caml_raise_with_args(value constructor, int count, value arguments[]) {
  caml_raise(caml_exception_with_args(constructor, count, arguments));
}

void caml_raise_with_string(value constructor, const char *text) {
  caml_raise(caml_exception_with_string(constructor, text));
}

/* ---- The predefined exceptions ---- */

#define CONSTANT(name, exception)                                                                  \
  value caml_exception_##name(void) { return (value)(exception); }                                 \
  void caml_raise_##name(void) { caml_raise((value)(exception)); }

CONSTANT(end_of_file, LIBRARY_VALUE("End_of_file"))
CONSTANT(not_found, LIBRARY_VALUE("Not_found"))
CONSTANT(out_of_memory, mlc_running_program->out_of_memory)
CONSTANT(stack_overflow, mlc_running_program->stack_overflow)
CONSTANT(sys_blocked_io, LIBRARY_VALUE("Sys_blocked_io"))
CONSTANT(zero_divide, LIBRARY_VALUE("Division_by_zero"))

#define WITH_MESSAGE(name, maker, raiser)                                                          \
  value maker(value message) { return caml_exception_with_arg(LIBRARY_VALUE(name), message); } \
  void raiser(value message) { caml_raise(maker(message)); }

WITH_MESSAGE("Failure", caml_exception_failure_value, caml_failwith_value)
WITH_MESSAGE("Invalid_argument", caml_exception_invalid_argument_value, caml_invalid_argument_value)
WITH_MESSAGE("Sys_error", caml_exception_sys_error, caml_raise_sys_error)

value caml_exception_failure(const char *message) {
  return caml_exception_failure_value(caml_copy_string(message));
}

value caml_exception_invalid_argument(const char *message) {
  return caml_exception_invalid_argument_value(caml_copy_string(message));
}

value caml_exception_array_bound_error(void) {
  return caml_exception_invalid_argument("index out of bounds");
}

void caml_failwith(const char *message) { caml_raise(caml_exception_failure(message)); }

void caml_invalid_argument(const char *message) {
  caml_raise(caml_exception_invalid_argument(message));
}

void caml_array_bound_error(void) { caml_raise(caml_exception_array_bound_error()); }

void caml_sys_error(value subject) {
  const char *reason = strerror(errno);
  if (subject == NO_ARG) caml_raise_sys_error(caml_copy_string(reason));
  caml_raise_sys_error(caml_alloc_sprintf("%s: %s", String_val(subject), reason));
}

void caml_sys_io_error(value subject) {
  if (errno == EAGAIN || errno == EWOULDBLOCK) caml_raise_sys_blocked_io();
  caml_sys_error(subject);
}

char *caml_strerror(int code, char *room, size_t length) {
  snprintf(room, length, "%s", strerror(code));
  return room;
}
