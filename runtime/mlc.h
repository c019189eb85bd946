/* Everything that generated code knows about the runtime. docs/runtime.md is the contract. */
#ifndef MLC_H
#define MLC_H

#include "layout.h"
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A pointer to any of these names the word after the object's header. */
typedef struct mlc_object mlc_object;

/* A string, or any array of chars. A zero byte follows the text. */
typedef struct {
  __extension__ unsigned char data[0];
} mlc_string;

static inline int64_t mlc_length(const mlc_string *string) {
  return (int64_t)(((const uint64_t *)string)[-2] >> MLC_FIELDS_SHIFT);
}

/* Any other specialised array. */
typedef struct {
  int64_t doubled_length;
  unsigned char items[];
} mlc_array;

static inline int64_t mlc_array_length(const mlc_array *array) {
  return array->doubled_length >> 1;
}

/* What a custom block's first field points to. caml/custom.h defines it. */
typedef struct custom_operations mlc_custom_operations;

extern const mlc_custom_operations mlc_int32_operations, mlc_int64_operations,
    mlc_nativeint_operations;

/* Pointer fields outside the heap, which every collection reads and updates. */
typedef struct {
  mlc_object **first;
  int64_t count;
} mlc_root_range;

/* Stack maps, which gc/frames.c reads, and the functions that they refer to by number. */
typedef struct {
  const char *const *functions;
  const uint32_t *maps;
} mlc_frame_table;

/* What generated code exports, under the name mlc_compiled_program. */
typedef struct {
  void (*main)(void);
  /* Runs the at_exit functions, reports the exception and exits. */
  void (*uncaught)(mlc_object *exception);
  mlc_object *stack_overflow;
  mlc_object *out_of_memory;
  const mlc_root_range *roots;
  int64_t root_count;
  /* One for each part that the program was compiled in. */
  const mlc_frame_table *const *frame_tables;
  int64_t part_count;
  /* Applies a function to `count` values, a tagged int from 1 to 3. It is NULL unless the program
     has stubs that may call back. */
  intptr_t (*callback)(intptr_t count, intptr_t function, intptr_t a, intptr_t b, intptr_t c);
  /* mlc_threads_start, in a program that can start a thread or a domain. */
  void (*start_threads)(void);
} mlc_program;

/* A function of the program at which a fiber or a thread starts. It takes a uniform value. */
typedef void mlc_entry(uintptr_t task);

/* Runs a program on its own stack and returns its exit status. */
int mlc_run(const mlc_program *program, int argc, char **argv);

/* ---- Allocation ----
   The nursery fills downwards. Generated code keeps the pointer in a register:
     top -= bytes; if (top < mlc_heap_limit) top = mlc_refill(top, bytes);
   and then fills `bytes` bytes with whole objects before its next call. They start one word below
   the top, so that the top is itself the pointer to the first.
   mlc_heap_top is current only on entry to main and uncaught, and around C calls that allocate.
   Any call that may collect also changes mlc_heap_limit. */
extern char *mlc_heap_top, *mlc_heap_limit;

/* On the way to any C function that may collect, generated code notes where its return address
   is, and its stack pointer. The objects that it passes stay alive and in place during the call. */
extern uintptr_t *mlc_last_return, *mlc_last_frame;

/* The previous top was top + bytes. May collect. */
char *mlc_refill(char *top, int64_t bytes);

/* A new array or string, or NULL if there is no room. The header leaves out what depends on the
   length. Pointers start as 0, uniform values as (), and other contents are unspecified. May
   collect. */
mlc_object *mlc_array_create(uint64_t header, int64_t length);

/* The same for a uniform block with any tag. */
mlc_object *mlc_block_create(uint64_t tag, int64_t fields);

/* For the runtime's own functions; ends the program if there is no room. May collect. */
mlc_string *mlc_string_create(int64_t length);

/* ---- Objects that own memory outside the heap ---- */

/* Comes before such an object is allocated, and collects if enough of that memory may be dead. */
void mlc_expect_outside_bytes(size_t bytes);

/* Brings the next major collection nearer, as if an old object had come to own this much. */
void mlc_count_outside_bytes(size_t bytes);

/* Has the collector call `finalise`, which may be NULL, when a new object dies. That may read the
   object's own bytes, but must not allocate or follow its pointers. This never collects. */
