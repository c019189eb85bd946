/* Starts and ends a program: shares out the address space, then switches to the program's stack
   and back. */
#include "run.h"
#include "gc/heap.h"
#include "io/io.h"
#include <stdlib.h>
#include <ucontext.h>

const mlc_program *mlc_running_program;
_Atomic int32_t mlc_poll_requested;
const thread_hooks *mlc_threads;
size_t mlc_spare_bytes;
int mlc_argc;
char **mlc_argv;
const char *mlc_executable_link;

static ucontext_t host_context, program_context;
static char *stack_end;
static int exit_status;

static void run_main(void) {
  if (mlc_running_program->start_threads) mlc_running_program->start_threads();
  leave_runtime();
  mlc_running_program->main();
  mlc_exit(0);
}

/* The heap asks for twice the machine's memory, so that its margins leave all of that for live
   objects. Under a limit on address space, the stack takes a quarter, and an eighth is left
   for the C library, the collector's tables, and other stacks. */
static void reserve_memory(void) {
  size_t stack_bytes = mlc_stack_wanted_bytes();
  size_t wanted = stack_bytes + 2 * mlc_pages_physical_bytes();
  size_t available = mlc_pages_available(wanted);
  size_t spare = smaller(available, available / 8 + 4 * HUGE_PAGE_BYTES);
  mlc_spare_bytes = available < wanted ? spare : SIZE_MAX;
  available -= spare;
  stack_bytes = smaller(stack_bytes, available / 4);
  stack_end = mlc_stack_create(stack_bytes);
  mlc_heap_create(available - stack_bytes);
}

int mlc_run(const mlc_program *program, int argc, char **argv) {
  mlc_running_program = program;
  mlc_vector_level = mlc_find_vector_level();
  mlc_argc = argc;
  mlc_argv = argv;
  /* The toplevel comes here for each phrase. */
  if (!stack_end) mlc_channel_start();

  /* mlc_exit resumes here. */
  volatile bool started = false;
  getcontext(&host_context);
  if (!started) {
    started = true;
    mlc_stack_watch_guard();
    if (!stack_end) reserve_memory();
    mlc_restart(run_main);
  }
  mlc_stack_unwatch_guard();
  mlc_statistics_report();
  mlc_profile_write();
  return exit_status;
}

void mlc_restart(void (*entry)(void)) {
  getcontext(&program_context);
  /* A restart from the guard's signal handler must unblock the signal. */
  program_context.uc_sigmask = host_context.uc_sigmask;
  program_context.uc_stack.ss_sp = stack_end;
  program_context.uc_stack.ss_size = mlc_stack_base - stack_end;
  makecontext(&program_context, entry, 0);
  setcontext(&program_context);
  __builtin_trap();
}

void mlc_exit(int64_t status) {
  /* Any thread may end the program, and the others may still be running its code. */
  if (mlc_running_program->start_threads) {
    if (mlc_threads) mlc_threads->come_back(0, NULL);
    mlc_statistics_report();
    mlc_profile_write();
    exit((int)status);
  }
  exit_status = (int)status;
  setcontext(&host_context);
  __builtin_trap();
}
