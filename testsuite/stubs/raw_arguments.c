#include <caml/alloc.h>
#include <caml/fail.h>
#include <caml/memory.h>

double blend(double x, intnat n, int32_t a, int64_t b, intnat c) { return x * n + a + b + c; }
intnat untagged_next(intnat n) { return n + 1; }
int32_t narrow(int64_t n) { return (int32_t)n; }
value labelled(double x, value label) { return caml_alloc_sprintf("%s=%g", String_val(label), x); }

double checked_inverse(double x) {
  if (x == 0) caml_raise_zero_divide();
  return 1 / x;
}

value join_seven(value a, value b, value c, value d, value e, value f, value g) {
  CAMLparam5(a, b, c, d, e);
  CAMLxparam2(f, g);
  caml_alloc(100, 0);
  if (Long_val(a) < 0) caml_failwith_value(g);
  CAMLreturn(caml_alloc_sprintf("%ld %s %g %ld %ld %s %s", Long_val(a), String_val(b), Double_val(c),
                                Long_val(d), Long_val(e), String_val(f), String_val(g)));
}

/* More of each kind than any convention has registers for. */
double weigh(intnat a, intnat b, intnat c, intnat d, intnat e, intnat f, intnat g, intnat h, intnat i,
             intnat j, intnat k, intnat l, intnat m, intnat n, double o, double p, double q,
             double r, double s, double t, double u, double v, double w, double x) {
  if (a < 0) caml_invalid_argument("weigh");
  caml_alloc(100, 0);
  return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + 10 * j + 11 * k +
         12 * l + 13 * m + 14 * n + o - p + q - r + s - t + u - v + 100 * w + 1000 * x;
}
