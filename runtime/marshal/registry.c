/* The kinds of custom block that a message may name. */
#include "../bigarray/bigarray.h"
#include "marshal.h"

static vector registered;

void caml_register_custom_operations(const struct custom_operations *operations) {
  vector_push(&registered, (word)operations);
}

/* The newest of that name wins. */
struct custom_operations *caml_find_custom_operations(const char *identifier) {
  for (size_t index = registered.length; index-- > 0;) {
    struct custom_operations *operations = (void *)registered.items[index];
    if (strcmp(operations->identifier, identifier) == 0) return operations;
  }
  bool is_bigarray = strcmp(mlc_bigarray_operations.identifier, identifier) == 0;
  return is_bigarray ? (void *)&mlc_bigarray_operations : NULL;
}
