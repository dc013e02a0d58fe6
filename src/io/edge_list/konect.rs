//! The header of KONECT's files, such as `% bip unweighted` over `% EDGES ROWS COLUMNS`.

use crate::io::text::{Preamble, number};

/// What the second word can be.
const WEIGHTS: [&str; 10] = [
    "unweighted",
    "positive",
    "posweighted",
    "signed",
    "multisigned",
    "weighted",
    "multiweighted",
    "multiposweighted",
    "dynamic",
    "",
];

#[derive(Clone, Copy)]
pub(super) struct Konect {
    pub is_undirected: bool,
    pub is_bipartite: bool,
    /// The third column says whether an edge comes or goes.
    pub is_dynamic: bool,
    /// The rows and columns of the second line, or zeros.
    pub shape: (u32, u32),
}

impl Konect {
    pub fn find(preamble: &Preamble) -> Option<Self> {
        let remarks = preamble.comments().filter(|line| line.text.trim_ascii().starts_with(b"%"));
        let mut remarks = remarks.map(|line| String::from_utf8_lossy(line.remark()).to_lowercase());
        let header = remarks.find_map(|remark| {
            let mut words = remark.split_whitespace();
            let (kind, weights) = (words.next()?, words.next().unwrap_or(""));
            (matches!(kind, "sym" | "asym" | "bip") && WEIGHTS.contains(&weights)).then(|| Self {
                is_undirected: kind == "sym",
                is_bipartite: kind == "bip",
                is_dynamic: weights == "dynamic",
                shape: (0, 0),
            })
        })?;
        let counts = remarks.next().unwrap_or_default();
        let size = |word: &str| u32::try_from(number::whole(word.as_bytes())?).ok();
        Some(match counts.split_whitespace().map(size).collect::<Vec<_>>()[..] {
            [_, Some(rows), Some(cols)] => Self { shape: (rows, cols), ..header },
            _ => header,
        })
    }
}
