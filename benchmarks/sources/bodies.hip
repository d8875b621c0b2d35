// Gravity between all pairs of bodies, through a tile in LDS. It needs no ROCm.
struct Body { float x, y, z, mass; };
constexpr int TILE = 256;

__device__ int lane() { return __builtin_amdgcn_workitem_id_x(); }
__device__ int body_index() { return __builtin_amdgcn_workgroup_id_x() * TILE + lane(); }

__global__ void attract(Body *forces, const Body *bodies, const float *softening, int count) {
  __shared__ Body tile[TILE];
  Body own = bodies[body_index()], force = {};
  for (int first = 0; first < count; first += TILE) {
    tile[lane()] = bodies[first + lane()];
    __builtin_amdgcn_s_barrier();
#pragma unroll 16
    for (int other = 0; other < TILE; other++) {
      float x = tile[other].x - own.x, y = tile[other].y - own.y, z = tile[other].z - own.z;
      float inverse = __builtin_amdgcn_rsqf(x * x + y * y + z * z + *softening);
      float pull = tile[other].mass * inverse * inverse * inverse;
      force.x += x * pull, force.y += y * pull, force.z += z * pull;
    }
    __builtin_amdgcn_s_barrier();
  }
  forces[body_index()] = force;
}

__global__ void reorder(Body *sorted, const Body *bodies, const int *order) {
  sorted[body_index()] = bodies[order[body_index()]];
}
