/* Threads that a stub has started, and that call ML. They join the main domain. */
#define _GNU_SOURCE
#include "../caml/threads.h"
#include "thread.h"

/* Of a small stack, the runtime keeps only a share for itself. */
static stack_range own_stack(void) {
  char *lowest;
  size_t bytes;
#ifdef __APPLE__
  bytes = pthread_get_stacksize_np(pthread_self());
  lowest = (char *)pthread_get_stackaddr_np(pthread_self()) - bytes;
#else
  pthread_attr_t settings;
  pthread_getattr_np(pthread_self(), &settings);
  pthread_attr_getstack(&settings, (void **)&lowest, &bytes);
  pthread_attr_destroy(&settings);
#endif
  return (stack_range){lowest + bytes, lowest + smaller(STACK_MARGIN_BYTES, bytes / 2)};
}

/* It is then in a blocking section. */
int caml_c_thread_register(void) {
  if (!mlc_threads || mlc_this_thread) return 0;
  mlc_lock_runtime();
  mlc_threads_start_ticking();
  mlc_thread_adopt(mlc_thread_create(mlc_domains), own_stack());
  mlc_unlock_runtime();
  return 1;
}

int caml_c_thread_unregister(void) {
  if (!mlc_this_thread) return 0;
  mlc_lock_runtime();
  mlc_thread_retire();
  return 1;
}