void mlc_finalise_custom(mlc_object *block, void (*finalise)(mlc_object *), size_t outside_bytes);

/* ---- The write barrier ----
   young(p) is (uintptr_t)p - mlc_young_start < mlc_young_size; neither changes during a run.
   fresh(p) is the same for the part of that range that is now the nursery, and false if p is odd.
   Before it stores v in a pointer field, generated code does:
     if (young(v) && !young(field) && !fresh(*field)) mlc_remember(field);
   None of these functions collects. */
extern uintptr_t mlc_young_start, mlc_young_size, mlc_fresh_start, mlc_fresh_size;
void mlc_remember(mlc_object **field);

/* Copies elements that hold pointers, with the barrier. The ranges may overlap. */
void mlc_array_blit(mlc_object *from, int64_t from_index, mlc_object *to, int64_t to_index,
                    int64_t count);

/* ---- Polling ---- */

/* Set when a signal arrives, a finaliser is due, or a thread must stop. A program that can have any
   of these tests it in each loop and recursion. */
extern _Atomic int32_t mlc_poll_requested;

/* ---- Threads ----
   A program that has threads or domains uses these in place of the variables with the same names.
   Each thread's lie mlc_thread_offset bytes from its thread pointer. */
typedef struct {
  char *heap_top, *heap_limit, *stack_limit;
  uintptr_t *last_return, *last_frame;
  uint32_t *trace_stack;
  uint64_t trace_depth;
  uintptr_t own[MLC_THREAD_OWN_WORDS];
} mlc_thread_state;

extern intptr_t mlc_thread_offset;
mlc_thread_state *mlc_own_state(void);

void mlc_threads_start(void);

/* Such a program puts these around a call of the runtime, and calls the third for mlc_refill. The
   first may wait for another thread to collect. */
void mlc_runtime_enter(void);
void mlc_runtime_leave(void);
char *mlc_shared_refill(char *top, int64_t bytes);

/* It calls this after each switch of fibers, which takes the lock only if it must. */
void mlc_thread_arrive(void);

/* ---- Failures ---- */

/* A function that tests for overflow raises Stack_overflow when its frame is below this. */
extern char *mlc_stack_limit;

/* Records where an exception is raised; if it ends the program, the report shows the text. */
void mlc_note_position(mlc_object *exception, const char *position);

/* Ends the program through its uncaught function. The caller does not know the heap's top, and its
   stack is dead, so this first collects with no roots but the exception and the program's own.
   The position may be NULL. */
_Noreturn void mlc_raise_uncaught(mlc_object *exception, const char *position);

/* Builds the text of an exception, as in Failure("text"): its name, then each argument. */
void mlc_describe_name(const mlc_string *name);
void mlc_describe_int(int64_t argument);
void mlc_describe_float(double argument);
void mlc_describe_string(const mlc_string *argument);
void mlc_describe_other(void);
mlc_string *mlc_describe_finish(void);

/* Prints "Fatal error: exception TEXT" and any noted position, and ends with status 2. */
_Noreturn void mlc_exit_uncaught(const mlc_string *text);
/* Makes mlc_run return this status. */
_Noreturn void mlc_exit(int64_t status);

/* ---- Backtraces, with -g; trace.c explains them ---- */

extern uint32_t *mlc_trace_stack;
extern uint64_t mlc_trace_depth;

/* At each raise, once its site is on that stack, and at the start of each handler. */
void mlc_trace_raise(mlc_object *exception, int64_t site);
void mlc_trace_catch(mlc_object *exception, int64_t depth, int64_t site);

/* ---- Strings, for derived comparisons and hashes ---- */

/* -1, 0 or 1. */
int64_t mlc_string_compare(const mlc_string *left, const mlc_string *right);
bool mlc_same_bytes(const mlc_string *left, const mlc_string *right);
/* Mixes a string into a hash as Hashtbl.hash does. */
int32_t mlc_hash_string(int32_t hash, const mlc_string *string);

/* Which `VectorSet` of src/llvm/target.rs the processor has: 0 for none, 1 for AVX2 or NEON, and 2
   for AVX-512. */
extern int64_t mlc_vector_level;
int64_t mlc_find_vector_level(void);
/* The same, or 0 while a loop does without its lanes. */
int64_t mlc_lanes_level(int64_t loop_number);
void mlc_lanes_report(int64_t loop_number, int64_t gain);

#endif
