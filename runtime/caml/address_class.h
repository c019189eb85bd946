/* Tests that older stubs make of a pointer. Every block has a header now, so they always hold. */
#ifndef CAML_ADDRESS_CLASS_H
#define CAML_ADDRESS_CLASS_H

#include "mlvalues.h"

#define Is_in_heap_or_young(address) 1
#define Is_in_value_area(address) 1

#endif
