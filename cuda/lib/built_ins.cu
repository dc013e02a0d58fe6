// WGSL's operators and built-in functions on scalars, for generated code. Each has WGSL's meaning
// where that of C++ differs or is undefined.

namespace wgsl {

using ::ceil, ::floor, ::trunc, ::fma, ::sqrt, ::ldexp, ::exp, ::exp2, ::log, ::log2, ::pow;
using ::min, ::max;

template <typename T>
constexpr u32 BITS = 8u * sizeof(T);

template <typename T>
constexpr bool IS_SIGNED = T(-1) < T(0);

template <typename T>
constexpr bool IS_FLOAT = T(0.5) != T(0);

// Signed arithmetic wraps, as unsigned arithmetic on the same bits does.
DEVICE u32 bits_of(u32 x) {
    return x;
}
DEVICE u32 bits_of(i32 x) {
    return x;
}
DEVICE u64 bits_of(u64 x) {
    return x;
}
DEVICE u64 bits_of(i64 x) {
    return x;
}

template <typename T>
DEVICE T add(T x, T y) {
    return T(bits_of(x) + bits_of(y));
}

template <typename T>
DEVICE T subtract(T x, T y) {
    return T(bits_of(x) - bits_of(y));
}

template <typename T>
DEVICE T multiply(T x, T y) {
    return T(bits_of(x) * bits_of(y));
}

template <typename T>
DEVICE T negate(T x) {
    return subtract(T(0), x);
}

// A shift counts modulo the width.
template <typename T>
DEVICE T shift_left(T x, u32 bits) {
    return T(bits_of(x) << (bits % BITS<T>));
}

template <typename T>
DEVICE T shift_right(T x, u32 bits) {
    return x >> (bits % BITS<T>);
}

// A division by zero, or one that would overflow, divides by one instead.
template <typename T>
DEVICE T divisor(T x, T y) {
    if constexpr (IS_SIGNED<T>) {
        return y == 0 || (y == -1 && x == shift_left(T(1), BITS<T> - 1u)) ? T(1) : y;
    } else {
        return y == 0u ? T(1) : y;
    }
}

template <typename T>
DEVICE T divide(T x, T y) {
    return x / divisor(x, y);
}

template <typename T>
DEVICE T remainder(T x, T y) {
    return x % divisor(x, y);
}

template <typename T>
DEVICE T float_remainder(T x, T y) {
    return x - y * trunc(x / y);
}

template <typename T>
DEVICE T select(T otherwise, T then, bool condition) {
    return condition ? then : otherwise;
}

template <typename T>
DEVICE T abs(T x) {
    if constexpr (IS_FLOAT<T>) {
        return ::fabs(x);
    } else if constexpr (IS_SIGNED<T>) {
        return x < 0 ? negate(x) : x;
    } else {
        return x;
    }
}

template <typename T>
DEVICE T clamp(T x, T least, T greatest) {
    return min(max(x, least), greatest);
}

template <typename T>
DEVICE T sign(T x) {
    return x > T(0) ? T(1) : x < T(0) ? T(-1) : T(0);
}

// A tie goes to the even neighbour.
template <typename T>
DEVICE T round(T x) {
    return ::rint(x);
}

template <typename T>
DEVICE T inverseSqrt(T x) {
    return ::rsqrt(x);
}

// The two members of the result of `frexp`.
template <typename T>
DEVICE T fraction_of(T x) {
    i32 exponent;
    return ::frexp(x, &exponent);
}

template <typename T>
DEVICE i32 exponent_of(T x) {
    i32 exponent;
    ::frexp(x, &exponent);
    return exponent;
}

template <typename T>
DEVICE T countOneBits(T x) {
    return BITS<T> == 32u ? __popc(x) : __popcll(x);
}

template <typename T>
DEVICE T countLeadingZeros(T x) {
    return BITS<T> == 32u ? __clz(x) : __clzll(x);
}

template <typename T>
DEVICE T reverseBits(T x) {
    return BITS<T> == 32u ? __brev(x) : __brevll(x);
}

template <typename T>
DEVICE T countTrailingZeros(T x) {
    return countLeadingZeros(reverseBits(x));
}

// With no such bit, these two give a result with all its bits set.
template <typename T>
DEVICE T firstTrailingBit(T x) {
    return (BITS<T> == 32u ? __ffs(x) : __ffsll(x)) - 1;
}

template <typename T>
DEVICE T firstLeadingBit(T x) {
    if constexpr (IS_SIGNED<T>) {
        x = x < 0 ? ~x : x;
    }
    return T(BITS<T> - 1u) - countLeadingZeros(x);
}

template <typename Result, typename T>
DEVICE Result atomicCompareExchange(T* place, T expected, T value) {
    const T old = atomicCAS(place, expected, value);
    return Result{old, old == expected};
}

// Every lane of the warp must make these calls.
DEVICE bool subgroupAny(bool vote) {
    return __any_sync(ALL_LANES, vote);
}

DEVICE bool subgroupAll(bool vote) {
    return __all_sync(ALL_LANES, vote);
}

DEVICE vec4<u32> subgroupBallot(bool vote) {
    return vec4<u32>{__ballot_sync(ALL_LANES, vote), 0u, 0u, 0u};
}

} // namespace wgsl
