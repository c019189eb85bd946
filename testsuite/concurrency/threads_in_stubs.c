#include <caml/alloc.h>
#include <caml/callback.h>
#include <caml/memory.h>
#include <caml/threads.h>
#include <pthread.h>

static void *visit(void *task) {
  if (!caml_c_thread_register()) return NULL;
  caml_acquire_runtime_system();
  *(value *)task = caml_callback(*(value *)task, Val_unit);
  caml_release_runtime_system();
  caml_c_thread_unregister();
  return NULL;
}

/* The stub's variables stay roots while it waits. */
value in_a_thread_of_c(value label, value task) {
  CAMLparam2(label, task);
  CAMLlocal1(pair);
  pthread_t visitor;
  caml_release_runtime_system();
  pthread_create(&visitor, NULL, visit, (void *)&task);
  pthread_join(visitor, NULL);
  caml_acquire_runtime_system();
  pair = caml_alloc_tuple(2);
  Store_field(pair, 0, label);
  Store_field(pair, 1, task);
  CAMLreturn(pair);
}
