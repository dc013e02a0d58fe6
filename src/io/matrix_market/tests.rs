use std::io::Read;
use std::path::PathBuf;

use proptest::prelude::*;

use crate::io::tests::{assert_refused, data};
use crate::io::{self, Writer, generate, read_from};
use crate::{Csr, Error, Result, Scalar, Semiring, reference};

fn parse<T: Scalar>(kind: &str, body: &str) -> Result<Csr<T>> {
    read_from(format!("%%MatrixMarket {kind}\n{body}").as_bytes())
}

fn text<T: Scalar>(matrix: &Csr<T>) -> String {
    let mut writer =
        Writer::new(Vec::new(), matrix.rows(), matrix.cols(), matrix.nnz() as u64).unwrap();
    writer.write_panel(matrix).unwrap();
    String::from_utf8(writer.finish().unwrap()).unwrap()
}

const GENERAL: &str = "matrix coordinate real general";

#[test]
fn every_layout_loads_as_its_format_means() {
    for (kind, body, expected) in [
        (GENERAL, "2 3 4\n1 3 1\n2 1 0\n1 1 2\n1 3 3", "2 . 4; 0 . ."),
        (GENERAL, "1 2 0", ". ."),
        ("matrix coordinate float general", "1 2 1\n1 2 7", ". 7"),
        ("matrix coordinate integer symmetric", "2 2 2\n1 1 4\n2 1 3", "4 3; 3 ."),
        ("matrix coordinate real symmetric", "3 3 2\n1 2 4\n3 1 5", ". 4 5; 4 . .; 5 . ."),
        ("matrix coordinate real hermitian", "2 2 1\n2 1 3", ". 3; 3 ."),
        ("matrix coordinate real skew-symmetric", "3 3 2\n2 1 5\n3 2 -7", ". -5 .; 5 . 7; . -7 ."),
        ("matrix coordinate pattern general", "2 2 3\n1 2\n2 2\n1 2", ". 1; . 1"),
        ("matrix coordinate pattern symmetric", "2 2 2\n1 2\n2 1", ". 1; 1 ."),
        ("matrix array real general", "2 3\n1\n2\n0\n4\n5\n6", "1 0 5; 2 4 6"),
        ("matrix array double symmetric", "2 2\n1\n2\n3", "1 2; 2 3"),
        ("matrix array integer skew-symmetric", "3 3\n1\n2\n3", "0 -1 -2; 1 0 -3; 2 3 0"),
        ("vector array real general", "3\n7\n0\n9", "7; 0; 9"),
        ("vector coordinate real general", "3 2\n3 9\n1 7", "7; .; 9"),
    ] {
        assert_eq!(parse::<f64>(kind, body).unwrap(), Csr::from_picture(expected), "{kind}");
        assert_eq!(parse::<i32>(kind, body).unwrap(), Csr::from_picture(expected), "{kind}");
    }
}

#[test]
fn an_untidy_file_gives_the_clean_files_result() {
    let untidy = b"\xef\xbb\xbf\r\n% early\r\n %matrixmarket\tMATRIX Coordinate  Real GENERAL \r\n\
        % caf\xe9\r\n\r\n\t2 2\t3 % sizes\r\n \r\n2.0\t2 1.5D+02%last\r\n% \xff\r\n  +1 01 .5 \r\n1 1 5e-1";
    assert_eq!(read_from::<f32>(&untidy[..]).unwrap(), Csr::from_picture("1 .; . 150"));
}

#[test]
fn bad_banners_are_refused() {
    assert_refused(read_from::<f64>(&b""[..]), 1, "an empty file");
    assert_refused(read_from::<f64>(&b"\n% note\n2 2 0\n"[..]), 3, "banner");
    for (kind, cause) in [
        ("matrix coordinate complex hermitian", "complex values"),
        ("matrix coordinate real", "before its symmetry"),
        ("matrix sparse real general", "unknown format \"sparse\""),
        ("matrix array pattern general", "a pattern has no values"),
        ("matrix coordinate real general 2", "unexpected \"2\""),
        ("matrix coordinate real general\r% note\r1 1 0", "lone CR"),
        (GENERAL, "ends before its size line"),
    ] {
        assert_refused(parse::<f64>(kind, ""), 1, cause);
    }
}

