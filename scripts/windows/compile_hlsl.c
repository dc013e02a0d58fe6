// Compiles HLSL compute shaders with Microsoft's FXC or DXC, called as wgpu's DX12 back end calls them.
//
//     compile_hlsl.exe TARGET SECONDS FILE...
//
// The target cs_5_1 goes to FXC, and any other to DXC. The exit status is 1 if a file is refused, or
// takes more than SECONDS of processor time.
//
// This is a Windows program, but it includes no Windows header, so that Linux's own GCC can build it.

#include <stddef.h>
#include <stdint.h>

// From kernel32.dll.
void* LoadLibraryA(const char* name);
void* GetProcAddress(void* library, const char* name);
void* GetCurrentProcess(void);
int GetProcessTimes(void* process, uint64_t* start, uint64_t* end, uint64_t* kernel,
                    uint64_t* user);

// From msvcrt.dll.
int __getmainargs(int* count, char*** arguments, char*** environment, int expand, int* mode);
int atoi(const char* text);
_Noreturn void exit(int status);
int fclose(void* file);
int feof(void* file);
int fflush(void* file);
void* fopen(const char* path, const char* mode);
size_t fread(void* to, size_t size, size_t count, void* file);
size_t mbstowcs(uint16_t* to, const char* from, size_t room);
int printf(const char* format, ...);
int strcmp(const char* one, const char* other);

typedef struct {
    uint32_t first;
    uint16_t second, third;
    uint8_t rest[8];
} Guid;

// A COM object starts with a pointer to its methods. Those that are not called here are `skipped`.
typedef struct Blob {
    const struct {
        void* skipped[3];
        const char* (*text)(struct Blob*);
        size_t (*size)(struct Blob*);
    }* methods;
} Blob;

typedef struct DxcResult {
    const struct {
        void* skipped[3];
        int32_t (*status)(struct DxcResult*, int32_t* status);
        void* skipped_too;
        int32_t (*messages)(struct DxcResult*, Blob** messages);
    }* methods;
} DxcResult;

typedef struct {
    const char* text;
    size_t size;
    uint32_t code_page;
} Source;

typedef struct Dxc {
    const struct {
        void* skipped[3];
        int32_t (*compile)(struct Dxc*, const Source*, const uint16_t** arguments, uint32_t count,
                           void* includes, const Guid* interface, DxcResult** result);
    }* methods;
} Dxc;

enum { UTF_8 = 65001, FXC_STRICTNESS = 1 << 11, TICKS_IN_A_MILLISECOND = 10000 };

static const Guid DXC_CLASS = {
    0x73e22d93, 0xe6ce, 0x47f3, {0xb5, 0xbf, 0xf0, 0x66, 0x4f, 0x39, 0xc1, 0xb0}};
static const Guid DXC_COMPILER_3 = {
    0x228b4687, 0x5a6a, 0x4730, {0x90, 0x0c, 0x97, 0x02, 0xb2, 0x20, 0x3f, 0x54}};
static const Guid DXC_RESULT = {
    0x58346cda, 0xdde7, 0x4497, {0x94, 0x61, 0x6f, 0x87, 0xaf, 0x5e, 0x06, 0x59}};

static _Noreturn void fail(const char* what, const char* subject) {
    printf("error: %s %s\n", what, subject);
    exit(2);
}

static void* function_in(const char* path, const char* name) {
    void* library = LoadLibraryA(path);
    void* function = library ? GetProcAddress(library, name) : NULL;
    if (!function)
        fail("cannot load", path);
    return function;
}

static int processor_milliseconds(void) {
    uint64_t start, end, kernel, user;
    if (!GetProcessTimes(GetCurrentProcess(), &start, &end, &kernel, &user))
        fail("cannot read", "the clock");
    return (kernel + user) / TICKS_IN_A_MILLISECOND;
}

// The text lasts until the next call.
static Source read_source(const char* path) {
    static char text[4 << 20];
    void* file = fopen(path, "rb");
    if (!file)
        fail("cannot open", path);
    size_t size = fread(text, 1, sizeof text, file);
    if (!feof(file))
        fail("cannot read all of", path);
    fclose(file);
    return (Source){text, size, UTF_8};
}

// Each compiler returns whether it accepts the source, and may give messages either way.
static int fxc_accepts(const Source* source, const char* name, const char* target,
                       Blob** messages) {
    int32_t (*compile)(const char* text, size_t size, const char* name, void* macros,
                       void* includes, const char* entry_point, const char* target, uint32_t flags,
                       uint32_t effect_flags, Blob** code, Blob** messages) =
        function_in("d3dcompiler_47.dll", "D3DCompile");
    Blob* code;
    return compile(source->text, source->size, name, NULL, NULL, "main", target, FXC_STRICTNESS, 0,
                   &code, messages) >= 0;
}

static int dxc_accepts(const Source* source, const char* name, const char* target,
                       Blob** messages) {
    static Dxc* dxc;
    if (!dxc) {
        int32_t (*create)(const Guid*, const Guid*, Dxc**) =
            function_in("dxcompiler.dll", "DxcCreateInstance");
        if (create(&DXC_CLASS, &DXC_COMPILER_3, &dxc) < 0)
            fail("cannot start", "DXC");
    }
    static uint16_t wide_name[256], wide_target[16];
    mbstowcs(wide_name, name, 255);
    mbstowcs(wide_target, target, 15);
    const uint16_t* arguments[] = {wide_name, u"-E",   u"main",         u"-T",  wide_target,
                                   u"-HV",    u"2018", u"-no-warnings", u"-Ges"};
    uint32_t count = sizeof arguments / sizeof *arguments;
    DxcResult* result;
    int32_t status;
    if (dxc->methods->compile(dxc, source, arguments, count, NULL, &DXC_RESULT, &result) < 0 ||
        result->methods->status(result, &status) < 0 ||
        result->methods->messages(result, messages) < 0) {
        fail("DXC gave no answer for", name);
    }
    // wgpu takes any message from DXC for a refusal.
    return status >= 0 && !(*messages && (*messages)->methods->size(*messages) > 1);
}

_Noreturn void start(void) {
    int count, mode = 0, status = 0;
    char **arguments, **environment;
    __getmainargs(&count, &arguments, &environment, 0, &mode);
    if (count < 4)
        fail("usage:", "compile_hlsl.exe TARGET SECONDS FILE...");
    const char* target = arguments[1];
    int is_fxc = strcmp(target, "cs_5_1") == 0, most_milliseconds = 1000 * atoi(arguments[2]);
    for (int index = 3; index < count; index++) {
        const char* path = arguments[index];
        Source source = read_source(path);
        // The name comes first, so that it shows if the compiler never returns.
        printf("%s %s: ", target, path);
        fflush(NULL);
        Blob* messages = NULL;
        int before = processor_milliseconds();
        int is_accepted = (is_fxc ? fxc_accepts : dxc_accepts)(&source, path, target, &messages);
        int milliseconds = processor_milliseconds() - before;
        int is_slow = milliseconds > most_milliseconds;
        printf("%s, %d ms\n", !is_accepted ? "REFUSED" : is_slow ? "TOO SLOW" : "ok", milliseconds);
        if (!is_accepted && messages) {
            printf("%.*s\n", (int)messages->methods->size(messages),
                   messages->methods->text(messages));
        }
        status |= !is_accepted || is_slow;
    }
    exit(status);
}
