typedef struct { int width; unsigned shift : 3; union { float gain; int raw; }; float taps[2][4]; } Filter;
enum Mode { PLAIN, SCALED };
int calls;

static float tap(const Filter *filter, int k) { return filter->taps[1][k & 3]; }

void apply(float *out, const Filter *filter, enum Mode mode, int *total) {
  for (int i = 0; i < filter->width; i++) {
    out[i] = out[i] * (mode == SCALED ? filter->gain : tap(filter, 2));
    *total += filter->shift;
    calls++;
  }
}

void smear(int *row, const int *from, int n) {
  for (int i = 2; i < n; i++)
    row[i] = row[i - 2] + row[from[i]] / n;
}
