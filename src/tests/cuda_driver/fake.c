// A stand-in for NVIDIA's driver that runs no kernel. It has only functions that CUDA 12.0 has, and
// aborts when a call is made in the wrong context, or the context ends with something left in it.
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
int cuStreamSynchronize(void *stream) { return status(); }

int cuEventCreate(void **event, unsigned flags) { return create(event, 1); }
int cuEventDestroy_v2(void *event) { return destroy(event); }
int cuEventRecord(void *event, void *stream) { return status(); }
int cuEventElapsedTime(float *ms, void *start, void *end) { *ms = 1; return status(); }

int cuMemAlloc_v2(void **address, size_t bytes) { return bytes >> 40 ? 2 : create(address, bytes); }
int cuMemFree_v2(void *address) { return destroy(address); }
int cuMemsetD8Async(void *to, char byte, size_t bytes, void *stream) { memset(to, byte, bytes); return status(); }
int cuMemcpyHtoDAsync_v2(void *to, void *from, size_t bytes, void *stream) { memcpy(to, from, bytes); return status(); }
int cuMemcpyDtoHAsync_v2(void *to, void *from, size_t bytes, void *stream) { memcpy(to, from, bytes); return status(); }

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
