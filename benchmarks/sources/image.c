// Filters on grey images, as a small imaging library has them.
#include <math.h>
#include <stdint.h>

struct image { int width, height, stride; uint8_t *pixels; };
struct window { int radius; float *taps; };

static inline uint8_t clamp(float value) { return value < 0 ? 0 : value > 255 ? 255 : (uint8_t)value; }

void gaussian(struct window *w, float sigma) {
  float total = 0;
  for (int t = -w->radius; t <= w->radius; t++)
    total += w->taps[t + w->radius] = expf(-t * t / (2 * sigma * sigma));
  for (int t = 0; t <= 2 * w->radius; t++)
    w->taps[t] /= total;
}

void blur_rows(struct image *to, const struct image *from, const struct window *w) {
  for (int y = 0; y < from->height; y++)
    for (int x = w->radius; x < from->width - w->radius; x++) {
      float sum = 0;
      for (int t = -w->radius; t <= w->radius; t++)
        sum += w->taps[t + w->radius] * from->pixels[y * from->stride + x + t];
      to->pixels[y * to->stride + x] = clamp(sum);
    }
}

void equalize(struct image *m, unsigned *counts) {
  for (int y = 0; y < m->height; y++)
    for (int x = 0; x < m->width; x++)
      counts[m->pixels[y * m->stride + x]]++;
  for (int level = 1; level < 256; level++)
    counts[level] += counts[level - 1];
  for (int y = 0; y < m->height; y++)
    for (int x = 0; x < m->width; x++) {
      uint8_t *pixel = &m->pixels[y * m->stride + x];
      *pixel = 255ull * counts[*pixel] / counts[255];
    }
}

void blend(struct image *to, const struct image *from, const float *opacity) {
  for (int i = 0; i < to->height * to->stride; i++)
    to->pixels[i] = clamp(to->pixels[i] * (1 - *opacity) + from->pixels[i] * *opacity);
}
