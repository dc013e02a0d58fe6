//! The named lists of inputs, and the meaning of the command line's input arguments.

use crate::Result;
use crate::source::Source;

const WORKLOADS: &[&str] = &[
    "gen:grid5:256",
    "gen:grid5:2048",
    "gen:grid27:100",
    "gen:fem:40",
    "gen:uniform:1048576:8",
    "gen:uniform:65536:48",
    "gen:rmat:16:16",
    "gen:rmat:18:4",
];

/// The kinds of the workloads at other sizes and seeds, to expose tuning that fits only those.
const SEEDS: &[&str] = &[
    "gen:grid5:411@11",
    "gen:grid5:1500@12",
    "gen:grid27:71@13",
    "gen:fem:27@14",
    "gen:uniform:500009:11@15",
    "gen:uniform:40000:37@16",
    "gen:rmat:15:20@17",
    "gen:rmat:17:5@18",
];

const SHAPES: &[&str] = &[
    "shape:dense-row:1000000",
    "shape:arrow:4000",
    "shape:long-row:1000000",
    "shape:shuffled-stencil:64",
    "shape:multigrid:100",
    "shape:nearly-empty:10000000",
    "shape:wide-short:1000000",
    "shape:wide-heavy:512",
];

/// Workloads of over 8 M entries, for the products with a dense operand.
const LARGE: &[&str] =
    &["gen:grid5:2048", "gen:grid27:100", "gen:fem:40", "gen:uniform:1048576:8", "gen:rmat:20:16"];

/// The second of each pair has ten times the rows of the first, or ten times its products.
const SCALING: &[[&str; 2]] = &[
    ["gen:grid5:648", "gen:grid5:2048"],
    ["gen:grid27:37", "gen:grid27:80"],
    ["gen:uniform:100000:8", "gen:uniform:1000000:8"],
    ["gen:uniform:65536:12", "gen:uniform:65536:38"],
    ["gen:rmat:14:4", "gen:rmat:16:5"],
    ["shape:dense-row:300000", "shape:dense-row:3000000"],
];

/// Each row length goes with each greater span of columns, which shows any cliff between two kernels.
const SWEEP_LENGTHS: [u32; 14] = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 128, 256];
const SWEEP_SPANS: [u32; 5] = [1 << 6, 1 << 9, 1 << 12, 1 << 16, 1 << 22];

fn sweep() -> Vec<String> {
    let lengths = |span| SWEEP_LENGTHS.into_iter().filter(move |&length| length < span);
    let points = |span| lengths(span).map(move |length| format!("shape:sweep:{length}:{span}"));
    SWEEP_SPANS.into_iter().flat_map(points).collect()
}

pub struct Suite {
    pub name: &'static str,
    pub sources: Vec<Source>,
    /// Names of a smaller and a larger input whose times are to be compared.
    pub pairs: &'static [[&'static str; 2]],
}

/// A suite for each argument that names one, then the suite `matrices` with all other inputs.
pub fn resolve(arguments: &[&str]) -> Result<Vec<Suite>> {
    let generated = |name, names: &[&str], pairs| Suite {
        name,
        sources: names.iter().map(|&name| Source::Generated(name.into())).collect(),
        pairs,
    };
    let mut suites = Vec::new();
    let mut sources = Vec::new();
    for &argument in arguments {
        match argument {
            "workloads" => suites.push(generated("workloads", WORKLOADS, &[])),
            "seeds" => suites.push(generated("seeds", SEEDS, &[])),
            "large" => suites.push(generated("large", LARGE, &[])),
            "shapes" => suites.push(generated("shapes", SHAPES, &[])),
            "sweep" => suites.push(generated(
                "sweep",
                &Vec::from_iter(sweep().iter().map(String::as_str)),
                &[],
            )),
            "scaling" => suites.push(generated("scaling", SCALING.as_flattened(), SCALING)),
            other => sources.extend(Source::resolve(other)?),
        }
    }
    if !sources.is_empty() {
        suites.push(Suite { name: "matrices", sources, pairs: &[] });
    }
    Ok(suites)
}
