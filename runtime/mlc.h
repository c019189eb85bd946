/* Everything that generated code knows about the runtime. docs/runtime.md is the contract. */
#ifndef MLC_H
#define MLC_H

#include "layout.h"
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
  uint64_t header;
} mlc_object;

typedef struct {
  uint64_t header;
  int64_t doubled_length;
  unsigned char data[];
} mlc_array;

static inline int64_t mlc_length(const mlc_array *array) { return array->doubled_length >> 1; }

/* Pointer fields outside the heap, which every collection reads and updates. */
typedef struct {
  mlc_object **first;
  int64_t count;
} mlc_root_range;

/* What generated code exports, under the name mlc_compiled_program. */
typedef struct {
  void (*main)(void);
  /* Runs the at_exit functions, reports the exception and exits. */
  void (*uncaught)(mlc_object *exception);
  mlc_object *stack_overflow;
  mlc_object *out_of_memory;
  const mlc_root_range *roots;
  int64_t root_count;
} mlc_program;

/* Runs a program on its own stack and returns its exit status. */
int mlc_run(const mlc_program *program, int argc, char **argv);

/* ---- Allocation ----
   The nursery fills downwards. Generated code keeps the pointer in a register:
     top -= bytes; if (top < mlc_heap_limit) top = mlc_refill(top, bytes);
   and then fills [top, top + bytes) with one or more whole objects before its next call.
   mlc_heap_top is current only on entry to main and uncaught, and around C calls that allocate.
   Any call that may collect also changes mlc_heap_limit. */
extern char *mlc_heap_top, *mlc_heap_limit;

/* The previous top was top + bytes. May collect. */
char *mlc_refill(char *top, int64_t bytes);

/* A new array whose pointers are 0 and whose other contents are unspecified, or NULL if there is
   no room. May collect. */
mlc_array *mlc_array_create(uint64_t header, int64_t length);

/* For the runtime's own functions; ends the program if there is no room. May collect. */
mlc_array *mlc_string_create(int64_t length);

/* ---- The write barrier ----
   young(p) is (uintptr_t)p - mlc_young_start < mlc_young_size; neither changes during a run.
   Before it stores v in a pointer field, generated code does:
     if (young(v) && !young(field) && !young(*field)) mlc_remember(field);
   None of these functions collects. */
extern uintptr_t mlc_young_start, mlc_young_size;
void mlc_remember(mlc_object **field);

/* Copies elements that hold pointers, with the barrier. The ranges may overlap. */
void mlc_array_blit(mlc_array *from, int64_t from_index, mlc_array *to, int64_t to_index,
                    int64_t count);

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
void mlc_describe_name(const mlc_array *name);
void mlc_describe_int(int64_t argument);
void mlc_describe_float(double argument);
void mlc_describe_string(const mlc_array *argument);
void mlc_describe_other(void);
mlc_array *mlc_describe_finish(void);

/* Prints "Fatal error: exception TEXT" and any noted position, and ends with status 2. */
_Noreturn void mlc_exit_uncaught(const mlc_array *text);
/* Makes mlc_run return this status. */
_Noreturn void mlc_exit(int64_t status);

/* ---- Strings, for derived comparisons and hashes ---- */

/* -1, 0 or 1. */
int64_t mlc_string_compare(const mlc_array *left, const mlc_array *right);
bool mlc_same_bytes(const mlc_array *left, const mlc_array *right);
/* Mixes a string into a hash as Hashtbl.hash does. */
int32_t mlc_hash_string(int32_t hash, const mlc_array *string);

#endif
