/* The entry point of a compiled executable. */
#include "run.h"

extern const mlc_program mlc_compiled_program;

/* The link asks for this, and so for this file, even if another has a `main`. */
const bool main_of_mlc = true;

int main(int argc, char **argv) {
  mlc_executable_link = "/proc/self/exe";
  return mlc_run(&mlc_compiled_program, argc, argv);
}
