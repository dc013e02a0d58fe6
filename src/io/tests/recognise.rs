use super::{assert_fails, assert_read, assert_refused, columns, format, parse, plain};
use crate::Csr;

#[test]
fn a_damaged_banner_is_never_a_comment_or_a_header() {
    for banner in [
        "%%MatrixMarkt matrix coordinate real general",
        "%%Matrix Market",
        "%%MatrixMarketmatrix coord real general",
        "MatrixMarket matrix coordinate real general",
        "# %%MatrixMarket matrix coordinate real general",
        "\"%%MatrixMarket matrix coordinate real general\"",
        "%%MatrixMarket,matrix,coordinate,real,general",
        "rket matrix coordina|e real general",
        "%%Mat#ixM",
        "#xMarket matrix coordinate real general",
        "My title\n%%MatrixMarket matrix coordinate real general",
    ] {
        let text = format!("\n{banner}\n% note\n2 2 1\n0 0 5\n");
        assert_refused(parse::<f64>(text), 2, "expected a Matrix Market banner such as");
    }
}

#[test]
fn a_comment_may_speak_of_matrices() {
    let text = "% a real Matrix Market file\n%%MatrixMarket vector array real general\n1\n5";
    for text in [text, "# a real symmetric matrix\n0 0 5", "%% from MatrixMarket\n0 0 5"] {
        assert_eq!(parse::<f64>(text).unwrap(), Csr::from_picture("5"));
    }
}

#[test]
fn a_matrix_market_file_without_its_banner_is_refused() {
    for (body, line) in [
        ("2 3 2\n1 1 5\n2 3 6\n", 2),
        ("2 3 4\n1 1 5\n2 3 6\n", 2),
        ("2 3 0\n", 2),
        ("2 3 2\n1 1\n2 3\n", 3),
        ("4 2\n1 50\n4 60\n", 2),
        ("2 1\n5\n6\n", 3),
        ("2\n5\n6\n", 2),
    ] {
        assert_refused(parse::<bool>(format!("% note\n{body}")), line, "banner");
    }
}

#[test]
fn a_first_edge_that_could_be_sizes_needs_a_sign_that_it_is_not() {
    assert_refused(parse::<i32>("3 2\n0 1\n1 2\n"), 1, "numbers of vertices and edges");
    for text in ["#\n2 2 1\n1 2 5", "u v w\n2 2 1\n1 2 5", "2,2,1\n1,2,5"] {
        assert_eq!(parse::<i32>(text).unwrap(), Csr::from_picture(". . .; . . 5; . . 1"));
    }
    for text in ["2 2 1\n0 2 5", "2 2 1\n3 2 5", "2 2 9\n1 2 5", "2 2 1\n1 2 5\n1 2 5"] {
        assert_eq!(parse::<i32>(text).unwrap().nnz(), 2);
    }
}

#[test]
fn what_is_no_matrix_is_refused_with_what_it_is() {
    let texts: [(&[u8], _, _); 4] = [
        (b"# note\n\n", 2, "only comments"),
        (b"hello world\n", 1, "may be a header or an edge"),
        (b"# note\r0 1\r1 2\n", 1, "lone CR"),
        (b"0\0 \x001\0\n\0", 1, "not text in UTF-8"),
    ];
    for (text, line, cause) in texts {
        assert_refused(parse::<f64>(text), line, cause);
    }
}

#[test]
fn a_foreign_format_is_refused_with_the_list_of_ours() {
    for text in [
        "A title of the matrix    KEY\n  4  1  1  2\nRUA  3  3  4  0\n(16I5) (16I5) (5E16.8)\n 1 2 3 5\n",
        "MATLAB 5.0 MAT-file, Platform: GLNXA64     \0\0\0\0\0\x01IM\x0f\0\0\0",
        "c a graph\np sp 3 2\na 1 2 5\na 2 3 7\n",
        "c FILE\nc x\np edge 3 2\ne 1 2\ne 2 3\n",
        "p edge 3 2\ne 1 2\ne 2 3\n",
        "p sp 3 2\na 1 2 5\na 2 3 7\n",
        "% METIS\n4 4\n2 3\n1 3\n1 2 4\n3\n",
        "3 3\n2 3\n1 3\n1 2\n",
        "4 6 0\n2 3 4\n1 3 4\n1 2 4\n1 2 3\n",
        "v 1 2 3\nf 1 2 3\n",
    ] {
        assert_fails(&plain(), &[text], "Matrix Market with its banner, edge lists, LIBSVM, .npz");
    }
}

#[test]
fn marked_utf_16_is_read_in_either_byte_order() {
    let units = || "\u{feff}Source\tTarget\r\nZoë\t東京\r\n".encode_utf16();
    for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let file: Vec<u8> = units().flat_map(bytes).collect();
        assert_eq!(parse::<i32>(file).unwrap(), Csr::from_picture(". 1; . ."));
    }
}

#[test]
fn a_stated_format_is_for_the_files_that_declare_none() {
    let banner = "%%MatrixMarket matrix coordinate real general\n1 1 1\n1 1 5";
    assert_read(&format("table"), &[banner, "1 2\n"], &["5", "1 2"]);
    assert_fails(&format("matrix-market"), &["0 1\n"], "expected a Matrix Market banner");
    assert_fails(&format("npz"), &["0 1\n"], "a: the file is text");
    for options in [
        format("edges"),
        plain().index_base(1),
        plain().features(1),
        columns("1,2"),
        plain().names(true),
    ] {
        assert_fails(&options, &[banner], "applies to no operand");
    }
}

#[test]
fn errors_name_the_path_and_keep_their_variant() {
    use crate::{Error, io};
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.mtx");
    let check = |error: Error| {
        assert_eq!(error.to_string().matches("a.mtx").count(), 1, "{error}");
        error
    };
    let read = || check(io::read::<u32>(&path).unwrap_err());
    assert!(matches!(read(), Error::Io(error) if error.kind() == std::io::ErrorKind::NotFound));
    std::fs::write(&path, "0 1\n0 x\n").unwrap();
    assert!(matches!(read(), Error::Parse { path: Some(named), line: 2, .. } if named == path));
    std::fs::write(&path, "0 1 4e9\n0 1 4e9\n").unwrap();
    assert!(matches!(read(), Error::InvalidMatrix(_)));
    let written = io::write(path.join("b"), &Csr::<u32>::from_picture("1"));
    assert!(matches!(check(written.unwrap_err()), Error::Io(_)));
}

#[test]
fn lines_may_all_end_in_a_lone_cr() {
    let banner = "%%MatrixMarket matrix coordinate real general\r2 2 1\r1 2 5";
    for text in [banner, "source,target,weight\r0,1,5\r", "1 2:5\r-1\r"] {
        assert_read(&plain(), &[text], &[". 5; . ."]);
    }
    assert_refused(parse::<f64>("0 1\r".repeat(20_000) + "0 x\r"), 20_001, "\"x\"");
}
