/* The running program, its stack and its ways of ending, as the rest of the runtime sees them. */
#ifndef MLC_RUN_H
#define MLC_RUN_H

#include "mlc.h"
#include "threads/hooks.h"
#include <stdio.h>

/* ---- run.c ---- */

extern const mlc_program *mlc_running_program;
extern int mlc_argc;
extern char **mlc_argv;
/* A link to the program's executable. Under --jit there is none, and this is NULL. */
extern const char *mlc_executable_link;

/* The address space that is left beside the heap and the stack, or SIZE_MAX if it is not scarce. */
extern size_t mlc_spare_bytes;

/* Drops every frame and calls `entry` at the base of the program's stack. */
_Noreturn void mlc_restart(void (*entry)(void));

/* ---- profile.c ---- */

/* Does nothing unless the program records a profile. */
void mlc_profile_write(void);

/* ---- stack.c ---- */

/* The room below a stack's limit, in which the runtime can still work. */
#define STACK_MARGIN_BYTES ((size_t)256 << 10)

/* The stack grows down from here. */
extern char *mlc_stack_base;

/* MLC_STACK_SIZE, or the default. */
size_t mlc_stack_wanted_bytes(void);

/* Returns the lowest usable address. */
char *mlc_stack_create(size_t bytes);

/* The size that the program's stack was given. */
extern size_t mlc_stack_bytes;

typedef struct {
  char *base, *limit;
} stack_range;

/* Another stack, with a guard of its own. The base is NULL if there is no room. */
stack_range mlc_stack_map(size_t bytes);

/* Between these two calls, touching the stack's guard ends the program with Stack_overflow. */
void mlc_stack_watch_guard(void);
void mlc_stack_unwatch_guard(void);

/* Overflows now if the stack is nearly full, for code that must not be interrupted halfway. */
void mlc_stack_require_room(void);

/* ---- signals.c ---- */

/* Between OCaml's numbers for signals and the system's. The first gives 0 if there is none. */
int64_t mlc_signal_to_system(int64_t number);
int64_t mlc_signal_from_system(int64_t number);

/* Whether a signal has arrived, and its handler has yet to start. */
bool mlc_signal_is_pending(int number);

/* Follows a change of mask, which may let a pending signal's handler run. */
void mlc_signal_review(void);

/* ---- system.c ---- */

int64_t mlc_system_processor_count(void);

/* ---- trace.c ---- */

/* A stack of sites for a thread or a fiber, to be freed. Without -g it is NULL. */
uint32_t *mlc_trace_create_stack(void);

/* Finishes the backtrace of the exception that ends the program, and keeps it from at_exit's own. */
void mlc_trace_uncaught(mlc_object *exception);

/* Returns false if that backtrace is empty. */
bool mlc_trace_print_final(FILE *out);

/* ---- failure.c ---- */

/* The exception that is ending the program, which is a root. */
extern mlc_object *mlc_uncaught_exception;

/* Weak roots: the last exception given to mlc_note_position, and that of the latest backtrace. */
typedef struct {
  mlc_object *noted, *traced;
} exception_notes;

/* The calling thread's. */
exception_notes *mlc_exception_notes(void);

_Noreturn void mlc_raise_out_of_memory(void);

/* Reports an exception when no more ML code can run, not even the at_exit functions. */
_Noreturn void mlc_exit_fatally(const char *exception_text);

#endif