#[test]
fn bad_lines_are_refused_with_their_number_and_cause() {
    for (body, line, cause) in [
        ("2 2", 2, "ROWS COLUMNS ENTRIES"),
        ("2 -2 0", 2, "\"-2\", which is not a size"),
        ("9 9 100000000000000\n1 1 1", 2, "entries is 100000000000000, over the limit"),
        ("1 9223372036854775808 0", 2, "\"9223372036854775808\", over the limit of 4294967295"),
        ("1 1 9007199254740993", 2, "\"9007199254740993\", over the limit"),
        ("5000000000 1 0", 2, "rows is 5000000000, over the limit"),
        ("4000000000 4000000000 4000000000\n1 1 1", 3, "ends after 1 of the 4000000000"),
        ("2 2 1\n\n1234567890123456789012345 1 1", 4, "outside 1 to 2"),
        ("2 2 1\n1 3 1", 3, "column index \"3\" is outside 1 to 2"),
        ("2 2 1\n0 1 1", 3, "counts from 1"),
        ("2 2 1\n1.5 1 1", 3, "not a whole number"),
        ("2 2 1\n1 1", 3, "no value"),
        ("2 2 1\n1 1 1,5", 3, "decimal comma"),
        ("2 2 1\n1 1 1 0", 3, "one field more"),
        ("2 2 1\n1 1 1\n% note\n2 2 1", 5, "more entries than the 1"),
    ] {
        assert_refused(parse::<f64>(GENERAL, body), line, cause);
    }
}

#[test]
fn symmetries_that_cannot_hold_are_refused() {
    let skew = "matrix coordinate integer skew-symmetric";
    assert_refused(parse::<i32>(skew, "2 3 0"), 2, "square");
    assert_refused(parse::<i32>(skew, "2 2 1\n1 1 5"), 3, "diagonal");
    assert_refused(parse::<u32>(skew, "2 2 1\n2 1 5"), 3, "u32 cannot hold the negative of 5");
    let both = parse::<f32>("matrix coordinate real symmetric", "2 2 2\n2 1 3\n1 2 3");
    assert!(both.unwrap_err().to_string().contains("both (2, 1) and (1, 2)"));
}

#[test]
fn a_sum_of_repeats_that_overflows_is_refused() {
    let error = parse::<u32>(GENERAL, "1 2 2\n1 2 4e9\n1 2 4e9").unwrap_err();
    assert!(
        error.to_string().contains("u32 cannot hold the sum of the repeated entries at (1, 2)")
    );
}

#[test]
fn the_first_fault_of_many_chunks_has_its_own_line_number() {
    let lines = |count| "1 1 1\n\n".repeat(count);
    let body = format!("1 1 9000\n{}1 1 x\n{}1 1 y\n", lines(7000), lines(500));
    assert_refused(parse::<f64>(GENERAL, &body), 14_003, "\"x\"");
    let body = format!("1 1 7000\n{}1 1 x\n", lines(7001));
    assert_refused(parse::<f64>(GENERAL, &body), 14_003, "more entries");
}

struct Broken;

impl Read for Broken {
    fn read(&mut self, _: &mut [u8]) -> std::io::Result<usize> {
        Err(std::io::Error::other("a bad sector"))
    }
}

#[test]
fn a_bad_line_is_reported_before_a_later_failure_to_read() {
    let start = format!("%%MatrixMarket {GENERAL}\n1 1 999\n1 1 x\n{}", "1 1 1\n".repeat(400));
    assert_refused(read_from::<f64>(start.as_bytes().chain(std::io::repeat(0))), 3, "\"x\"");
    assert_refused(read_from::<f64>(start.as_bytes().chain(Broken)), 3, "\"x\"");
    let mended = start.replace("1 1 x", "1 1 1");
    assert!(matches!(read_from::<f64>(mended.as_bytes().chain(Broken)), Err(Error::Io(_))));
}

