//! The type that a source declares, which is learnt before it is read.

use super::{packing, plain};
use crate::ScalarKind;
use crate::io::{self, Source};
use crate::value::by_kind;

/// Asks twice, and then reads the whole.
#[track_caller]
fn assert_declares(mut source: Source, expected: Option<ScalarKind>, entries: usize) {
    assert_eq!([(); 2].map(|()| source.declared_type().unwrap()), [expected; 2], "{source:?}");
    assert_eq!(plain().read::<bool>(source).unwrap().matrix.values().len(), entries);
}

#[test]
fn a_file_and_a_stream_declare_their_type_and_can_still_be_read() {
    use ScalarKind::*;
    let folder = tempfile::tempdir().unwrap();
    for (&kind, in_text) in ScalarKind::ALL.iter().zip([F64, F64, I64, I64, I64, I64, C128, C128]) {
        for (name, expected) in [
            ("a.mtx.gz", Some(in_text)),
            ("a.npz", Some(kind)),
            ("a.npy", Some(kind)),
            ("a.csv", None),
        ] {
            let path = folder.path().join(name);
            by_kind!(kind, T => io::write(&path, &io::generate::<T>("gen:fem:2").unwrap()))
                .unwrap();
            assert_declares(Source::file(&path), expected, 576);
            let bytes = std::fs::read(&path).unwrap();
            assert_declares(Source::stream(name, &bytes[..]), expected, 576);
        }
    }
    assert_declares(Source::workload("gen:fem:2"), None, 576);
}

#[test]
fn only_the_start_of_a_packed_text_is_taken() {
    let mut text = b"% A comment.\n%%MatrixMarket matrix array complex general\n50000 1\n".to_vec();
    text.extend(b"1 2\n".repeat(50_000));
    let archive = packing::tar(&[("a/a.mtx", &text)]);
    assert_declares(Source::stream("a", &archive[..]), Some(ScalarKind::C128), 50_000);
    let mut rest = &archive[..];
    Source::stream("a", &mut rest).declared_type().unwrap();
    assert!(rest.len() > text.len() / 2);
    let missing = Source::file("no such file").declared_type().unwrap_err();
    assert!(missing.to_string().contains("no such file"), "{missing}");
}
