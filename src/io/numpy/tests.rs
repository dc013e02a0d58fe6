//! Archives made here. `scripts/check_scipy.py` has those that SciPy itself writes and reads.

use super::archive::Archive;
use super::write::add;
use crate::io::{self, AnyMatrix, generate, read_from, write_npz_to};
use crate::{Csr, Dense, Error, Result, Scalar};

/// An archive with lines such as `data <f8 2x1 = 5 6`, of which the first of each name counts.
fn archive(format: &[u8; 3], arrays: &str) -> Vec<u8> {
    let mut file = Vec::new();
    let mut npz = Archive::new(&mut file);
    add(&mut npz, "format", "|S3", &[], [*format]).unwrap();
    for array in arrays.split("; ") {
        let (header, elements) = array.split_once(" =").unwrap();
        let [name, dtype, shape] = header.split(' ').collect::<Vec<_>>()[..] else { panic!() };
        let shape: Vec<usize> = shape.split('x').map(|size| size.parse().unwrap()).collect();
        let bytes = elements.split_whitespace().flat_map(|text| match dtype {
            "<f8" => text.parse::<f64>().unwrap().to_le_bytes().to_vec(),
            ">i2" => text.parse::<i16>().unwrap().to_be_bytes().to_vec(),
            _ => {
                text.parse::<i128>().unwrap().to_le_bytes()[..dtype[2..].parse().unwrap()].to_vec()
            }
        });
        add(&mut npz, name, dtype, &shape, bytes.map(|byte| [byte])).unwrap();
    }
    npz.finish().unwrap();
    file
}

const CSR: &str =
    "shape <i8 2 = 2 3; indptr <i4 3 = 0 3 4; indices <i4 4 = 2 0 2 1; data <i8 4 = 1 2 3 0";

fn single<T: Scalar>(dtype: &str, value: &str) -> Result<T> {
    let arrays = format!("shape <i8 1 = 1; coords <i4 1x1 = 0; data {dtype} 1 = {value}");
    read_from(&archive(b"coo", &arrays)[..]).map(|a| a.values()[0])
}

#[track_caller]
fn assert_invalid(result: Result<impl std::fmt::Debug>, because: &str) {
    match result {
        Err(Error::InvalidMatrix(cause)) if cause.contains(because) => {}
        other => panic!("expected {because}; got {other:?}"),
    }
}

#[test]
fn every_format_loads_as_scipy_means_it() {
    for (format, arrays, expected) in [
        (b"csr", "", "2 . 4; . 0 ."),
        (b"csc", "shape <i8 2 = 3 2; ", "2 .; . 0; 4 ."),
        (b"csr", "shape <i8 1 = 3; indptr <i4 2 = 0 4; ", "2; 0; 4"),
        (b"coo", "row <i4 4 = 1 0 1 1; col <i8 4 = 2 0 2 0; ", "2 . .; 0 . 4"),
        (b"coo", "coords <i4 2x4 = 1 0 1 1 2 0 2 0; ", "2 . .; 0 . 4"),
        (b"csr", "data |b1 4 = 1 0 1 1; ", "0 . 1; . 1 ."),
        (b"dia", "offsets <i4 2 = 1 -1; data <i8 2x4 = 9 1 0 9 3 9 9 9; ", ". 1 .; 3 . ."),
        (
            b"bsr",
            "shape <i8 2 = 2 4; indptr <i4 2 = 0 1; indices <i4 1 = 1; data <i8 1x2x2 = 1 2 0 4; ",
            ". . 1 2; . . 0 4",
        ),
    ] {
        let a = read_from::<f32>(&archive(format, &format!("{arrays}{CSR}"))[..]);
        assert_eq!(a.unwrap(), Csr::from_picture(expected), "{arrays}");
    }
}

