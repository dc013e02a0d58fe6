// Computes again each cell that `finish` has doubted, unless its rows have more than `most_steps`
// entries together, and so are spread over the device.
//
// A workgroup takes `share` words of `doubts`. The fewer cells those mark, the more lanes share the
// merge of each cell's rows, by merge path.

var<workgroup> lane_marks: array<u32, LANES>;
var<workgroup> marks_before: array<u32, LANES>;
var<workgroup> lane_sums: array<Sums, LANES>;

// The place of the workgroup's `index`th mark among its bits.
fn place_of_mark(index: u32) -> u32 {
    var word = 0u;
    for (var step = LANES / 2u; step != 0u; step /= 2u) {
        word += select(0u, step, marks_before[word + step] <= index);
    }
    var marks = lane_marks[word];
    for (var passed = marks_before[word]; passed < index; passed++) {
        marks &= marks - 1u;
    }
    return 32u * word + firstTrailingBit(marks);
}

// The sums of the `width` neighbouring lanes, for the first of them. Every lane must call it.
fn sums_of_lanes(own: Sums, width: u32) -> Sums {
    var sums = own;
    for (var half = width / 2u; half != 0u; half /= 2u) {
        lane_sums[lane] = sums;
        workgroupBarrier();
        sums += lane_sums[lane ^ half];
        workgroupBarrier();
    }
    return sums;
}

fn run(workgroup: u32) {
    let words = front_of(Range(workgroup * params.share, divide_up(params.rows * params.cols, 32u)), params.share);
    var marks = 0u;
    if lane < length_of(words) {
        marks = doubts[1u + words.start + lane];
    }
    let scan = workgroup_scan(countOneBits(marks));
    let cells = as_uniform(scan.total);
    lane_marks[lane] = marks;
    marks_before[lane] = scan.before;
    workgroupBarrier();
    let width = max(LANES >> log2_up(cells), params.least_width);
    for (var first = 0u; first < cells; first += LANES / width) {
        let index = first + lane / width;
        let cell = 32u * words.start + place_of_mark(min(index, cells - 1u));
        let x = x_of_cell(cell);
        let y = y_of_cell(cell);
        let steps = length_of(x) + length_of(y);
        let has_work = index < cells && !is_copy(cell) && steps <= params.most_steps;
        let exponents = exponents_of(cell);
        var sums = Sums();
        if has_work {
            let length = divide_up(steps, width);
            let own = front_of(Range(min(lane % width * length, steps), steps), length);
            sums = merge_sums(x, y, own, split_bounds(x, y, own.start), exponents);
        }
        sums = sums_of_lanes(sums, width);
        if has_work && lane % width == 0u {
            store_with_image(cell, cell_of(sums, exponents));
        }
    }
}
