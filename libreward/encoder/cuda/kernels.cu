// The passes between the network's matrix products. NVRTC compiles this text at start-up, so it includes no
// header, and gets WIDTH (a multiple of 128), HEAD_WIDTH (32 or 64), MAX_TOKENS and HALF as macros. All sums
// are in float32, in an order that only the step's own length decides.

constexpr int warp_size = 32;
constexpr int head_width = HEAD_WIDTH;
constexpr int heads = WIDTH / head_width;
constexpr int qkv_width = 3 * WIDTH;
constexpr int query_block = 16;
constexpr unsigned all_lanes = 0xffffffffU;
constexpr float lowest = -3e38F;

__device__ unsigned pack_halves(float low, float high) {
  unsigned pair;
  asm("{.reg .f16 l, h; cvt.rn.f16.f32 l, %1; cvt.rn.f16.f32 h, %2; mov.b32 %0, {l, h};}"
      : "=r"(pair)
      : "f"(low), "f"(high));
  return pair;
}

// Eight neighbouring channels, the unit in which a thread reads and writes.
struct Octet {
  float at[8];
};

__device__ Octet load(const float* from) {
  const float4 a = reinterpret_cast<const float4*>(from)[0];
  const float4 b = reinterpret_cast<const float4*>(from)[1];
  return {{a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w}};
}

__device__ void store(const Octet& v, float* to) {
  reinterpret_cast<float4*>(to)[0] = {v.at[0], v.at[1], v.at[2], v.at[3]};
  reinterpret_cast<float4*>(to)[1] = {v.at[4], v.at[5], v.at[6], v.at[7]};
}

#if HALF
using Scalar = unsigned short;

__device__ Octet load(const Scalar* from) {
  const uint4 bits = *reinterpret_cast<const uint4*>(from);
  const unsigned pairs[4] = {bits.x, bits.y, bits.z, bits.w};
  Octet v;
  for (int i = 0; i < 4; ++i) {
    asm("{.reg .f16 l, h; mov.b32 {l, h}, %2; cvt.f32.f16 %0, l; cvt.f32.f16 %1, h;}"
        : "=f"(v.at[2 * i]), "=f"(v.at[2 * i + 1])
        : "r"(pairs[i]));
  }
  return v;
}

__device__ void store(const Octet& v, Scalar* to) {
  *reinterpret_cast<uint4*>(to) = {pack_halves(v.at[0], v.at[1]), pack_halves(v.at[2], v.at[3]),
                                   pack_halves(v.at[4], v.at[5]), pack_halves(v.at[6], v.at[7])};
}
#else
using Scalar = float;
#endif

template <int lanes>
__device__ float sum_across(float value) {
  for (int offset = 1; offset < lanes; offset *= 2) value += __shfl_xor_sync(all_lanes, value, offset);
  return value;
}

__device__ int warp_index() { return (blockIdx.x * blockDim.x + threadIdx.x) / warp_size; }
__device__ int lane_index() { return threadIdx.x % warp_size; }

// A warp holds a row, each lane up to this many octets of it. The last round may serve only half the lanes.
constexpr int round_width = 8 * warp_size;
constexpr int row_octets = (WIDTH + round_width - 1) / round_width;
__device__ int column_of(int octet) { return 8 * (octet * warp_size + lane_index()); }
__device__ bool in_row(int octet) { return octet < WIDTH / round_width || column_of(octet) < WIDTH; }

// out = LayerNorm(a + b); `norm` holds the gains, then the offsets.
__device__ void normalize_sum(const Scalar* a, const Scalar* b, const float* norm, float epsilon,
                              Scalar* out) {
  Octet row[row_octets];
  float sum = 0;
  for (int o = 0; o < row_octets; ++o) {
    if (!in_row(o)) continue;
    row[o] = load(a + column_of(o));
    const Octet other = load(b + column_of(o));
    for (int i = 0; i < 8; ++i) sum += row[o].at[i] += other.at[i];
  }
  const float mean = sum_across<warp_size>(sum) / WIDTH;
  float squares = 0;
  for (int o = 0; o < row_octets; ++o) {
    if (!in_row(o)) continue;
    for (float& value : row[o].at) {
      value -= mean;
      squares += value * value;
    }
  }
  const float scale = rsqrtf(sum_across<warp_size>(squares) / WIDTH + epsilon);
  for (int o = 0; o < row_octets; ++o) {
    if (!in_row(o)) continue;
    const Octet gain = load(norm + column_of(o));
    const Octet offset = load(norm + WIDTH + column_of(o));
    for (int i = 0; i < 8; ++i) row[o].at[i] = row[o].at[i] * scale * gain.at[i] + offset.at[i];
    store(row[o], out + column_of(o));
  }
}

