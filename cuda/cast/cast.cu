// Converts each cell of X to the type of Y, as Rust's `as` does. A lane a cell.
// shaders/cast/cast.wgsl explains the method.

#if FROM_FLOAT
// The high word without its sign, and odd if there are bits below it.
DEVICE u32 magnitude(const Arguments& args, u32 place) {
#if WIDE_VALUES
    return (args.x_words[2u * place + 1u] & 0x7fffffffu) | min(args.x_words[2u * place], 1u);
#else
    return args.x_words[place] & 0x7fffffffu;
#endif
}
#endif

DEVICE Target converted(const Arguments& args, u32 place) {
    const auto value = args.x_values[place];
#if TO_BOOL
#if FROM_FLOAT
    return Target(magnitude(args, place) != 0u);
#else
    return Target(value != Value(0));
#endif
#else
#if SATURATES
    if (magnitude(args, place) > INFINITY_WORD) {
        return Target(0);
    }
    if (value <= Value(Target(LEAST_WORD))) {
        return Target(LEAST_WORD);
    }
    if (value >= Value(GREATEST_WORD)) {
        return Target(GREATEST_WORD);
    }
#endif
    return Target(value);
#endif
}

DEVICE void run(const Arguments& args, u32 workgroup) {
    const auto cell = workgroup * LANES + lane;
    if (cell < args.rows * args.cols) {
        const auto row = cell / args.cols;
        const auto column = cell % args.cols;
        args.y_values[args.y_first + row * args.y_stride + column] =
            converted(args, args.x_first + row * args.x_stride + column);
    }
}
