// A stand-in for NVIDIA's driver that runs no kernel. It has only functions that CUDA 12.0 has, and
// aborts when a call is made in the wrong context, or the context ends with something left in it.
// A copy to or from pinned memory is made as late as the stream allows, so a missing wait shows.
//
// The compiler's command defines VERSION, CAPABILITY and FAULT, which is the error that sticks after a
// launch of more than one workgroup.

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static char primary, other;
static _Thread_local void *current;
static _Atomic int retained, objects, fault;

static int status(void) {
    assert(current == &primary && retained > 0);
    return fault;
}

static int create(void **object, size_t bytes) {
    if (status() == 0) {
        *object = malloc(bytes);
        objects++;
    }
    return fault;
}

static int destroy(void *object) {
    free(object);
    objects--;
    return status();
}

enum { MOST = 64 };
static struct { char *start; size_t bytes; } pinned[MOST];
static struct { void *to, *from; size_t bytes; } copies[MOST];
static size_t enqueued, copied;

// A test reads the first, and sets the second.
size_t pinned_bytes, pinned_limit = -1;

static int is_pinned(char *start, size_t bytes) {
    for (int i = 0; i < MOST; i++) {
        if (start >= pinned[i].start && start < pinned[i].start + pinned[i].bytes) {
            assert(start + bytes <= pinned[i].start + pinned[i].bytes);
            return 1;
        }
    }
    return 0;
}

static int copy_up_to(size_t end) {
    for (; copied < end; copied++) {
        memcpy(copies[copied % MOST].to, copies[copied % MOST].from, copies[copied % MOST].bytes);
    }
    return status();
}

static int copy(void *to, void *from, size_t bytes, void *host) {
    assert(enqueued - copied < MOST);
    copies[enqueued % MOST].to = to;
    copies[enqueued % MOST].from = from;
    copies[enqueued++ % MOST].bytes = bytes;
    return is_pinned(host, bytes) ? status() : copy_up_to(enqueued);
}

int cuInit(unsigned flags) { return 0; }
int cuDriverGetVersion(int *version) { *version = VERSION; return 0; }
int cuGetErrorName(int error, const char **name) { *name = "NAME"; return 0; }
int cuGetErrorString(int error, const char **words) { *words = "words"; return 0; }

int cuDeviceGetCount(int *count) { *count = 1; return 0; }
int cuDeviceGet(int *device, int ordinal) { *device = ordinal; return 0; }
int cuDeviceGetName(char *name, int size, int device) { strcpy(name, "fake"); return 0; }
int cuDeviceGetAttribute(int *value, int which, int device) {
    enum { WARP = 10, MAJOR = 75, MINOR = 76 };
    *value = which == WARP ? 32 : which == MAJOR ? CAPABILITY / 10 : which == MINOR ? CAPABILITY % 10 : 48 << 10;
    return 0;
}

int cuDevicePrimaryCtxRetain(void **context, int device) { *context = &primary; retained++; return 0; }
int cuDevicePrimaryCtxRelease_v2(int device) { assert(--retained > 0 || objects == 0 || fault); return 0; }
int cuDevicePrimaryCtxGetState(int device, unsigned *flags, int *active) { *active = retained > 0; return 0; }
int cuCtxCreate_v2(void **context, unsigned flags, int device) { *context = current = &other; return 0; }
int cuCtxGetCurrent(void **context) { *context = current; return 0; }
int cuCtxSetCurrent(void *context) { current = context; return 0; }

int cuStreamCreate(void **stream, unsigned flags) { return create(stream, 1); }
int cuStreamDestroy_v2(void *stream) { return destroy(stream); }
int cuStreamQuery(void *stream) { return status(); }
int cuStreamSynchronize(void *stream) { return copy_up_to(enqueued); }

int cuEventCreate(void **event, unsigned flags) { return create(event, sizeof(size_t)); }
int cuEventDestroy_v2(void *event) { return destroy(event); }
int cuEventRecord(size_t *event, void *stream) { *event = enqueued; return status(); }
int cuEventSynchronize(size_t *event) { return copy_up_to(*event); }
int cuEventElapsedTime(float *ms, void *start, void *end) { *ms = 1; return status(); }

int cuMemAlloc_v2(void **address, size_t bytes) { return bytes >> 40 ? 2 : create(address, bytes); }
int cuMemFree_v2(void *address) { copy_up_to(enqueued); return destroy(address); }
int cuMemsetD8Async(void *to, char byte, size_t bytes, void *stream) { copy_up_to(enqueued); memset(to, byte, bytes); return status(); }
int cuMemcpyHtoDAsync_v2(void *to, void *from, size_t bytes, void *stream) { return copy(to, from, bytes, from); }
int cuMemcpyDtoHAsync_v2(void *to, void *from, size_t bytes, void *stream) { return copy(to, from, bytes, to); }

int cuMemHostAlloc(void **start, size_t bytes, unsigned flags) {
    if (pinned_bytes + bytes > pinned_limit) return 2;
    if (create(start, bytes)) return fault;
    int i = 0;
    while (pinned[i].bytes) assert(++i < MOST);
    pinned[i].start = *start;
    pinned[i].bytes = bytes;
    pinned_bytes += bytes;
    return 0;
}
int cuMemFreeHost(void *start) {
    assert(copied == enqueued);
    int i = 0;
    while (pinned[i].start != start || !pinned[i].bytes) assert(++i < MOST);
    pinned_bytes -= pinned[i].bytes;
    pinned[i].bytes = 0;
    return destroy(start);
}

int cuModuleLoadData(void **module, const char *image) {
    assert(memcmp(image, "\177ELF", 4) == 0 || strstr(image, ".entry entry_point"));
    return create(module, 1);
}
int cuModuleUnload(void *module) { return destroy(module); }
int cuModuleGetFunction(void **function, void *module, const char *name) { *function = module; return status(); }
int cuLaunchKernel(void *function, unsigned workgroups) {
    const int before = status();
    fault = workgroups > 1 ? FAULT : before;
    return before;
}
