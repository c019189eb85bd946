/* What the first field of a uniform int32, int64 or nativeint points to. */
#include "mlc.h"

const mlc_custom_operations mlc_int32_operations = {.identifier = "_i"};
const mlc_custom_operations mlc_int64_operations = {.identifier = "_j"};
const mlc_custom_operations mlc_nativeint_operations = {.identifier = "_n"};
