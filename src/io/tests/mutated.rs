//! A seeded fuzzer for the text readers. `WGSPARSE_SEEDS` sets how many thousand files it tries.

use rayon::prelude::*;

use crate::io::{AnyMatrix, read_any_from};
use crate::tests::catalogue::noise;
use crate::{Csr, Error, Result, Scalar};

const FILES: [&str; 9] = [
    "%%MatrixMarket matrix coordinate real general\n% note\n3 12 4\n1 3 1.5\n2 11 -2e3\n1 1 7\n1 3 0\n",
    "%%MatrixMarket matrix coordinate integer symmetric\n3 3 3\n1 1 4\n2 1 3\n3 2 12345678\n",
    "%%MatrixMarket matrix coordinate real skew-symmetric\r\n3 3 2\r\n2 1 5\r\n3 2 -7\r\n",
    "%%MatrixMarket matrix coordinate pattern general\n2 2 3\n1 2\n2 2\n1 2\n",
    "%%MatrixMarket matrix array real symmetric\n2 2\n1\n2\n3\n",
    "%%MatrixMarket vector coordinate real general\n3 2\n3 9\n1 7\n",
    "# edges\n0 2\n1 0\n10 3\n",
    "source,target,weight\n0,2,1.5\n\"1\",0,4\n",
    "+1 qid:7 3:0.5 11:1 # note\n-1\n2,3 1:2\n",
];

const PIECES: &str = "0|1|7|9|-|+|.|e|D|,|;|:|%|#|\"| |\n|\r\n|\0|\u{feff}|nan|inf|1e999|1e-999|99999999|\
                      4294967295|4294967296|18446744073709551616|2147483648";

fn mutant(seed: u64) -> Vec<u8> {
    let mut draws = (0..).map(|draw| noise(noise(seed) ^ draw) as usize);
    let mut below = |end: usize| draws.next().unwrap() % end;
    let (mut file, pieces) =
        (FILES[below(FILES.len())].as_bytes().to_vec(), Vec::from_iter(PIECES.split('|')));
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

/// The outcome as text, once it is known to be a valid matrix or a fault within the file.
fn outcome<T: Scalar>(file: &[u8]) -> Result<String, u64> {
    let assert_valid = |a: &Csr<T>| {
        let (row_offsets, columns, values) = a.clone().into_parts();
        Csr::new(a.rows(), a.cols(), row_offsets, columns, values).unwrap();
        format!("{} {} {:?}", a.rows(), a.cols(), Vec::from_iter(a.triplets()))
    };
    match read_any_from::<T>(file) {
        Ok(AnyMatrix::Sparse(a)) => Ok(assert_valid(&a)),
        Ok(AnyMatrix::Hypersparse(a)) => Ok(assert_valid(a.stored_rows())),
        Ok(AnyMatrix::Dense(a)) => Ok(format!("{a:?}")),
        Err(Error::Parse { line, .. }) => {
            assert!((1..=file.split(|&byte| byte == b'\n').count() as u64).contains(&line));
            Err(line)
        }
        Err(Error::InvalidMatrix(_) | Error::Limit { .. }) => Err(0),
        Err(error) => panic!("{error}"),
    }
}

#[test]
fn mutated_text_is_a_valid_matrix_or_a_fault_and_tabs_change_nothing() {
    let thousands =
        std::env::var("WGSPARSE_SEEDS").map_or(2, |seeds| seeds.parse::<u64>().unwrap());
    let read = (0..1000 * thousands).into_par_iter().filter(|&seed| {
        let file = mutant(seed);
        let outcome =
            [outcome::<f64>, outcome::<f32>, outcome::<i32>, outcome::<u32>, outcome::<bool>]
                [seed as usize % 5];
        let found = outcome(&file);
        // Tabs keep a line off the reader's quick path.
        let tabbed =
            Vec::from_iter(file.iter().map(|&byte| if byte == b' ' { b'\t' } else { byte }));
        assert_eq!(found, outcome(&tabbed), "{}", file.escape_ascii());
        found.is_ok()
    });
    assert!(read.count() as u64 > 100 * thousands);
}
