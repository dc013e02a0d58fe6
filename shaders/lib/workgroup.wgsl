// Scans and reductions over all the lanes of a workgroup.
//
// Every lane must make each call, and each call is also a barrier. With subgroups they are
// subgroup operations of any width; without, they go through workgroup memory.

struct Scan {
    before: u32,
    total: u32,
}

// Brings a warp's lanes together again in CUDA, where a loop that probes a table leaves them split
// into ever smaller groups. It is no barrier, and WGSL has no need of it.
fn reconverge() {
}

#if SUBGROUPS
// Marks a value that every lane holds as fit to steer a barrier.
fn as_uniform(value: u32) -> u32 {
    return value;
}

// Shuffles, not `subgroupAdd` and its kin: NVIDIA's driver makes those a call to a general routine,
// with a mask of active lanes that it tracks through every loop around them, and with that
// `fill_expand` hangs on driver 580.
fn subgroup_lanes() -> u32 {
    return min(subgroup_width, LANES);
}

fn subgroup_sum_through(value: u32) -> u32 {
    var sum = value;
    for (var distance = 1u; distance < subgroup_lanes(); distance *= 2u) {
        let earlier = subgroupShuffleUp(sum, distance);
        sum += select(0u, earlier, lane % subgroup_width >= distance);
    }
    return sum;
}

fn subgroup_max(value: u32) -> u32 {
    var greatest = value;
    for (var mask = 1u; mask < subgroup_lanes(); mask *= 2u) {
        greatest = max(greatest, subgroupShuffleXor(greatest, mask));
    }
    return greatest;
}

#if ONE_SUBGROUP
fn workgroup_scan(value: u32) -> Scan {
    workgroupBarrier();
    let through = subgroup_sum_through(value);
    return Scan(through - value, subgroupShuffle(through, LANES - 1u));
}

fn workgroup_max(value: u32) -> u32 {
    workgroupBarrier();
    // The lanes agree already, but only this tells the compiler, which then steers loops by it freely.
    return subgroupShuffle(subgroup_max(value), 0u);
}
#else
var<workgroup> subgroup_results: array<u32, LANES / LEAST_SUBGROUP>;

// Shares the result of each subgroup's last lane.
fn publish(result: u32) {
    if lane % subgroup_width == subgroup_lanes() - 1u {
        subgroup_results[lane / subgroup_width] = result;
    }
    workgroupBarrier();
}

fn workgroup_scan(value: u32) -> Scan {
    workgroupBarrier();
    let through = subgroup_sum_through(value);
    publish(through);
    var scan = Scan(through - value, 0u);
    for (var other = 0u; other * subgroup_width < LANES; other++) {
        let sum = subgroup_results[other];
        scan.before += select(0u, sum, other < lane / subgroup_width);
        scan.total += sum;
    }
    return scan;
}

fn workgroup_max(value: u32) -> u32 {
    workgroupBarrier();
    publish(subgroup_max(value));
    var greatest = 0u;
    for (var other = 0u; other * subgroup_width < LANES; other++) {
        greatest = max(greatest, subgroup_results[other]);
    }
    return greatest;
}
#endif
#else
// The lanes form a grid with rows this long; a lane combines its row, then the rows' results.
const RAKE = select(16u, 8u, LANES <= 64u);

var<workgroup> lane_values: array<u32, LANES>;
var<workgroup> rake_results: array<u32, LANES / RAKE>;
var<workgroup> uniform_value: u32;

fn as_uniform(value: u32) -> u32 {
    if lane == 0u {
        uniform_value = value;
    }
    return workgroupUniformLoad(&uniform_value);
}

fn workgroup_scan(value: u32) -> Scan {
    lane_values[lane] = value;
    workgroupBarrier();
    var before = 0u;
    for (var other = lane - lane % RAKE; other < lane; other++) {
        before += lane_values[other];
    }
    if lane % RAKE == RAKE - 1u {
        rake_results[lane / RAKE] = before + value;
    }
    workgroupBarrier();
    var total = 0u;
    for (var other = 0u; other < LANES / RAKE; other++) {
        let sum = rake_results[other];
        before += select(0u, sum, other < lane / RAKE);
        total += sum;
    }
    return Scan(before, total);
}

fn workgroup_max(value: u32) -> u32 {
    lane_values[lane] = value;
    workgroupBarrier();
    if lane < LANES / RAKE {
        var greatest = 0u;
        for (var other = 0u; other < RAKE; other++) {
            greatest = max(greatest, lane_values[lane * RAKE + other]);
        }
        rake_results[lane] = greatest;
    }
    workgroupBarrier();
    var greatest = 0u;
    for (var other = 0u; other < LANES / RAKE; other++) {
        greatest = max(greatest, rake_results[other]);
    }
    return greatest;
}
#endif

fn workgroup_sum(value: u32) -> u32 {
    return workgroup_scan(value).total;
}