#[test]
fn an_endless_line_is_refused() {
    assert_refused(read_from::<f64>(std::io::repeat(0)), 1, "longer than 16 MiB");
    for good in [0, 1, 171, 9000] {
        let start = format!("%%MatrixMarket {GENERAL}\n1 1 9999\n{}", "1 1 1\n".repeat(good));
        let source = start.as_bytes().chain(std::io::repeat(b'1'));
        assert_refused(read_from::<f64>(source), good as u64 + 3, "longer than 16 MiB");
    }
}

#[test]
fn files_read_back_plain_or_compressed_and_a_cut_one_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let a = generate::<f64>("gen:rmat:10:4").unwrap();
    for name in ["a.mtx", "a.mtx.gz"] {
        io::write(folder.path().join(name), &a).unwrap();
        assert!(io::read::<f64>(folder.path().join(name)).unwrap() == a);
    }
    let compressed = std::fs::read(folder.path().join("a.mtx.gz")).unwrap();
    assert!(matches!(read_from::<f64>(&compressed[..compressed.len() - 4]), Err(Error::Io(_))));
}

#[test]
fn integers_and_truths_are_written_as_integers() {
    let banner = "%%MatrixMarket matrix coordinate integer general\n";
    let a = Csr::<bool>::from_picture(". .; false true");
    assert_eq!(text(&a), format!("{banner}2 2 2\n2 1 0\n2 2 1\n"));
    assert_eq!(text(&Csr::<i32>::from_picture("-7")), format!("{banner}1 1 1\n1 1 -7\n"));
}

#[test]
fn panels_write_the_same_text_as_the_whole() {
    let a = generate::<f32>("gen:rmat:10:4").unwrap();
    let mut writer = Writer::new(Vec::new(), a.rows(), a.cols(), a.nnz() as u64).unwrap();
    for rows in [0..0, 0..1, 1..700, 700..1024] {
        writer.write_panel(&a.slice_rows(rows).unwrap()).unwrap();
    }
    assert!(writer.finish().unwrap() == text(&a).into_bytes());
}

#[test]
fn panels_must_add_up_to_the_header() {
    let mut writer = Writer::new(Vec::new(), 2, 2, 1 << 40).unwrap();
    for misfit in ["1 2 3", "1 .; . .; . ."] {
        assert!(writer.write_panel(&Csr::<u32>::from_picture(misfit)).is_err());
    }
    writer.write_panel(&Csr::from_picture("1 2; 3 4")).unwrap();
    assert!(writer.finish().unwrap_err().to_string().contains("1099511627772 entries"));
}

fn round_trip<T: Scalar>(values: &[T]) -> Vec<T> {
    let triplets = values.iter().zip(0..).map(|(&value, column)| (0, column, value));
    let row = Csr::from_triplets(1, values.len(), triplets).unwrap();
    read_from(text(&row).as_bytes()).unwrap().into_parts().2
}

proptest! {
    #[test]
    fn floats_read_back_to_the_same_bits(
        singles in prop::collection::vec(prop::num::f32::ANY, 0..50),
        doubles in prop::collection::vec(prop::num::f64::ANY, 0..50),
    ) {
        // Debug tells all floats apart, save the NaNs.
        prop_assert_eq!(format!("{:?}", round_trip(&singles)), format!("{singles:?}"));
        prop_assert_eq!(format!("{:?}", round_trip(&doubles)), format!("{doubles:?}"));
    }

    #[test]
    fn any_text_gives_a_valid_matrix_or_an_error_in_its_lines(
        kind in "(matrix|vector) (coordinate|array) (real|pattern) (general|(skew-)?symmetric)",
        body in "[0-3]( [0-3]){0,2}\n(([0-3]|[-+.,eD%é\t\r]|[0-3] [0-3] [0-3]){0,3}\n){0,4}",
    ) {
        match parse::<i32>(&kind, &body) {
            Ok(a) => {
                let (row_offsets, columns, values) = a.clone().into_parts();
                prop_assert!(Csr::new(a.rows(), a.cols(), row_offsets, columns, values).is_ok());
            }
            Err(Error::Parse { line, .. }) => prop_assert!(line <= 1 + body.lines().count() as u64),
            Err(error) => prop_assert!(matches!(error, Error::InvalidMatrix(_))),
        }
    }
}