#[test]
fn values_are_converted_where_the_type_holds_them() {
    assert_eq!(single::<i32>("|i1", "-128").unwrap(), -128);
    assert_eq!(single::<f64>(">i2", "-300").unwrap(), -300.0);
    assert_eq!(single::<f32>("<u8", "9223372036854775808").unwrap(), 2f32.powi(63));
    assert_invalid(
        single::<f32>("<i4", "16777217"),
        "f32 cannot hold the value 16777217 at (0, 0): use --type f64",
    );
    assert_invalid(
        single::<f64>("<i8", "9007199254740993"),
        "f64 cannot hold the value 9007199254740993",
    );
    assert_invalid(single::<f64>("<u8", "18446744073709551615"), "no type holds it");
    assert_eq!(single::<f32>("<f2", "15872").unwrap(), 1.5);
    assert_eq!(single::<f32>("<f8", "-inf").unwrap(), f32::NEG_INFINITY);
    assert_eq!(single::<u32>("<f8", "4294967295").unwrap(), u32::MAX);
    assert!(single::<bool>("<f8", "1e-300").unwrap() && !single::<bool>("<f8", "-0").unwrap());
    assert_invalid(single::<f32>("<f8", "1e39"), "f32 cannot hold the value 1e39 at (0, 0)");
    assert_invalid(single::<f32>("<f8", "1e-46"), "f32 cannot hold");
    assert_invalid(single::<i32>("<f8", "0.5"), "i32 cannot hold");
    assert_invalid(single::<i32>("<f8", "inf"), "i32 cannot hold");
    assert_invalid(single::<i32>("<u4", "2147483648"), "i32 cannot hold");
    assert_invalid(single::<u32>("<i8", "-1"), "u32 cannot hold");
    assert_invalid(single::<bool>("<f8", "nan"), "bool cannot hold");
}

#[test]
fn arrays_that_are_no_matrix_are_refused_by_name() {
    for (format, array, cause) in [
        (b"lil", "", "the format \"lil\""),
        (b"coo", "", "no row.npy"),
        (b"csr", "shape <i8 3 = 2 3 4; ", "3 dimensions"),
        (b"csr", "shape <i8 2 = -2 3; ", "element 0 of shape.npy is -2"),
        (b"csr", "shape <i8 2 = 4000000000 3; ", "indptr.npy has the shape [3], not [4000000001]"),
        (b"csr", "indptr <i4 3 = 1 3 4; ", "element 0 of indptr.npy is 1"),
        (b"csr", "indptr <i4 3 = 0 3 2; ", "element 2 of indptr.npy is 2"),
        (b"csr", "indptr <i4 3 = 0 5 5; ", "element 1 of indptr.npy is 5"),
        (b"csr", "indices <i4 4 = 0 3 0 0; ", "element 1 of indices.npy is 3, outside 0..3"),
        (b"csr", "data <i8 3 = 1 2 3; ", "indices.npy has the shape [4], not [3]"),
        (b"csr", "data <i8 4000000000 = 1; ", "data.npy has 8 bytes for the shape"),
        (b"csr", "data <c8 0 =; ", "complex values"),
        (b"csr", "data <c32 0 =; ", "save them as float64"),
        (b"csr", "data <f16 0 =; ", "save them as float64"),
        (b"csr", "data |O 0 =; ", "not numbers"),
        (b"dia", "data <i8 4294967296x4294967296 =; ", "data.npy has 0 bytes"),
        (b"bsr", "data <i8 4x0x1 =; ", "0×1 blocks do not tile 2×3"),
    ] {
        assert_invalid(read_from::<f64>(&archive(format, &format!("{array}{CSR}"))[..]), cause);
    }
    let mut other = Vec::new();
    let mut zip = Archive::new(&mut other);
    zip.add("a.mtx", |_| Ok(())).and_then(|()| zip.finish()).unwrap();
    assert_invalid(read_from::<f64>(&other[..]), "not from scipy.sparse.save_npz");
}

#[test]
fn a_cut_or_changed_archive_is_an_error_or_the_same_matrix() {
    let file = archive(b"csr", CSR);
    for place in 0..file.len() {
        assert!(read_from::<i32>(&file[..place]).is_err());
        let mut changed = file.clone();
        changed[place] ^= 0x10;
        if let Ok(a) = read_from::<i32>(&changed[..]) {
            assert_eq!(a, Csr::from_picture("2 . 4; . 0 ."));
        }
    }
}