// One warp a token. `tokens` holds (id, position) pairs.
extern "C" __global__ void embed(int rows, const int2* tokens, const Scalar* words, const Scalar* positions,
                                 const float* norm, float epsilon, Scalar* state) {
  const int row = warp_index();
  if (row >= rows) return;
  normalize_sum(words + tokens[row].x * WIDTH, positions + tokens[row].y * WIDTH, norm, epsilon,
                state + row * WIDTH);
}

// One warp a token.
extern "C" __global__ void add_norm(int rows, const Scalar* update, const float* norm, float epsilon,
                                    Scalar* state) {
  const int row = warp_index();
  if (row >= rows) return;
  normalize_sum(state + row * WIDTH, update + row * WIDTH, norm, epsilon, state + row * WIDTH);
}

// One warp a step. `steps` holds (first row, rows to average) pairs.
extern "C" __global__ void pool(int count, const int2* steps, const Scalar* state, float* vectors) {
  const int step = warp_index();
  if (step >= count) return;
  const int2 span = steps[step];
  Octet sum[row_octets] = {};
#pragma unroll 4
  for (int row = span.x; row < span.x + span.y; ++row) {
    for (int o = 0; o < row_octets; ++o) {
      if (!in_row(o)) continue;
      const Octet octet = load(state + row * WIDTH + column_of(o));
      for (int i = 0; i < 8; ++i) sum[o].at[i] += octet.at[i];
    }
  }
  float squares = 0;
  for (const Octet& octet : sum) {
    for (const float value : octet.at) squares += value * value;
  }
  const float scale = 1 / fmaxf(sqrtf(sum_across<warp_size>(squares)), 1e-12F);
  for (int o = 0; o < row_octets; ++o) {
    if (!in_row(o)) continue;
    for (float& value : sum[o].at) value *= scale;
    store(sum[o], vectors + step * WIDTH + column_of(o));
  }
}

// Up to 16 queries of one step and one head.
struct Queries {
  const Scalar* qkv;  // At the step's first row and this head.
  Scalar* context;    // Likewise.
  const float* bias;  // Indexed by key minus query.
  int first;
  int length;  // Of the step.

  // Rows past the step's end read its last one, and are masked or never stored.
  __device__ const Scalar* row(int index) const { return qkv + min(index, length - 1) * qkv_width; }
};

#if HALF && __CUDA_ARCH__ >= 800

__device__ void multiply_add(float (&c)[4], const unsigned (&a)[4], unsigned b0, unsigned b1) {
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
      "{%0,%1,%2,%3};"
      : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
}

// A lane's share of one head: so many pairs of channels of a query or key, and so many channels of a value.
constexpr int share = head_width / 8;

template <int count>
__device__ void load_pairs(const Scalar* from, unsigned* pairs) {
  if constexpr (count == 4) {
    const uint4 bits = *reinterpret_cast<const uint4*>(from);
    pairs[0] = bits.x, pairs[1] = bits.y, pairs[2] = bits.z, pairs[3] = bits.w;
  } else {
    const uint2 bits = *reinterpret_cast<const uint2*>(from);
    pairs[0] = bits.x, pairs[1] = bits.y;
  }
}

// Four lanes hold a query or a key between them.
__device__ void load_share(const Scalar* head, int member, unsigned (&pairs)[share]) {
  for (int p = 0; p < share; p += 4) load_pairs<4>(head + 8 * member + 8 * p, pairs + p);
}

