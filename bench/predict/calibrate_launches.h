// The cost of launches, blocks and copies.
#pragma once

__global__ void empty() {}

// A block lives for about this many cycles, so what remains is the time to replace it.
__global__ void linger(int cycles) {
    for (unsigned start = clock(); unsigned(clock()) - start < cycles;) continue;
}

static void measure_launches() {
    auto launch = [] { empty<<<1, 32>>>(); };
    REPORT(device_us([] {}), "us", "launch.events_alone");
    REPORT(device_us(launch), "us", "launch.between_events");
    REPORT(device_us([&] { for (int i = 0; i < 11; i++) launch(); }) - device_us(launch), "us", "launch.ten_more");
    REPORT(host_us(500, launch), "us", "launch.call");
    REPORT(host_us(500, [&] { launch(), cudaDeviceSynchronize(); }), "us", "launch.and_wait");
    REPORT(host_us(500, cudaDeviceSynchronize), "us", "launch.idle_wait");
    for (int threads : {32, 64, 128, 256, 512, 1024}) {
        int resident = std::min(2048 / threads, 32);
        REPORT(trip_cycles(1000, [&](int n) { empty<<<sms * n, threads>>>(); }), "SM cycles/block", "block.rate.%d", threads);
        REPORT(trip_cycles(40, [&](int n) { linger<<<sms * resident * n, threads>>>(8000); }) - 8000, "cycles", "block.turnaround.%d", threads);
    }
    REPORT(trip_cycles(100, [&](int n) { linger<<<sms * 4 * n, 128, 48000>>>(2000); }) - 2000, "cycles", "block.turnaround.four_resident");
}

static void measure_copies() {
    size_t most = 64 << 20;
    char *pageable = (char *)memset(malloc(most), 0, most), *pinned, *managed;
    cudaMallocHost(&pinned, most);
    memset(pinned, 0, most);
    const struct { const char *name; char *to, *from; } ways[] = {
        {"pageable_to_device", memory, pageable}, {"device_to_pageable", pageable, memory},
        {"pinned_to_device", memory, pinned},     {"device_to_pinned", pinned, memory},
        {"device_to_device", memory + most, memory}};
    for (size_t size : {size_t(4), size_t(64 << 10), size_t(1 << 20), size_t(8 << 20), most}) {
        for (auto way : ways) {
            REPORT(device_us([&] { cudaMemcpyAsync(way.to, way.from, size, cudaMemcpyDefault); }), "us", "copy.%s.%zu", way.name, size);
            REPORT(host_us(4, [&] { cudaMemcpy(way.to, way.from, size, cudaMemcpyDefault); }), "us", "copy_call.%s.%zu", way.name, size);
        }
        REPORT(device_us([&] { cudaMemsetAsync(memory, 0, size); }), "us", "fill.%zu", size);
    }
    cudaStream_t up, down;
    cudaStreamCreate(&up), cudaStreamCreate(&down);
    REPORT(host_us(4, [&] {
        cudaMemcpyAsync(memory, pinned, most / 2, cudaMemcpyDefault, up);
        cudaMemcpyAsync(pinned + most / 2, memory + most, most / 2, cudaMemcpyDefault, down);
        cudaDeviceSynchronize();
    }), "us", "copy.both_ways.%zu", most / 2);
    cudaStreamDestroy(up), cudaStreamDestroy(down);
    REPORT(host_us(8, [&] { cudaMalloc(&managed, 16 << 20), cudaFree(managed); }), "us", "allocate_and_free");
}
