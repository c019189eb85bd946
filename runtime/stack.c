/* The program's stack. From its lowest address: the guard, a margin in which the runtime can still
   work, mlc_stack_limit, the program's frames, and mlc_stack_base. */
#include "pages.h"
#include "run.h"
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/mman.h>

#define DEFAULT_BYTES GIB
#define LARGEST_BYTES (1024 * GIB)
#define GUARD_BYTES (256 * KIB)
#define RUNTIME_FRAMES_BYTES (32 * KIB)
/* Only a recursion deeper than this pays for a huge page. */
#define SMALL_PAGED_BYTES (512 * KIB)

char *mlc_stack_base, *mlc_stack_limit;
size_t mlc_stack_bytes;

static char handler_stack[64 * KIB];
static stack_t previous_handler_stack;

/* Linux reports a touch of the guard as the first, and macOS as the second. */
enum { SIGNAL_COUNT = 2 };
static const int fault_signals[SIGNAL_COUNT] = {SIGSEGV, SIGBUS};
static struct sigaction previous_actions[SIGNAL_COUNT];

/* 0 if the suffix is no unit. */
static size_t unit_bytes(const char *suffix) {
  if (strcasecmp(suffix, "K") == 0) return KIB;
  if (strcasecmp(suffix, "M") == 0) return MIB;
  if (strcasecmp(suffix, "G") == 0) return GIB;
  return *suffix == '\0' ? 1 : 0;
}

size_t mlc_stack_wanted_bytes(void) {
  const char *setting = getenv("MLC_STACK_SIZE");
  if (!setting || !*setting) return DEFAULT_BYTES;
  char *suffix;
  size_t count = strtoull(setting, &suffix, 10), unit = unit_bytes(suffix);
  if (unit == 0 || count == 0 || count > LARGEST_BYTES / unit) {
    fprintf(stderr,
            "MLC_STACK_SIZE is \"%s\", but must be a size such as 512K, 64M or 2G, up to 1024G.\n",
            setting);
    mlc_exit(2);
  }
  return count * unit;
}

static size_t with_guard(size_t bytes) {
  return GUARD_BYTES + STACK_MARGIN_BYTES + round_up(bytes + 1, PAGE_BYTES);
}

char *mlc_stack_create(size_t bytes) {
  mlc_stack_bytes = bytes;
  size_t total = with_guard(bytes);
  size_t huge_paged = round_up(total - SMALL_PAGED_BYTES, HUGE_PAGE_BYTES);
  mlc_stack_base =
      mlc_pages_reserve(huge_paged + SMALL_PAGED_BYTES) + huge_paged + SMALL_PAGED_BYTES;
  char *guard = mlc_stack_base - total;
  if (mprotect(guard, GUARD_BYTES, PROT_NONE) != 0) mlc_exit_fatally("Out_of_memory");
  mlc_stack_limit = guard + GUARD_BYTES + STACK_MARGIN_BYTES;
  mlc_pages_prefer_huge(guard + GUARD_BYTES, mlc_stack_base - SMALL_PAGED_BYTES);
  return guard + GUARD_BYTES;
}

stack_range mlc_stack_map(size_t bytes) {
  size_t total = with_guard(bytes);
  char *guard = mlc_pages_map(total);
  if (!guard || mprotect(guard, GUARD_BYTES, PROT_NONE) != 0) return (stack_range){0};
  mlc_pages_prefer_small(guard + GUARD_BYTES, guard + total);
  return (stack_range){guard + total, guard + GUARD_BYTES + STACK_MARGIN_BYTES};
}

static char *guard_below(char *limit) { return limit - STACK_MARGIN_BYTES - GUARD_BYTES; }

static _Noreturn void overflow(void) {
  mlc_raise_uncaught(mlc_running_program->stack_overflow, NULL);
}

void mlc_stack_require_room(void) {
  char *lowest = guard_below(mlc_stack_limit) + GUARD_BYTES + RUNTIME_FRAMES_BYTES;
  if ((char *)__builtin_frame_address(0) < lowest) overflow();
}

static void on_fault(int number, siginfo_t *fault, void *context) {
  (void)context;
  char *guard = guard_below(state_in_ml() ? state_in_ml()->stack_limit : mlc_stack_limit);
  if ((uintptr_t)fault->si_addr - (uintptr_t)guard < GUARD_BYTES) overflow();
  signal(number, SIG_DFL);
  raise(number);
}

void mlc_stack_watch_guard(void) {
  stack_t stack = {.ss_sp = handler_stack, .ss_size = sizeof handler_stack};
  sigaltstack(&stack, &previous_handler_stack);
  struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
  for (int i = 0; i < SIGNAL_COUNT; i++) sigaction(fault_signals[i], &action, &previous_actions[i]);
}

void mlc_stack_unwatch_guard(void) {
  for (int i = 0; i < SIGNAL_COUNT; i++) sigaction(fault_signals[i], &previous_actions[i], NULL);
  sigaltstack(&previous_handler_stack, NULL);
}
