//! The formats that a name or the options choose.

use std::fs;

use super::{load, plain};
use crate::io::{self, AnyMatrix, Labels, OutputFormat, WriteOptions, Writer};
use crate::{Csr, Dense, Error, Scalar, Semiring};

fn written<T: Scalar>(a: &Csr<T>, options: &WriteOptions) -> Vec<u8> {
    let (rows, cols, nnz) = (a.rows(), a.cols(), a.nnz() as u64);
    let mut writer = Writer::with_options(Vec::new(), rows, cols, nnz, options).unwrap();
    for panel in [0..rows / 2, rows / 2..rows] {
        writer.write_panel(&a.slice_rows(panel).unwrap()).unwrap();
    }
    writer.finish().unwrap()
}

#[test]
fn the_extension_chooses_the_format_or_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let (a, x) =
        (Csr::<i32>::from_picture("1 2; 3 4"), Dense::new(2, 2, vec![1, 2, 3, 4]).unwrap());
    for (name, start) in [
        ("a", &b"%%Matrix"[..]),
        ("a.txt", b"%%Matrix"),
        ("a.NPY", b"\x93NUMPY"),
        ("a.csv", b"row,col,value\n0,0,1\n"),
        ("a.tsv", b"row\tcol\tvalue\n0\t0\t1\n"),
        ("a.csv.gz", b"\x1f\x8b"),
        ("a.npy.gz", b"\x1f\x8b"),
    ] {
        let path = folder.path().join(name);
        for write in [&(|| io::write(&path, &a)) as &dyn Fn() -> _, &|| io::write_dense(&path, &x)]
        {
            write().unwrap();
            assert!(fs::read(&path).unwrap().starts_with(start), "{name}");
            assert_eq!(io::read::<i32>(&path).unwrap(), a, "{name}");
            fs::remove_file(&path).unwrap();
        }
    }
    for name in ["a.mat", "a.mtx.bz2", "a.mtx.zst", "a.tar.gz", "a.h5", "a.xlsx"] {
        let refused = io::write(folder.path().join(name), &a);
        assert!(matches!(refused, Err(Error::InvalidArgument(cause)) if cause.contains(name)));
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn matrix_market_under_any_name_is_still_read() {
    let folder = tempfile::tempdir().unwrap();
    let a = Csr::<i32>::from_picture(". 5");
    for name in ["a.csv", "a.npy", "a.mtx.bz2"] {
        fs::write(folder.path().join(name), written(&a, &WriteOptions::default())).unwrap();
        assert_eq!(io::read::<i32>(folder.path().join(name)).unwrap(), a);
    }
}

#[test]
fn an_npy_has_the_adds_identity_where_there_is_no_entry() {
    let a = Csr::<i32>::from_picture(". 5; . .; 7 .");
    for (semiring, gap) in [(Semiring::PLUS_TIMES, 0), (Semiring::MIN_PLUS, i32::MAX)] {
        let file = written(&a, &WriteOptions::new(OutputFormat::Npy).semiring(semiring));
        let expected = Dense::new(3, 2, vec![gap, 5, gap, gap, 7, gap]).unwrap();
        assert_eq!(io::read_any_from(&file[..]).unwrap(), AnyMatrix::Dense(expected));
    }
    let vast = Writer::<_, i32>::with_options(
        Vec::new(),
        1 << 20,
        1 << 20,
        0,
        &WriteOptions::new(OutputFormat::Npy),
    );
    assert!(matches!(vast, Err(Error::Limit { .. })));
}

#[test]
fn ranked_rows_have_the_best_first_and_ties_by_column() {
    let a = Csr::<f32>::from_picture("NaN 2 9 2; . . . .; 1 . . 4");
    let options =
        WriteOptions::new(OutputFormat::Csv).labels(Labels::Numbers(1), Labels::Numbers(0));
    for (semiring, expected) in [
        (Semiring::PLUS_TIMES, "1,2,9\n1,1,2\n1,3,2\n1,0,NaN\n3,3,4\n3,0,1\n"),
        (Semiring::MIN_PLUS, "1,1,2\n1,3,2\n1,2,9\n1,0,NaN\n3,0,1\n3,3,4\n"),
    ] {
        let file = written(&a, &options.clone().semiring(semiring).best_first(true));
        assert_eq!(String::from_utf8(file).unwrap(), format!("row,col,value\n{expected}"));
    }
}

/// The file of a column with these names for its rows.
fn column_of(names: &[&str], format: OutputFormat) -> String {
    let labels = Labels::Names(names.iter().map(|&name| name.into()).collect());
    let a = Csr::from_triplets(names.len(), 1, (0..names.len() as u32).map(|row| (row, 0, 1)));
    String::from_utf8(written(
        &a.unwrap(),
        &WriteOptions::new(format).labels(labels.clone(), labels),
    ))
    .unwrap()
}

#[test]
fn names_read_back_as_they_were() {
    let names =
        ["a;b", "Lee, Bo", "5\" \"disk\"", "two\nlines", "a\tb", "#tag", "% x", "-5", "Zoë"];
    for format in [OutputFormat::Csv, OutputFormat::Tsv] {
        let loaded = load::<i32>(&plain(), &[&column_of(&names, format)]).unwrap().remove(0);
        assert_eq!(loaded.reading.labels, Labels::Names(names.map(String::from).into()));
    }
}

#[test]
fn no_name_becomes_a_formula() {
    let file = column_of(&["x", "=1+2", "'=1+2", "@a", "+a,b", "-a"], OutputFormat::Csv);
    let mut reader = csv::Reader::from_reader(file.as_bytes());
    let rows: Vec<_> = reader.records().map(|record| record.unwrap()[0].to_owned()).collect();
    assert_eq!(rows, ["x", "'=1+2", "''=1+2", "'@a", "'+a,b", "'-a"]);
}
