/* Calls from C into ML. */
#include "stubs.h"

enum { MOST_ARGUMENTS = 3 };

/* Every call into ML comes through here. Gives what the _exn functions give. */
static inline value apply(int count, value function, value a, value b, value c) {
  /* The compiler cannot see a recursion that passes through C. */
  if (unlikely((char *)__builtin_frame_address(0) < mlc_stack_limit))
    return Make_exception_result(caml_exception_stack_overflow());
  c_state *state = &mlc_c_state;
  callback link = {mlc_last_return, mlc_last_frame, state->ocaml.local_roots, state->callbacks};
  state->callbacks = &link;
  leave_runtime();
  value result = mlc_running_program->callback(Val_int(count), function, a, b, c);
  if (unlikely(mlc_threads)) result = mlc_threads->come_back(result, &link);
  state->callbacks = link.outer;
  mlc_last_return = link.last_return;
  mlc_last_frame = link.last_frame;
  if (unlikely(state->raised)) {
    result = Make_exception_result(state->raised);
    state->raised = 0;
  }
  return result;
}

void mlc_value_callback_raised(value exception) { mlc_c_state.raised = exception; }

value caml_callback_exn(value function, value a) { return apply(1, function, a, a, a); }

value caml_callback2_exn(value function, value a, value b) { return apply(2, function, a, b, b); }

value caml_callback3_exn(value function, value a, value b, value c) {
  return apply(3, function, a, b, c);
}

value caml_callbackN_exn(value function, int count, value arguments[]) {
  CAMLparamN(arguments, count);
  for (int done = 0; done < count && !Is_exception_result(function); done += MOST_ARGUMENTS) {
    value next[MOST_ARGUMENTS] = {Val_unit, Val_unit, Val_unit};
    int taken = count - done < MOST_ARGUMENTS ? count - done : MOST_ARGUMENTS;
    memcpy(next, arguments + done, taken * sizeof(value));
    function = apply(taken, function, next[0], next[1], next[2]);
  }
  CAMLreturn(function);
}

static inline caml_result as_result(value outcome) {
  if (Is_exception_result(outcome)) return Result_exception(Extract_exception(outcome));
  return Result_value(outcome);
}

/* Defines the two other forms of NAME_exn. */
#define OTHER_FORMS(name, parameters, arguments)                                                   \
  caml_result name##_res parameters { return as_result(name##_exn arguments); }                    \
  value name parameters { return caml_get_value_or_raise(name##_res arguments); }

OTHER_FORMS(caml_callback, (value function, value a), (function, a))
OTHER_FORMS(caml_callback2, (value function, value a, value b), (function, a, b))
OTHER_FORMS(caml_callback3, (value function, value a, value b, value c), (function, a, b, c))
OTHER_FORMS(caml_callbackN, (value function, int count, value all[]), (function, count, all))

/* stdlib/mlc_object.ml describes the table and its directory. */
value caml_get_public_method(value object, value hash) {
  value table = Field(object, 0), directory = Field(table, 0);
  intnat mask = Long_val(Field(directory, 0));
  for (intnat pair = 2 * Long_val(hash) & mask;; pair = (pair + 2) & mask) {
    intnat place = Long_val(Field(directory, pair + 2));
    if (place == 0) return 0;
    if (Field(directory, pair + 1) == hash) return Field(table, place);
  }
}
