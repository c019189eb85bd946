/* Signals. The system's handler only notes that one has arrived. Generated code notices at its next
   poll, and calls the library, which runs the program's handler as ordinary ML. */
#include "io/io.h"
#include "run.h"
#include <signal.h>

static _Atomic bool is_pending[NSIG];
/* As in OCaml, a signal is blocked while its handler runs, and the mask is then put back. */
static _Thread_local sigset_t mask_outside_handler[NSIG];

/* OCaml numbers the signals that it knows from -1 downwards. */
static const int known[] = {SIGABRT, SIGALRM, SIGFPE,  SIGHUP,  SIGILL,  SIGINT,    SIGKILL,
                            SIGPIPE, SIGQUIT, SIGSEGV, SIGTERM, SIGUSR1, SIGUSR2,   SIGCHLD,
                            SIGCONT, SIGSTOP, SIGTSTP, SIGTTIN, SIGTTOU, SIGVTALRM, SIGPROF,
                            SIGBUS,  SIGIO,   SIGSYS,  SIGTRAP, SIGURG,  SIGXCPU,   SIGXFSZ};
enum { KNOWN_COUNT = sizeof known / sizeof *known };

int64_t mlc_signal_to_system(int64_t number) {
  if (number < 0 && -number <= KNOWN_COUNT) return known[-number - 1];
  return number > 0 && number < NSIG ? number : 0;
}

int64_t mlc_signal_from_system(int64_t number) {
  for (int index = 0; index < KNOWN_COUNT; index++)
    if (known[index] == number) return -index - 1;
  return number;
}

static void note_signal(int number) {
  is_pending[number] = true;
  mlc_poll_requested = true;
}

/* The positions of Sys.signal_behavior's constructors. */
enum { DEFAULT, IGNORE, HANDLE };

/* Returns the previous behaviour, or -1. */
int64_t mlc_signal_set(int64_t number, int64_t behaviour) {
  /* The runtime needs these two to report a stack overflow. */
  if (number == SIGSEGV || number == SIGBUS) return DEFAULT;
  /* With no SA_RESTART, a signal ends a system call that is waiting. */
  struct sigaction action = {.sa_flags = SA_ONSTACK}, previous;
  action.sa_handler = behaviour == HANDLE ? note_signal : behaviour == IGNORE ? SIG_IGN : SIG_DFL;
  if (sigaction((int)number, &action, &previous) != 0) {
    mlc_io_fail();
    return -1;
  }
  if (previous.sa_handler == note_signal) return HANDLE;
  return previous.sa_handler == SIG_IGN ? IGNORE : DEFAULT;
}

bool mlc_signal_is_pending(int number) { return is_pending[number]; }

/* Returns false if the signal was blocked already. */
static bool block(int number) {
  sigset_t only, previous;
  sigemptyset(&only);
  sigaddset(&only, number);
  pthread_sigmask(SIG_BLOCK, &only, &previous);
  if (sigismember(&previous, number)) return false;
  mask_outside_handler[number] = previous;
  return true;
}

/* A signal whose handler should run now, or 0. */
int64_t mlc_signal_take(void) {
  /* A handler that prints would spoil the text that is being put together. */
  if (mlc_text.length > 0) return 0;
  mlc_poll_requested = false;
  for (int number = 1; number < NSIG; number++) {
    if (!is_pending[number] || !block(number)) continue;
    is_pending[number] = false;
    /* Others may be waiting, and this one's handler may never return. */
    mlc_poll_requested = true;
    return number;
  }
  return 0;
}

void mlc_signal_review(void) {
  for (int number = 1; number < NSIG; number++)
    if (is_pending[number]) mlc_poll_requested = true;
}

void mlc_signal_finish(int64_t number) {
  pthread_sigmask(SIG_SETMASK, &mask_outside_handler[number], NULL);
  mlc_signal_review();
}
