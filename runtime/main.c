/* The entry point of a compiled executable. */
#include "mlc.h"

extern const mlc_program mlc_compiled_program;

int main(int argc, char **argv) { return mlc_run(&mlc_compiled_program, argc, argv); }
