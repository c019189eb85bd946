/* What the collector must know of the C stubs that are running. */
#ifndef MLC_C_ROOTS_H
#define MLC_C_ROOTS_H

#include "../caml/memory.h"
#include "../object.h"

/* A call from a stub back into ML. It lies in C's frame, and says where ML's frames go on. */
typedef struct callback {
  word *last_return, *last_frame;
  struct caml__roots_block *local_roots;
  const struct callback *outer;
} callback;

/* All that stubs keep for the running fiber. Caml_state points to its start. */
typedef struct {
  caml_domain_state ocaml;
  /* The innermost first. */
  const callback *callbacks;
  /* What the callback that is returning has raised, or 0. */
  value raised;
} c_state;

extern c_state mlc_c_state;

void mlc_visit_local_roots(const struct caml__roots_block *innermost, run_visitor *visit);

#endif
