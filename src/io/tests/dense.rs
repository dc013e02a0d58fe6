use crate::Dense;
use crate::io::{self, AnyMatrix, DenseWriter};

fn dense(rows: usize, cols: usize, values: &[i32]) -> Dense<i32> {
    Dense::new(rows, cols, values.into()).unwrap()
}

#[test]
fn arrays_are_dense_and_coordinates_sparse() {
    let read = |text| io::read_any_from(format!("%%MatrixMarket {text}").as_bytes()).unwrap();
    for (text, expected) in [
        ("matrix array real general\n2 3\n1\n2\n0\n4\n5\n6", dense(2, 3, &[1, 0, 5, 2, 4, 6])),
        ("matrix array real symmetric\n2 2\n1\n2\n3", dense(2, 2, &[1, 2, 2, 3])),
        ("matrix array real skew-symmetric\n2 2\n7", dense(2, 2, &[0, -7, 7, 0])),
        ("vector array real general\n2\n7\n8", dense(2, 1, &[7, 8])),
        ("matrix array real general\n0 4000000000", dense(0, 4_000_000_000, &[])),
    ] {
        assert_eq!(read(text), AnyMatrix::Dense(expected));
    }
    assert!(matches!(read("matrix coordinate real general\n1 1 1\n1 1 1"), AnyMatrix::Sparse(_)));
}

#[test]
fn dense_files_read_back_with_their_infinities() {
    let folder = tempfile::tempdir().unwrap();
    let mut values: Vec<f32> = (0..37 * 53).map(|place| 1.0 / place as f32).collect();
    values[1..4].copy_from_slice(&[f32::NEG_INFINITY, f32::MAX, f32::from_bits(1)]);
    for x in [Dense::new(37, 53, values), Dense::new(0, 3, vec![]), Dense::new(3, 0, vec![])] {
        let x = x.unwrap();
        for name in ["x.mtx", "x.mtx.gz"] {
            io::write_dense(folder.path().join(name), &x).unwrap();
            assert!(io::read_any(folder.path().join(name)).unwrap() == AnyMatrix::Dense(x.clone()));
        }
    }
}

#[test]
fn panels_and_transposed_panels_add_up_to_the_header() {
    let mut writer = DenseWriter::new(Vec::new(), 2, 5).unwrap();
    writer.write_columns(&dense(2, 2, &[1, 3, 2, 4])).unwrap();
    assert!(writer.write_transposed(&dense(2, 3, &[0; 6])).is_err());
    assert!(writer.write_transposed(&dense(4, 2, &[0; 8])).is_err());
    writer.write_transposed(&dense(3, 2, &[5, 6, 7, 8, 9, 10])).unwrap();
    let text = "%%MatrixMarket matrix array integer general\n2 5\n1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n";
    assert_eq!(writer.finish().unwrap(), text.as_bytes());
    let short = DenseWriter::<_, f32>::new(Vec::new(), 2, 5).unwrap().finish();
    assert!(short.unwrap_err().to_string().contains("remaining 5 columns"));
}