// On the tensor cores, 16 keys at a time with a running softmax. A dot product does not care about the order
// of its channels, so each lane takes those that it can load in one piece: nothing goes through shared
// memory.
__device__ void attend_queries(const Queries& q) {
  const int group = lane_index() / 4;
  const int member = lane_index() % 4;
  unsigned queries[2][share];
  for (int half = 0; half < 2; ++half) load_share(q.row(q.first + group + 8 * half), member, queries[half]);
  float peak[2] = {lowest, lowest};
  float total[2] = {};
  float mixed[share][4] = {};
  for (int first_key = 0; first_key < q.length; first_key += 16) {
    unsigned keys[2][share];
    unsigned values[4][share / 2];
    for (int tile = 0; tile < 2; ++tile) {
      load_share(q.row(first_key + 8 * tile + group) + WIDTH, member, keys[tile]);
    }
    const auto key_of = [&](int k) { return first_key + 8 * (k / 2) + 2 * member + k % 2; };
    for (int k = 0; k < 4; ++k)
      load_pairs<share / 2>(q.row(key_of(k)) + 2 * WIDTH + share * group, values[k]);

    float scores[2][4] = {};
    for (int tile = 0; tile < 2; ++tile) {
      for (int p = 0; p < share; p += 2) {
        multiply_add(scores[tile], {queries[0][p], queries[1][p], queries[0][p + 1], queries[1][p + 1]},
                     keys[tile][p], keys[tile][p + 1]);
      }
    }
    unsigned weights[4];
    for (int half = 0; half < 2; ++half) {
      const int query = min(q.first + group + 8 * half, q.length - 1);
      float row[4];
      float top = peak[half];
      for (int k = 0; k < 4; ++k) {
        row[k] = key_of(k) < q.length ? scores[k / 2][2 * half + k % 2] + q.bias[key_of(k) - query] : lowest;
        top = fmaxf(top, row[k]);
      }
      top = fmaxf(top, __shfl_xor_sync(all_lanes, top, 1));
      top = fmaxf(top, __shfl_xor_sync(all_lanes, top, 2));
      const float fade = __expf(peak[half] - top);
      peak[half] = top;
      total[half] *= fade;
      for (float& weight : row) total[half] += weight = __expf(weight - top);
      for (auto& sums : mixed) sums[2 * half] *= fade, sums[2 * half + 1] *= fade;
      weights[half] = pack_halves(row[0], row[1]);
      weights[half + 2] = pack_halves(row[2], row[3]);
    }
    for (int c = 0; c < share; ++c) {
      const unsigned pick = c % 2 == 0 ? 0x5410 : 0x7632;
      multiply_add(mixed[c], weights, __byte_perm(values[0][c / 2], values[1][c / 2], pick),
                   __byte_perm(values[2][c / 2], values[3][c / 2], pick));
    }
  }
  for (int half = 0; half < 2; ++half) {
    const float scale = 1 / sum_across<4>(total[half]);
    const int query = q.first + group + 8 * half;
    if (query >= q.length) continue;
    // The lane has the results for two neighbouring groups' channels.
    for (int first = 0; first < 2 * share; first += 8) {
      Octet out;
      for (int i = 0; i < 8; ++i)
        out.at[i] = mixed[(first + i) % share][2 * half + (first + i) / share] * scale;
      store(out, q.context + query * WIDTH + 2 * share * member + first);
    }
  }
}

#else

// For float32, and for GPUs before Ampere: a lane for each octet of a query, one key at a time.
__device__ void attend_queries(const Queries& q) {
  constexpr int lanes = head_width / 8;
  const int column = 8 * (lane_index() % lanes);
  for (int first = q.first; first < min(q.first + query_block, q.length); first += warp_size / lanes) {
    const int query = min(first + lane_index() / lanes, q.length - 1);
    const Octet asked = load(q.row(query) + column);
    float peak = lowest;
    float total = 0;
    Octet mixed = {};
    for (int key = 0; key < q.length; ++key) {
      const Octet offered = load(q.row(key) + WIDTH + column);
      const Octet value = load(q.row(key) + 2 * WIDTH + column);
      float score = 0;
      for (int i = 0; i < 8; ++i) score += asked.at[i] * offered.at[i];
      score = sum_across<lanes>(score) + q.bias[key - query];
      const float top = fmaxf(peak, score);
      const float fade = expf(peak - top);
      const float weight = expf(score - top);
      peak = top;
      total = total * fade + weight;
      for (int i = 0; i < 8; ++i) mixed.at[i] = mixed.at[i] * fade + weight * value.at[i];
    }
    for (float& value : mixed.at) value /= total;
    if (first + lane_index() / lanes < q.length) store(mixed, q.context + query * WIDTH + column);
  }
}

#endif

// One warp for each head of each block of queries. `blocks` holds (the step's first row, its length, the
// block's first query) triples.
extern "C" __global__ void attend(int warps, const int3* blocks, const Scalar* qkv, const float* bias,
                                  Scalar* context) {
  if (warp_index() >= warps) return;
  const int3 block = blocks[warp_index() / heads];
  const int head = warp_index() % heads;
  attend_queries({qkv + block.x * qkv_width + head * head_width,
                  context + block.x * WIDTH + head * head_width, bias + (2 * head + 1) * MAX_TOKENS, block.z,
                  block.y});
}
