//! Pairs of operands that reach the corners of the kernels.

use crate::runtime::tuning::{Fill, Tuned};
use crate::{Csr, io};

pub struct Case {
    pub name: String,
    pub a: Csr<f64>,
    pub b: Csr<f64>,
}

/// SplitMix64's output function: a seeded random number for each input.
pub fn noise(input: u64) -> u64 {
    let mut bits = input.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

/// A matrix with the given columns in each row, and values of both signs.
pub fn matrix<I: IntoIterator<Item = u32>>(
    rows: u32,
    cols: u32,
    columns: impl Fn(u32) -> I,
) -> Csr<f64> {
    let value = |row: u32, column: u32| {
        (noise(u64::from(row) << 32 | u64::from(column)) % 4001) as f64 / 1001.0 - 2.0
    };
    let triplets = (0..rows).flat_map(|row| {
        columns(row).into_iter().map(move |column| (row, column, value(row, column)))
    });
    Csr::from_triplets(rows as usize, cols as usize, triplets).expect("the columns are in range")
}

/// Row r has up to `length(r)` random columns.
pub fn random(seed: u64, rows: u32, cols: u32, length: impl Fn(u32) -> u32) -> Csr<f64> {
    let column = move |row: u32, draw: u32| {
        (noise(noise(seed) ^ u64::from(row) << 24 ^ u64::from(draw)) % u64::from(cols)) as u32
    };
    matrix(rows, cols, |row| (0..length(row)).map(move |draw| column(row, draw)))
}

pub fn identity(size: u32) -> Csr<f64> {
    matrix(size, size, |row| [row])
}

fn case(name: &str, a: Csr<f64>, b: Csr<f64>) -> Case {
    Case { name: name.into(), a, b }
}

fn square(name: &str) -> Case {
    let a = io::generate(name).expect("the name is a workload's");
    case(name, a.clone(), a)
}

/// One below, at and one above each size at which the tuning changes its mind.
fn thresholds(tuning: &Tuned) -> Vec<u32> {
    let tables = tuning.counts.iter().map(|table| (table.lanes, table.slots));
    let fills = tuning.narrow_fills.iter().map(|fill| match *fill {
        Fill::Expand { lanes, items } => (lanes, lanes * items),
        Fill::Teams(table) | Fill::Runs(table) => (table.lanes, table.entries),
        Fill::Ranked { lanes, sums, .. } => (lanes, sums),
        Fill::Hash(table) | Fill::Window(table) => (table.lanes, table.slots),
    });
    let sizes = (tables.chain(fills))
        .flat_map(|(lanes, size)| (0..6).map(move |bits| size >> bits).chain([size / 4 * 3, lanes]))
        .chain([tuning.lane_merge.ways, tuning.lane_merge.products, tuning.lane_merge.stage]);
    let mut sizes: Vec<u32> = sizes.flat_map(|size| [size.max(1) - 1, size, size + 1]).collect();
    sizes.sort_unstable();
    sizes.dedup();
    sizes
}

/// Rows of C whose sizes sit on the thresholds, from two rows of B, with columns `stride` apart.
fn sized_rows(tuning: &Tuned, stride: u32, overlap: bool) -> Case {
    let sizes = thresholds(tuning);
    let (rows, most) = (sizes.len() as u32, sizes[sizes.len() - 1]);
    let b = matrix(2 * rows, most * stride, |row| {
        (0..sizes[row as usize / 2])
            .filter(move |index| overlap || index % 2 == row % 2)
            .map(move |index| index * stride)
    });
    let name = format!("sizes on the thresholds, {stride} apart, overlap {overlap}");
    case(&name, matrix(rows, 2 * rows, |row| [2 * row, 2 * row + 1]), b)
}

/// The square of a band of nodes, whose rows come in runs of 1 to 7 with the same columns, `stride` apart.
/// A leaves some columns out, so it does not always select whole runs of B.
fn nodes(name: &str, size: u32, reach: u32, stride: u32) -> Case {
    let node = |index: u32| {
        let starts = [0, 3, 4, 6, 13, 16, 20, 24];
        let next = starts.partition_point(|&start| start <= index % 24);
        (index / 24 * 24 + starts[next - 1], index / 24 * 24 + starts[next])
    };
    let near = |row| node(row).0.saturating_sub(reach)..size.min(node(row).1 + reach);
    let a = matrix(size, size, |row| near(row).filter(|column| column % 11 != 5));
    case(name, a, matrix(size, size * stride, |row| near(row).map(|column| column * stride)))
}

/// Rows that teams take with no bins, of which two have `long` entries in A.
fn even_rows(name: &str, rows: u32, long: u32, cols: u32) -> Case {
    let length = |row| if row % (rows / 2) == 3 { long } else { 2 + row % 5 };
    case(name, random(23, rows, 2000, length), random(24, 2000, cols, |row| 4 + row % 3))
}

/// A product that is small as a whole. Each row takes a stretch of B's rows, whose `length` columns lie `stride` apart.
/// B is tall, and ends in copies of its first rows.
fn small(name: &str, rows: u32, (long, length, stride): (u32, u32, u32)) -> Case {
    let lengths = |row| [long, 0, 1].get(row as usize).map_or(9 + row % 13, |&length| length);
    let (used, cols) = (200 + long, (200 + long + length) * stride);
    let a = matrix(rows, 2 * cols, |row| (0..lengths(row)).map(move |step| row % 170 + step));
    let columns = move |row| (0..length).map(move |step| (row % used + step) * stride);
    case(name, a, matrix(2 * cols, cols, columns))
}

/// A few cases that between them reach every kernel under lowered limits.
pub fn core() -> Vec<Case> {
    let skewed = |row| [0, 1, 2, 3, 5, 9, 20, 70][noise(row as u64) as usize % 8];
    vec![
        case("short rows", random(1, 150, 90, |row| row % 5), random(2, 90, 40, |row| row % 4)),
        case(
            "short rows and a few long",
            random(3, 200, 90, |row| if row % 90 == 7 { 40 } else { row % 3 }),
            random(4, 90, 300, |row| row % 5),
        ),
        case("mixed rows", random(5, 24, 200, skewed), random(6, 200, 1500, skewed)),
        case("mixed rows, spread", random(7, 16, 200, skewed), random(8, 200, 1 << 30, skewed)),
        case(
            "long rows, spread",
            random(16, 2, 400, |row| 90 + 40 * row),
            random(17, 400, 1 << 30, |row| row % 5),
        ),
        case(
            "a mesh",
            matrix(9, 40, |row| row..row + 12),
            matrix(40, 200, |row| (row..row + 9).chain(100..105)),
        ),
        case(
            "a shuffled mesh",
            matrix(9, 40, |row| row..row + 12),
            matrix(40, 1 << 20, |row| (row..row + 12).map(|column| column << 14)),
        ),
        nodes("nodes", 50, 5, 3),
        case(
            "even rows that never meet, and empty ones",
            random(32, 45, 2000, |row| if row / 4 == 5 { 0 } else { 5 }),
            random(33, 2000, 1 << 20, |_| 6),
        ),
        even_rows("even rows", 61, 60, 1 << 20),
        small("small as a whole", 70, (60, 16, 1)),
        case("dense", matrix(3, 120, |_| 0..120), matrix(120, 110, |_| 0..110)),
        case(
            "a long row",
            matrix(3, 400, |row| 0..[2, 400, 0][row as usize]),
            random(9, 400, 50, |row| row % 3),
        ),
    ]
}

/// `scale` stretches the heavy cases, to reach the same paths under stock limits.
pub fn all(tuning: &Tuned, scale: u32) -> Vec<Case> {
    let (long, window) = (tuning.long_row, 512 * scale);
    let lengths =
        [long - 1, long, long + 1, 15, 16, 17, 63, 64, 65, 255, 256, 257, 1023, 1024, 1025, 1100];
    let inner = long.max(1100) + 1;
    let heavy = |name, columns: &dyn Fn(u32, u32) -> u32, cols| {
        case(
            name,
            random(10, 3, 40, |_| 60),
            matrix(40, cols, |row| (0..150 * scale).map(move |draw| columns(row, draw))),
        )
    };
    let draw = |row: u32, draw: u32| noise(u64::from(row) << 32 | u64::from(draw)) as u32;
    let mut cases = core();
    cases.extend([
        case("no rows", matrix(0, 3, |_| []), random(1, 3, 2, |_| 2)),
        case("no inner size", matrix(2, 0, |_| []), matrix(0, 3, |_| [])),
        case("no columns", random(1, 2, 3, |_| 2), matrix(3, 0, |_| [])),
        case(
            "only empty rows of B",
            matrix(40, 80, |row| 0..row),
            matrix(80, 80, |row| 40..row.max(40)),
        ),
        case("rows of every length", matrix(1000, 70, |row| 0..row % 70), identity(70)),
        case(
            "rows of A on the thresholds",
            matrix(16, inner, |row| 0..lengths[row as usize]),
            random(11, inner, 90, |row| row % 3),
        ),
        case("all in one column", matrix(5, 300, |row| 0..70 * row), matrix(300, 1, |_| [0])),
        case(
            "one entry a row",
            matrix(6, 3, |row| [row % 3]),
            random(12, 3, 1 << 20, |row| 2000 * row * scale),
        ),
        case(
            "a row factored twice",
            matrix(1, 24_000, |_| 0..24_000),
            random(13, 24_000, 30, |row| row % 2),
        ),
        case(
            "an arrow",
            matrix(200, 200, |row| (0..200).filter(move |&column| row == 0 || column == row)),
            identity(200),
        ),
        case(
            "many rows",
            random(14, 9000, 9000, |row| u32::from(row % 3 == 0) + 5 * u32::from(row % 1000 == 0)),
            identity(9000),
        ),
        case(
            "the last columns",
            random(15, 9, 9, |row| row),
            matrix(9, u32::MAX, |row| {
                (1..30 * row).map(|back| u32::MAX - 3 * back + 2).chain([row])
            }),
        ),
        heavy("heavy and dense", &|row, index| draw(row, index) % (window / 8), window),
        heavy("heavy, one window", &|row, index| draw(row, index) % window, window),
        heavy("heavy, many windows", &|row, index| draw(row, index) % (20 * window), 20 * window),
        heavy("heavy and spread", &|row, index| draw(row, index) >> 2, 1 << 30),
        heavy("heavy, spread and repeated", &|row, index| draw(row % 2, index) >> 1, 1 << 31),
        heavy(
            "heavy and clustered",
            &|row, index| draw(row, index) >> (1 + draw(index, row) % 24),
            1 << 31,
        ),
        case(
            "long, heavy and clustered",
            random(18, 2, 2000, |_| 40 * scale + 60),
            matrix(2000, 1 << 31, |row| {
                (0..20).map(move |index| draw(row, index) >> (1 + draw(index, row) % 24))
            }),
        ),
        case(
            "long, heavy and spread",
            random(19, 2, 2000, |_| 40 * scale + 60),
            random(20, 2000, 1 << 30, |_| 20),
        ),
        nodes("nodes past a workgroup", 300, 4, 1),
        nodes("nodes with scattered columns", 90, 18, 1 << 12),
        case(
            "even rows, some with two far clusters",
            random(31, 40, 3000, |row| if row % 9 == 4 { 60 } else { 5 }),
            matrix(3000, 1 << 24, |row| {
                (0..6).map(move |step| ((row % 2) << 23) + draw(row, step) % 900)
            }),
        ),
        nodes("nodes with many entries", 200, 45, 1),
        small("small, with few entries", 75, (25, 16, 1)),
        even_rows("even rows in a bitmap", 90, 20, 300),
        even_rows("even rows up to the last key", 90, 9, u32::MAX >> 7),
        case(
            "short rows that never meet",
            random(25, 99, 9000, |_| 3),
            random(26, 9000, 1 << 22, |_| 3),
        ),
        case(
            "nearly empty",
            random(27, 999, 50, |row| row % 9 / 8 * 3),
            random(28, 50, 50, |row| row % 4),
        ),
        square("gen:grid5:12"),
        square("gen:grid27:4"),
        square("gen:fem:2"),
        square("gen:rmat:7:6"),
        sized_rows(tuning, 1, false),
        sized_rows(tuning, 3, true),
        sized_rows(tuning, 1 << 16, false),
        sized_rows(tuning, 1 << 10, true),
    ]);
    cases
}

/// Cases that reach every kernel under a stock table.
pub fn stock(tuning: &Tuned) -> Vec<Case> {
    let mut cases = all(tuning, 12);
    // Enough rows for the kernels that meshes get. Their columns are too many to go without bins.
    let rows = tuning.teams.least_rows;
    let a = matrix(rows, 400, |row| {
        (0..if row % 128 == 0 { 40 } else { 0 }).map(move |step| row / 128 % 16 * 22 + step)
    });
    let b = matrix(400, 1 << 30, |row| {
        (0..if row < 120 { 70 } else { 10 })
            .map(move |step| (row + step) << (u32::from(row > 200) * 20))
    });
    cases.extend([
        case("a large mesh", a, b),
        nodes("many nodes", rows, 5, 1 << 13),
        case(
            "long and heavy rows in one bitmap",
            random(34, 2, 900, |row| 120 + 280 * row),
            random(35, 900, 30_000, |row| 10 + row % 90),
        ),
        even_rows("even rows and two large", 200, 170, 1 << 20),
    ]);
    let rows = tuning.small_products.least_rows;
    cases.extend([
        small("small, with a heavy row", rows, (600, 60, 1)),
        small("small, with a heavy row in several windows", rows, (600, 60, 5)),
        small("small, for teams", rows, (30, 60, 1)),
    ]);
    // With no larger rows beside them, even a few go to each of the expanding kernels.
    for length in [10, 15, 20, 30] {
        let [a, b] = [(29, 9, 99), (30, 99, 1 << 20)]
            .map(|(seed, rows, cols)| random(seed, rows, cols, |_| length));
        cases.push(case(&format!("scattered rows of {length}"), a, b));
    }
    // And for the kernel that gives a lane to each row, alone and beside others.
    let rows = tuning.lane_merge.least_rows;
    for (name, long) in [("only short rows", 3), ("nearly all short rows", 60)] {
        let a = random(21, rows, 500, |row| if row % 5000 == 7 { long } else { row % 4 });
        cases.push(case(name, a, random(22, 500, 900, |row| row % 5)));
    }
    cases
}
