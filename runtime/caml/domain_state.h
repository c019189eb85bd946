/* What C keeps for each thread. Compiled stubs have the offsets of the named fields built in. */
#ifndef CAML_DOMAIN_STATE_H
#define CAML_DOMAIN_STATE_H

#include "misc.h"

typedef struct {
  intnat unused_0_to_19[20];
  struct caml__roots_block *local_roots;
  intnat unused_21_to_22[2];
  /* Stubs may use these, but the runtime does not. */
  intnat backtrace_pos, backtrace_active, backtrace_buffer, backtrace_last_exn;
  intnat compare_unordered;
  intnat unused_28_to_35[8];
  int id CAMLalign(8);
  int unique_id CAMLalign(8);
  intnat unused_38_to_59[22];
} caml_domain_state;

CAMLextern CAMLthread_local caml_domain_state *caml_state;
CAMLextern caml_domain_state *caml_get_domain_state(void);
CAMLextern void caml_bad_caml_state(void) CAMLnoret;

#define Caml_state caml_state
#define Caml_state_opt caml_state
#define Caml_check_caml_state() (caml_state ? (void)0 : caml_bad_caml_state())
#define Caml_state_field(field) (caml_state->field)

#endif
