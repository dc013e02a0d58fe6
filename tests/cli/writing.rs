//! The format that the output's name asks for.

use std::fs;

use super::reading::with_files;
use super::{BACKENDS, Folder};

#[test]
fn a_dense_result_in_panels_is_the_same_in_every_format() {
    let folder = Folder::new();
    folder.write_array("d.mtx", "3 2", "1 2 3 4 5 6");
    for line in ["multiply a.mtx d.mtx", "multiply d.mtx a.mtx", "gram a.mtx gen:docs:30:3:2"] {
        let line = format!("{line} --backend host --memory 16");
        for name in ["k.mtx", "k.npy"] {
            folder.run(&format!("{line} -o {name}"), 0);
        }
        assert!(fs::read(folder.path("k.npy")).unwrap().starts_with(b"\x93NUMPY"));
        assert_eq!(folder.matrix("convert k.npy"), folder.matrix("convert k.mtx"), "{line}");
    }
    let (_, notice) = folder.run("multiply a.mtx d.mtx --backend host --memory 16 -o k.tsv", 0);
    assert!(notice.contains("read it back with --index-base 1"), "{notice}");
    assert_eq!(folder.read("k.tsv"), "row\tcol\tvalue\n1\t1\t5\n2\t1\t18\n1\t2\t14\n2\t2\t39\n");
}

#[test]
fn a_sparse_result_in_an_npy_has_empty_sums_where_it_has_no_entry() {
    let folder = with_files(&[("g", "0 1 5 / 1 1 1")]);
    folder.run("multiply g g --semiring min-plus --backend host -o c.npy", 0);
    assert_eq!(folder.matrix("convert c.npy"), "2 2 4\n1 1 inf\n1 2 6\n2 1 inf\n2 2 2\n");
}

#[test]
fn top_k_in_a_csv_is_ranked_with_the_operands_numbers() {
    let folder = with_files(&[
        ("i", "7 3000000000"),
        ("b", "3000000000 0 2 / 3000000000 1 1 / 3000000000 4000000000 9"),
    ]);
    for backend in BACKENDS {
        for (options, expected) in [
            ("i b --top-k 2", "7,4000000000,9\n7,0,2\n"),
            ("i b --top-k 2 --semiring min-times", "7,1,1\n7,0,2\n"),
            ("a.mtx a.mtx --transpose-b --top-k 2", "1,2,6\n1,1,5\n2,2,25\n2,1,6\n"),
        ] {
            folder.run(&format!("multiply {options} {backend} -o c.csv"), 0);
            assert_eq!(folder.read("c.csv"), format!("row,col,value\n{expected}"), "{options}");
        }
    }
}

#[test]
fn a_format_that_is_not_written_is_refused_before_any_work() {
    let folder = Folder::new();
    for line in [
        "gram missing -o K.mat",
        "multiply missing missing -o K.mtx.bz2",
        "convert missing -o K.parquet",
    ] {
        folder.assert_fails(&format!("{line} --backend host"), 2, "cannot be written");
    }
    assert_eq!(folder.names(), ["a.mtx"]);
}

#[test]
fn convert_keeps_the_files_type() {
    let folder = Folder::new();
    for scalar in ["f32", "f64", "i32", "u32", "bool"] {
        for extension in ["npz", "npy"] {
            folder.run(&format!("convert gen:grid5:3 --type {scalar} -o a.{extension}"), 0);
            assert_eq!(
                folder.json(&format!("convert a.{extension} -o b.{extension}"))["type"],
                scalar
            );
            let [a, b] = ["a", "b"]
                .map(|stem| fs::read(folder.path(&format!("{stem}.{extension}"))).unwrap());
            assert!(a == b, "{scalar} in an .{extension}");
        }
    }
    folder.run("convert a.mtx --type i32 -o n.mtx", 0);
    assert_eq!(folder.run("convert n.mtx -o -", 0).0, folder.read("n.mtx"));
}