#[test]
fn a_member_longer_than_its_header_says_is_refused_without_being_inflated() {
    let mut file = Vec::new();
    let mut npz = Archive::new(&mut file);
    add(&mut npz, "format", "|S3", &[], [*b"csr"]).unwrap();
    let noise = (0..1u64 << 14).map(|n| n.wrapping_mul(0x9e37_79b9_7f4a_7c15).to_le_bytes());
    add(&mut npz, "shape", "<i8", &[2], noise).and_then(|()| npz.finish()).unwrap();
    // Inflating this far would find the archive damaged.
    let late = file.len() - 2000;
    file[late] ^= 1;
    assert_invalid(read_from::<f64>(&file[..]), "shape.npy has 131072 bytes for the shape [2]");
}

#[test]
fn a_vast_shape_is_hypersparse() {
    let arrays = "shape <i8 2 = 4000000000 3; coords <i8 2x1 = 3999999999 2; data <i8 1 = 5";
    let read = io::read_any_from::<i32>(&archive(b"coo", arrays)[..]).unwrap();
    assert!(matches!(read, AnyMatrix::Hypersparse(a) if a.row_numbers() == [3_999_999_999]));
}

#[test]
fn written_archives_read_back_in_every_type() {
    fn check<T: Scalar>() {
        let wide = Csr::from_triplets(
            2,
            u32::MAX as usize,
            [(1, u32::MAX - 1, T::from_value(T::KIND.bounds()[0]))],
        );
        for a in [generate::<T>("gen:rmat:8:4"), wide, Csr::from_triplets(0, 0, [])] {
            let (a, mut file) = (a.unwrap(), Vec::new());
            write_npz_to(&mut file, &a).unwrap();
            assert!(read_from(&file[..]).unwrap() == a);
        }
    }
    for &kind in crate::ScalarKind::ALL {
        crate::value::by_kind!(kind, T => check::<T>());
    }
}

#[test]
fn the_name_chooses_an_archive_for_sparse_matrices_only() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.NPZ");
    io::write(&path, &Csr::<u32>::from_picture("1 .")).unwrap();
    let dense = io::write_dense(&path, &Dense::new(1, 1, vec![1]).unwrap());
    assert!(matches!(dense, Err(Error::InvalidArgument(_))));
    assert!(std::fs::read(&path).unwrap().starts_with(b"PK"));
    let twice = io::write(path.with_extension("npz.gz"), &Csr::<u32>::from_picture("1 ."));
    assert!(matches!(twice, Err(Error::InvalidArgument(_))));
}

#[test]
fn a_failing_sink_gives_its_own_error() {
    let (a, mut file) = (Csr::<u32>::from_picture("1 ."), Vec::new());
    write_npz_to(&mut file, &a).unwrap();
    for room in (0..file.len()).step_by(13) {
        let full = write_npz_to(&mut file[..room], &a);
        assert!(matches!(full, Err(Error::Io(e)) if e.kind() == std::io::ErrorKind::WriteZero));
    }
}

#[test]
fn a_file_knows_the_scalar_closest_to_its_type() {
    use crate::ScalarKind::{Bool, F32, F64, I32, I64, U32};
    for (dtype, value, expected) in [
        ("<f2", "15872", F32),
        ("<f4", "1065353216", F32),
        ("<f8", "1", F64),
        ("|b1", "1", Bool),
        ("|i1", "1", I32),
        ("<u4", "1", U32),
        ("<i8", "-5", I64),
        ("<u8", "5000000000", I64),
    ] {
        let file = archive(
            b"coo",
            &format!("shape <i8 1 = 1; coords <i4 1x1 = 0; data {dtype} 1 = {value}"),
        );
        let loaded = io::ReadOptions::new().read::<f64>(io::Source::stream("a", &file[..]));
        assert_eq!(loaded.unwrap().own_type(), expected, "{dtype} {value}");
    }
}
