/* Sending, blocking and awaiting signals. ../signals.c sees to their handlers. */
#include "unix.h"
#include <signal.h>

/* Any number that is not one of OCaml's stands for itself. */
static int system_signal(int64_t number) {
  int64_t known = mlc_signal_to_system(number);
  return known ? known : number;
}

static sigset_t set_of(const mlc_array *signals) {
  sigset_t set;
  sigemptyset(&set);
  for (int64_t index = 0; index < mlc_array_length(signals); index++)
    sigaddset(&set, system_signal(int_at(signals, index)));
  return set;
}

/* From the highest of the system's numbers down, as in OCaml. */
static mlc_string *reply_set(const sigset_t *set) {
  for (int number = NSIG - 1; number > 0; number--)
    if (sigismember(set, number) > 0) mlc_reply_number(mlc_signal_from_system(number));
  return mlc_reply();
}

int64_t mlc_unix_kill(int64_t process, int64_t signal) {
  return or_error(kill(process, system_signal(signal)));
}

mlc_string *mlc_unix_change_mask(int64_t command, const mlc_array *signals) {
  static const int commands[] = {SIG_SETMASK, SIG_BLOCK, SIG_UNBLOCK};
  sigset_t set = set_of(signals), previous;
  errno = pthread_sigmask(commands[command], &set, &previous);
  mlc_signal_review();
  return errno ? mlc_reply_failure() : reply_set(&previous);
}

mlc_string *mlc_unix_pending_signals(void) {
  sigset_t set;
  if (sigpending(&set) < 0) return mlc_reply_failure();
  for (int number = 1; number < NSIG; number++)
    if (mlc_signal_is_pending(number)) sigaddset(&set, number);
  return reply_set(&set);
}

void mlc_unix_suspend(const mlc_array *signals) {
  sigset_t set = set_of(signals);
  BLOCKING(sigsuspend(&set));
}

int64_t mlc_unix_await_signal(const mlc_array *signals) {
  sigset_t set = set_of(signals);
  int number = 0;
  BLOCKING(sigwait(&set, &number));
  return mlc_signal_from_system(number);
}
