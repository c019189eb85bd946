#include <caml/alloc.h>
#include <caml/memory.h>
#include <caml/minor_gc.h>

enum { COUNT = 2000 };
static value cells[COUNT];

/* Even cells are generational. */
value hold(value index, value contents) {
  value *cell = &cells[Int_val(index)];
  *cell = contents;
  if (Int_val(index) % 2) caml_register_global_root(cell);
  else caml_register_generational_global_root(cell);
  return Val_unit;
}

value release(value index) {
  if (Int_val(index) % 2) caml_remove_global_root(&cells[Int_val(index)]);
  else caml_remove_generational_global_root(&cells[Int_val(index)]);
  return Val_unit;
}

value replace(value index, value contents) {
  if (Int_val(index) % 2) cells[Int_val(index)] = contents;
  else caml_modify_generational_global_root(&cells[Int_val(index)], contents);
  return Val_unit;
}

value read_cell(value index) { return cells[Int_val(index)]; }

value bracketed(value unit) {
  value first = caml_copy_string("first"), second = Val_unit;
  Begin_roots2(first, second);
  second = caml_copy_string("second");
  caml_minor_collection();
  End_roots();
  return caml_alloc_2(0, first, second);
}
