//! A seeded fuzzer for the readers. `WGSPARSE_SEEDS` sets how many thousand files it tries.

use rayon::prelude::*;

use super::{columns, format, npy, packing, plain};
use crate::io::{AnyMatrix, FileFormat, Loaded, ReadOptions, Source};
use crate::tests::catalogue::noise;
use crate::{Csr, Error, Result, Scalar};

const FILES: [&str; 18] = [
    "%%MatrixMarket matrix coordinate real general\n% note\n3 12 4\n1 3 1.5\n2 11 -2e3\n1 1 7\n1 3 0\n",
    "%%MatrixMarket matrix coordinate integer symmetric\n3 3 3\n1 1 4\n2 1 3\n3 2 12345678\n",
    "%%MatrixMarket matrix coordinate real skew-symmetric\r\n3 3 2\r\n2 1 5\r\n3 2 -7\r\n",
    "%%MatrixMarket matrix coordinate pattern general\n2 2 3\n1 2\n2 2\n1 2\n",
    "%%MatrixMarket matrix array real symmetric\n2 2\n1\n2\n3\n",
    "%%MatrixMarket vector coordinate real general\n3 2\n3 9\n1 7\n",
    "# edges\n0 2\n1 0\n10 3\n",
    "source,target,weight\n0,2,1.5\n\"1\",0,4\n",
    "+1 qid:7 3:0.5 11:1 # note\n-1\n2,3 1:2\n",
    "# Column indices are zero-based\n3, 7 1:2\n1 4:9007199254740992\n",
    "% sym positive\n% 3 4 4\n1 2 1 99\n2 3\n3 3 2\n",
    "% bip unweighted\n1 2\n2 3\n",
    "Source,Target,Type,Label,Weight\n0,1,Undirected,\"a,\n\"\"b\",2\n1,2,Directed,#4,3\n",
    "source\ttarget\nann\tbo li\nbo li\t7\n",
    "ann bob 3\nbob \"e v\" 4 # note\n",
    "# src dst time\n0 1 99\n1 2 98\n",
    ",a,b\nx,1,2.5\ny,3,4\n",
    "1 2 3 4\n5 6 7 8\n",
];

const PIECES: &str = "0|1|7|9|-|+|.|e|D|,|;|:|%|#|\"| |\n|\r\n|\0|\u{feff}|nan|inf|1e999|1e-999|99999999|\
                      4294967295|4294967296|18446744073709551616|2147483648";

fn mutant(seed: u64, files: &[impl AsRef<[u8]>]) -> Vec<u8> {
    let mut draws = (0..).map(|draw| noise(noise(seed) ^ draw) as usize);
    let mut below = |end: usize| draws.next().unwrap() % end;
    let (mut file, pieces) =
        (files[below(files.len())].as_ref().to_vec(), Vec::from_iter(PIECES.split('|')));
    for _ in 0..[1, 1, 2, 4][below(4)] {
        // Most changes to a banner end at once, so the later bytes get more.
        let start = below(file.len() + 1).max(below(file.len() + 1));
        let end = file.len().min(start + below(3));
        let new = match below(6) {
            0 => Vec::new(),
            1 => vec![below(256) as u8],
            2 => file[start..file.len().min(start + below(20))].to_vec(),
            _ => pieces[below(pieces.len())].into(),
        };
        file.splice(start..end, new);
    }
    file
}

/// The format and the matrix as text, once the outcome is known to be a valid matrix or a fault
/// within the file.
type Outcome = Result<(FileFormat, String), u64>;

fn outcome<T: Scalar>(file: &[u8], options: &ReadOptions) -> Outcome {
    let assert_valid = |a: &Csr<T>| {
        let (row_offsets, columns, values) = a.clone().into_parts();
        Csr::new(a.rows(), a.cols(), row_offsets, columns, values).unwrap();
        format!("{} {} {:?}", a.rows(), a.cols(), Vec::from_iter(a.triplets()))
    };
    match options.read::<T>(Source::stream("mutant", file)) {
        Ok(Loaded { matrix, reading }) => Ok((
            reading.format.unwrap(),
            match matrix {
                AnyMatrix::Sparse(a) => assert_valid(&a),
                AnyMatrix::Hypersparse(a) => assert_valid(a.stored_rows()),
                AnyMatrix::Dense(a) => format!("{a:?}"),
            },
        )),
        Err(Error::Parse { line, .. }) => Err(line),
        Err(
            Error::InvalidMatrix(_)
            | Error::InvalidArgument(_)
            | Error::Limit { .. }
            | Error::Io(_),
        ) => Err(0),
        Err(error) => panic!("{error}"),
    }
}

fn seeds() -> std::ops::Range<u64> {
    0..1000 * std::env::var("WGSPARSE_SEEDS").map_or(4, |seeds| seeds.parse::<u64>().unwrap())
}

#[test]
fn mutated_text_is_a_valid_matrix_or_a_fault_and_tabs_change_no_matrix_market() {
    let stated = [
        format("table"),
        format("edges"),
        format("libsvm").features(12),
        columns("2,1,3"),
        columns("target,3"),
        plain().names(true),
        plain().index_base(1),
    ];
    let read = seeds().into_par_iter().filter(|&seed| {
        let file = mutant(seed, &FILES);
        let outcome =
            [outcome::<f64>, outcome::<f32>, outcome::<i32>, outcome::<u32>, outcome::<bool>]
                [seed as usize % 5];
        let found = outcome(&file, &plain());
        for each in [&found, &outcome(&file, &stated[seed as usize % stated.len()])] {
            let lines = file.split(|&byte| byte == b'\n').count() as u64;
            assert!(!matches!(each, Err(line) if *line > lines), "{}", file.escape_ascii());
        }
        if file.starts_with(b"%%MatrixMarket ") {
            // Tabs keep a line off the reader's quick path.
            let tabbed =
                Vec::from_iter(file.iter().map(|&byte| if byte == b' ' { b'\t' } else { byte }));
            assert_eq!(found, outcome(&tabbed, &plain()), "{}", file.escape_ascii());
        }
        found.is_ok()
    });
    assert!(read.count() as u64 > seeds().end / 10);
}

#[test]
fn a_mutated_array_or_archive_is_a_valid_matrix_or_a_fault() {
    let text = FILES[0].as_bytes();
    let whole = outcome::<f64>(text, &plain());
    let compressed = packing::compressed(text).map(|(_, file)| file);
    let others =
        [npy::file("<i2", "False", "(2, 3)", &[1; 12]), packing::tar(&[("a/a.mtx", text)])];
    let read = (0..seeds().end / 4).into_par_iter().filter(|&seed| {
        // Every compression has a checksum.
        let found = outcome::<f64>(&mutant(seed, &compressed), &plain());
        assert!(found.is_err() || found == whole, "seed {seed}");
        outcome::<f64>(&mutant(seed, &others), &plain()).is_ok()
    });
    assert!(read.count() > 0);
}
