//! Compressed files and tar archives.

use std::io::Write;

use ruzstd::encoding::{CompressionLevel, compress_to_vec};

use super::{parse, plain};
use crate::Csr;
use crate::io::Source;

const MATRIX: &[u8] = b"%%MatrixMarket matrix coordinate real general\n1 2 1\n1 2 5\n";
const VECTOR: &[u8] = b"%%MatrixMarket matrix array real general\n1 1\n7\n";

pub(super) fn compressed(bytes: &[u8]) -> [(&'static str, Vec<u8>); 4] {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    let mut bzip2 = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    let mut xz =
        lzma_rust2::XzWriter::new(Vec::new(), lzma_rust2::XzOptions::with_preset(0)).unwrap();
    for encoder in [&mut gzip as &mut dyn Write, &mut bzip2, &mut xz] {
        encoder.write_all(bytes).unwrap();
    }
    [
        ("gzip", gzip.finish().unwrap()),
        ("bzip2", bzip2.finish().unwrap()),
        ("xz", xz.finish().unwrap()),
        ("zstd", compress_to_vec(bytes, CompressionLevel::Fastest)),
    ]
}

pub(super) fn tar(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for &(path, bytes) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        archive.append_data(&mut header, path, bytes).unwrap();
    }
    archive.into_inner().unwrap()
}

#[test]
fn every_compression_is_read_through_all_its_streams() {
    for ((name, first), (_, second)) in
        compressed(b"1 2:5\n").into_iter().zip(compressed(b"1 1:6\n"))
    {
        let loaded =
            plain().read::<i32>(Source::stream("a", &[first, second].concat()[..])).unwrap();
        assert_eq!(loaded.reading.packing, [name]);
        assert_eq!(loaded.matrix.into_csr().unwrap(), Csr::from_picture(". 5; 6 ."));
    }
}

#[test]
fn zstds_skippable_frames_are_skipped() {
    let (skipped, [.., (_, frame)]) = (&b"\x50\x2a\x4d\x18\x02\0\0\0ab"[..], compressed(MATRIX));
    assert_eq!(
        parse::<i32>([skipped, &frame, skipped].concat()).unwrap(),
        Csr::from_picture(". 5")
    );
}

#[test]
fn a_cut_file_is_refused_wherever_it_ends() {
    let edges = "0 1\n".repeat(200);
    let archive = tar(&[("g/out.g", edges.as_bytes())]);
    for (name, file) in compressed(edges.as_bytes()).into_iter().chain(compressed(&archive)) {
        assert!((0..file.len()).all(|end| parse::<i32>(&file[..end]).is_err()), "{name}");
    }
    assert!(parse::<i32>(&archive[..512 + 400]).is_err());
}

#[test]
fn a_cut_file_is_called_so() {
    let edges: String = (0..300).map(|vertex| format!("{vertex} 1\n")).collect();
    for (name, file) in compressed(edges.as_bytes()) {
        let message = parse::<i32>(&file[..file.len() / 2]).unwrap_err().to_string();
        assert_eq!(message, format!("the file is cut short: its {name} data ends early"));
    }
}

#[test]
fn a_zip_of_text_is_to_be_unpacked() {
    let mut file = Vec::new();
    let mut archive = rawzip::ZipArchiveWriter::new(&mut file);
    let (mut member, checks) = archive.new_file("a.mtx").start().unwrap();
    let mut checked = checks.wrap(&mut member);
    checked.write_all(MATRIX).unwrap();
    let (_, descriptor) = checked.finish().unwrap();
    member.finish(descriptor).unwrap();
    archive.finish().unwrap();
    assert!(parse::<i32>(file).unwrap_err().to_string().contains("unpack it"));
}

#[test]
fn an_archive_gives_its_main_matrix() {
    let [(_, gzipped), ..] = compressed(MATRIX);
    for files in [
        &[("m/m_b.mtx", VECTOR), ("m/._m.mtx", b"\0"), ("m/m.mtx", MATRIX), ("m/m_x.mtx", VECTOR)]
            [..],
        &[("m_b.mtx", VECTOR), ("README", b"text"), ("m.mtx", MATRIX)],
        &[("g/README.g", b"text"), ("g/out.g", b"% bip posweighted\n1 2 5\n")],
        &[("data.gz", &gzipped)],
    ] {
        let [(_, file), ..] = compressed(&tar(files));
        assert_eq!(parse::<i32>(file).unwrap(), Csr::from_picture(". 5"), "{}", files[0].0);
    }
}

#[test]
fn an_archive_of_several_matrices_is_refused_with_their_names() {
    for [first, second] in [["a.mtx", "b.mtx"], ["a/a.mtx", "b/b.mtx"], ["train", "test"]] {
        let message =
            parse::<i32>(tar(&[(first, MATRIX), (second, MATRIX)])).unwrap_err().to_string();
        assert!(message.contains(first) && message.contains(second), "{message}");
    }
}

#[test]
fn layers_have_a_limit() {
    let file = (0..6).fold(MATRIX.to_vec(), |file, _| tar(&[("inner", &file)]));
    assert!(parse::<i32>(file).unwrap_err().to_string().contains("packed more than"));
}
