namespace audio {
template <class T> struct Span {
  T *first, *last;
  long size() const { return last - first; }
  T &operator[](long i) const { return first[i]; }
};
struct Source { char muted; };
struct Mixer : Source {
  Span<char> samples;
  static int step;
  void fade(const int &by);
};
void Mixer::fade(const int &by) {
  auto lowered = [&](char x) { return x - by * step; };
  for (long i = 0; i < samples.size(); i++)
    samples[i] = muted ? 0 : lowered(samples[i]);
}
}
