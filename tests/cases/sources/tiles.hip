__global__ void tiles(float *out, const float *in, const float *scale, int n) {
  __shared__ float tile[4096];
  int lane = __builtin_amdgcn_workitem_id_x();
  for (int i = 0; i < n; i++)
    tile[lane + i] = in[lane * 64 + i] * *scale;
  out[lane] = tile[n];
}
