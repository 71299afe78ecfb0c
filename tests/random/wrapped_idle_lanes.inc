namespace k4462 {
SHARED u32 s0[72];
SHARED u32 s1[72];
NOINLINE u32 helper1(const u32 *in, Output *out, u32 seed, const u32 *table, u32 live, u32 depth, u32 x) {
    const u32 tid = thread_index(), lane = tid % 32;
    const u32 gid = global_index(), last = last_global_index();
    u32 b0 = seed + blockIdx.x, b1 = in[blockIdx.y], w0 = seed ^ tid / 32;
    u32 v0 = x + table[x % 8], v1 = tid, v2 = gid * 3 + seed;
    u32 local[8] = {v0, 1, v1, 3, b0, 5, v2, 7};
    if ((b0 + (tid / 32)) % 4u != 0) {
        for (*(volatile u32 *)&out->columns[gid][0] = in[tid + 15u % 1024] % 24; *(volatile u32 *)&out->columns[gid][0]; *(volatile u32 *)&out->columns[gid][0] = *(volatile u32 *)&out->columns[gid][0] - 1) v0 += 3;
        v1 = blockIdx.y;
        local[in[(tid / 32) % 4096u] % 8] ^= (threadIdx.x << (out->rows[0][gid] & 31));
    } else {
        local[(u32)(((long long)(int)w0 * (int)(tid / 32)) >> 32) % 8] += ((threadIdx.x | 2145612429u) - (gid + 0u));
        atomicAdd(&out->sums[blockDim.x % 16], ((seed & 4) != 0 ? (u32)((int)blockDim.x / (int)(blockIdx.x % 100 + 1)) : (seed * 2u + blockIdx.x)));
        out->rows[1][last - gid] ^= ((u32)(unsigned short)v1 + (135161661u * v1));
    }
    if (depth) v1 += helper1(in, out, seed, in, live, depth - 1, v0);
    for (*(volatile u32 *)&out->columns[gid][0] = (gid << (v2 & 31)) % 24; *(volatile u32 *)&out->columns[gid][0]; *(volatile u32 *)&out->columns[gid][0] = *(volatile u32 *)&out->columns[gid][0] - 1) v2 += 3;
    return mix(mix(v0, v1), mix(v2, w0 + b0 * 3 + b1 * 5));
}
NOINLINE u32 helper2(const u32 *in, Output *out, u32 seed, const u32 *table, u32 live, u32 depth, u32 x) {
    const u32 tid = thread_index(), lane = tid % 32;
    const u32 gid = global_index(), last = last_global_index();
    u32 b0 = seed + blockIdx.x, b1 = in[blockIdx.y], w0 = seed ^ tid / 32;
    u32 v0 = x + table[x % 8], v1 = tid, v2 = gid * 3 + seed;
    u32 local[8] = {v0, 1, v1, 3, b0, 5, v2, 7};
    if (in[blockIdx.x % 4096u] % 64 < 23u + 16) {
        v2 ^= (b1 / 15u);
        atomicAdd(&out->sums[(u32)((double)blockIdx.x * 0.25 + (double)(b0 >> 2)) % 16], in[in[(threadIdx.x + 8u % 200) % (8u % 300 + 1)] % 4096u]);
        v0 ^= ((33u & 32) != 0 ? (u32)(((long long)(int)(tid / 32) * (int)v0) >> 32) : (v1 * v2));
    } else {
        out->longs[gid] += out->rows[0][gid];
        atomicMax(&out->maxima[3u % 16], (lane | blockDim.x));
    }
    if (depth) v1 += helper2(in, out, seed, in, live, depth - 1, v0);
    v2 = v2 * 33 + (v2 % 5u != 0 ? in[(lane + (tid / 32) % 300) >> 7] : (u32)(((long long)(int)v2 * (int)gid) >> 32));
    return mix(mix(v0, v1), mix(v2, w0 + b0 * 3 + b1 * 5));
}
KERNEL void kernel(const u32 *in, Output *out, u32 seed) {
    const u32 tid = thread_index(), lane = tid % 32;
    const u32 gid = global_index(), last = last_global_index();
    u32 b0 = seed + blockIdx.x, b1 = in[blockIdx.y], w0 = seed ^ tid / 32;
    u32 v0 = in[gid], v1 = tid, v2 = gid * 3 + seed;
    u32 local[8] = {v0, 1, v1, 3, b0, 5, v2, 7};
    u32 live = tid / 32 == 2 ? 255u : ~0u;
    s0[tid] = v0; s1[tid] = v2; __syncthreads();
    b0 += __syncthreads_and((b1 & 2) != 0) != 0;
    __syncthreads();
    atomicAdd(&out->sums[(gid / 6u) % 16], s0[w0 % 72u]);
    v1 += helper1(in, out, seed, s0, live, seed % 3, v2);
    __syncthreads();
    for (*(volatile u32 *)&out->columns[gid][0] = (lane * 15u + blockIdx.x) % 24; *(volatile u32 *)&out->columns[gid][0]; *(volatile u32 *)&out->columns[gid][0] = *(volatile u32 *)&out->columns[gid][0] - 1) v1 += 3;
    w0 = s0[w0 % 72u];
    if (tid == 69u) {
        if ((threadIdx.x < v0 && (int)threadIdx.x >= (int)threadIdx.y)) { u32 old = out->rows[0][gid]; out->rows[0][gid] = v0 + 1; v0 = old; }
    }
    b1 += s1[4294967280u % 72u];
    v2 += helper1(in, out, seed, s1, live, 3135735616u % 3, v1);
    b0 = ((blockIdx.y / (blockIdx.x | 1)) - (blockDim.x < seed ? seed : seed));
    out->rows[1][last - gid] ^= lane;
    v2 += s1[(71 - tid + 34) % 72];
    __syncthreads();
    s1[71 - tid] += v1 | 1;
        v2 ^= (u32)(((long long)(int)(tid ^ w0) * (int)out->columns[gid][1]) >> 32);
        for (*(volatile u32 *)&out->columns[gid][0] = (u32)((double)w0 * 0.25 + (double)(4294967280u >> 2)) % 24; *(volatile u32 *)&out->columns[gid][0]; *(volatile u32 *)&out->columns[gid][0] = *(volatile u32 *)&out->columns[gid][0] - 1) v0 += 3;
        if ((blockIdx.x / 23u) % 2u == 0) {
            if ((v2 < v1 && tid >= 30u)) {
                if ((v2 + lane) % 64 < 13u + 16) { u32 old = s1[71 - tid]; s1[71 - tid] = v1 + 1; v1 = old; }
            } else {
                if ((lane & 16) != 0) { u32 old = out->columns[gid][1]; out->columns[gid][1] = v0 + 1; v0 = old; }
            }
        } else {
            if ((threadIdx.y % 64 < 6u + 16 && gid < threadIdx.y)) { u32 old = s1[71 - tid]; s1[71 - tid] = s1[71 - tid] + 1; s1[71 - tid] = old; }
            if ((v0 < lane || tid == 38u)) { u32 old = out->rows[1][last - gid]; out->rows[1][last - gid] = out->rows[1][last - gid] + 1; out->rows[1][last - gid] = old; }
        }
    s1[71 - tid] += v1 | 1;
    __syncthreads();
    v2 += s1[(71 - tid + 34) % 72];
    out->results[gid] = mix(mix(v0, v1), mix(v2, w0 + b0 * 3 + b1 * 5));
}
CASE(4462u, dim3(1, 2, 2), dim3(24, 3, 1))
}

