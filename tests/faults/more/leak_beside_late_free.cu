// expect: leak
// A static object's destructor frees its own buffers too late, which excuses no other.
struct Buffer {
    void *memory = nullptr;
    ~Buffer() { cudaFree(memory); }
};
static Buffer used, unused;

int main()
{
    void *forgotten;
    cudaMalloc(&used.memory, 64);
    cudaMalloc(&forgotten, 64); // <-- here
#ifdef FIXED
    cudaFree(forgotten);
#endif
}