fn matrix_files(folder: &str) -> Vec<PathBuf> {
    let paths = data(folder).read_dir().unwrap().map(|entry| entry.unwrap().path());
    let files: Vec<_> = paths.filter(|path| path.is_file()).collect();
    assert!(!files.is_empty());
    files
}

#[test]
#[ignore = "needs WGSPARSE_DATA"]
fn shared_data_formats_load_in_their_own_type() {
    for path in matrix_files("formats") {
        let banner = std::fs::read_to_string(&path).unwrap().lines().next().unwrap().to_owned();
        match io::read::<f64>(&path) {
            Ok(_) => assert!(!banner.contains("complex"), "{path:?}"),
            refused if path.ends_with("lagraph_matrix_int64.mtx") => {
                assert_refused(refused, 7, "f64 cannot hold the value \"-9223372036854775800\"")
            }
            refused => assert_refused(refused, 1, "complex values"),
        }
    }
    for path in matrix_files("formats") {
        let kind =
            io::Source::file(&path).declared_type().unwrap().unwrap_or(crate::ScalarKind::Bool);
        crate::value::by_kind!(kind, T => io::read::<T>(&path).map(drop)).unwrap();
    }
    let load = |name| io::read::<f64>(data("formats").join(format!("{name}.mtx"))).unwrap();
    for (name, twin) in [
        ("fmm_coordinate_symmetric_row", "fmm_coordinate_symmetric_row_general"),
        ("fmm_coordinate_symmetric_row", "fmm_coordinate_symmetric_row_general_zero"),
        ("fmm_coordinate_skew_symmetric_row", "fmm_coordinate_skew_symmetric_row_general"),
        ("fmm_coordinate_pattern_symmetric_row", "fmm_coordinate_pattern_symmetric_row_general"),
        ("fmm_nist_ex1", "fmm_nist_ex1_freeformat"),
        ("fmm_nist_ex1", "fmm_windows_lineendings_nist_ex1_more_freeformat"),
        ("fmm_eye3_pattern", "fmm_permissive_banner_one_percent_eye3"),
        ("lagraph_west0067", "lagraph_west0067_jumbled"),
    ] {
        assert_eq!(load(name), load(twin), "{twin}");
    }
}

#[test]
#[ignore = "needs WGSPARSE_DATA"]
fn shared_data_invalid_formats_are_refused_with_a_line() {
    for path in matrix_files("formats/invalid") {
        assert!(matches!(io::read::<f64>(&path), Err(Error::Parse { line: 1.., .. })), "{path:?}");
    }
}

#[test]
#[ignore = "needs WGSPARSE_DATA"]
fn shared_data_matrices_have_the_expected_counts_on_the_host() {
    let table = std::fs::read_to_string(data("matrices/EXPECTED.tsv")).unwrap();
    for line in table.lines().skip(1) {
        let cells: Vec<&str> = line.split('\t').collect();
        let a = io::read::<f64>(data("matrices").join(format!("{}.mtx.gz", cells[0])));
        if cells[0] == "mhd1280b" {
            assert_refused(a, 1, "complex values");
            continue;
        }
        let a = a.unwrap();
        let b = if cells[5] == "A*A" { a.clone() } else { reference::transpose(&a).unwrap() };
        let counts = [
            a.rows() as u64,
            a.cols() as u64,
            a.nnz() as u64,
            reference::count_products(&a, &b).unwrap(),
            reference::matmul_panels(&a, &b, &Semiring::PLUS_TIMES, &Default::default(), 0)
                .unwrap()
                .nnz(),
        ];
        assert_eq!(
            counts,
            [1, 2, 3, 6, 7].map(|cell| cells[cell].parse::<u64>().unwrap()),
            "{line}"
        );
    }
}
