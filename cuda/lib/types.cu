// The types that every CUDA kernel starts with: those of WGSL, and read-only buffers.

using u32 = unsigned int;
using i32 = int;
using f32 = float;
using u64 = unsigned long long;
using i64 = long long;
using f64 = double;

#define DEVICE __device__ __forceinline__

constexpr u32 WARP = 32u;
constexpr u32 ALL_LANES = 0xffffffffu;

// Unlike C++'s own arrays, this one can be assigned, passed and returned.
template <typename Item, u32 LENGTH>
struct array {
    Item items[LENGTH];

    DEVICE Item& operator[](u32 index) {
        return items[index];
    }
    DEVICE const Item& operator[](u32 index) const {
        return items[index];
    }
};

// Vectors of two and of four are aligned so that they are loaded and stored at once.
template <typename Item>
struct alignas(2 * sizeof(Item)) vec2 {
    Item x, y;

    DEVICE Item& operator[](u32 index) {
        return index == 0u ? x : y;
    }
    DEVICE Item operator[](u32 index) const {
        return index == 0u ? x : y;
    }
};

template <typename Item>
struct vec3 {
    Item x, y, z;

    DEVICE Item& operator[](u32 index) {
        return index == 0u ? x : index == 1u ? y : z;
    }
    DEVICE Item operator[](u32 index) const {
        return index == 0u ? x : index == 1u ? y : z;
    }
};

template <typename Item>
struct alignas(16) vec4 {
    Item x, y, z, w;

    DEVICE Item& operator[](u32 index) {
        return index == 0u ? x : index == 1u ? y : index == 2u ? z : w;
    }
    DEVICE Item operator[](u32 index) const {
        return index == 0u ? x : index == 1u ? y : index == 2u ? z : w;
    }
};

template <typename To, typename From>
DEVICE To bitcast(From value) {
    static_assert(sizeof(To) == sizeof(From));
    To bits;
    memcpy(&bits, &value, sizeof(To));
    return bits;
}

// The read-only path takes only built-in types, so vectors go through it as words.
template <typename Item>
DEVICE Item load_read_only(const Item* item) {
    return __ldg(item);
}

template <typename Item>
DEVICE vec2<Item> load_read_only(const vec2<Item>* item) {
    if constexpr (sizeof(Item) == 4u) {
        return bitcast<vec2<Item>>(__ldg(reinterpret_cast<const uint2*>(item)));
    } else {
        return bitcast<vec2<Item>>(__ldg(reinterpret_cast<const uint4*>(item)));
    }
}

template <typename Item>
DEVICE vec4<Item> load_read_only(const vec4<Item>* item) {
    array<uint4, sizeof(Item) / 4u> words;
    for (u32 part = 0u; part < sizeof(Item) / 4u; part++) {
        words[part] = __ldg(reinterpret_cast<const uint4*>(item) + part);
    }
    return bitcast<vec4<Item>>(words);
}

template <typename Item, u32 LENGTH>
DEVICE array<Item, LENGTH> load_read_only(const array<Item, LENGTH>* item) {
    array<Item, LENGTH> loaded;
    for (u32 index = 0u; index < LENGTH; index++) {
        loaded[index] = load_read_only(item->items + index);
    }
    return loaded;
}

// A buffer that no lane writes during the launch, so that loads can take the read-only path and
// move past stores.
template <typename Item>
struct ReadOnly {
    const Item* items;

    DEVICE Item operator[](u32 index) const {
        return load_read_only(items + index);
    }
};
