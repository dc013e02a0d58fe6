// The one function that Rust's standard library takes from bcryptprimitives.dll, which Wine 8 lacks.

#include <windows.h>

// Windows exports RtlGenRandom under this name.
BOOLEAN NTAPI SystemFunction036(void* buffer, ULONG size);

__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE* buffer, SIZE_T size) {
    return size <= MAXDWORD && SystemFunction036(buffer, size);
}
