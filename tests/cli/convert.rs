use std::fs::{self, File};

use super::{Folder, streams};

#[test]
fn a_symmetric_file_comes_out_general_and_sorted() {
    let folder = Folder::new();
    let text = "%%MatrixMarket matrix coordinate real symmetric\r\n2 2 2\r\n2 1 3.0\r\n1 1 4D0\r\n";
    fs::write(folder.path("s.mtx"), text).unwrap();
    assert_eq!(folder.matrix("convert s.mtx"), "2 2 3\n1 1 4\n1 2 3\n2 1 3\n");
}

#[test]
fn a_workload_survives_a_compressed_file_on_standard_input() {
    let folder = Folder::new();
    assert_eq!(folder.json("convert gen:grid5:10 -o g.mtx.gz")["nnz"], 460);
    assert!(fs::read(folder.path("g.mtx.gz")).unwrap().starts_with(&[0x1f, 0x8b]));
    let file = File::open(folder.path("g.mtx.gz")).unwrap();
    let piped = streams(folder.command("convert - -o -").stdin(file).output().unwrap(), 0);
    assert_eq!(piped.0, folder.run("convert gen:grid5:10 -o -", 0).0);
}

#[test]
fn a_value_that_the_type_cannot_hold_is_an_error() {
    let folder = Folder::new();
    folder.write("big.mtx", "1 1 1\n1 1 1e300\n");
    folder.assert_fails("convert big.mtx -o - --type f32", 1, "line 3: the type f32 cannot hold");
}

#[test]
fn an_edge_list_survives_an_npz() {
    let folder = Folder::new();
    fs::write(folder.path("g.csv"), "source,target,weight\n1,0,2.5\n").unwrap();
    folder.run("convert g.csv -o g.npz", 0);
    assert!(fs::read(folder.path("g.npz")).unwrap().starts_with(b"PK"));
    assert_eq!(folder.matrix("convert g.npz"), "2 2 1\n2 1 2.5\n");
}

#[test]
fn a_product_in_panels_is_joined_for_an_npz() {
    let (folder, line) = (Folder::new(), "multiply gen:grid5:64 gen:grid5:64 --backend host");
    folder.run(&format!("{line} --memory 64K -o c.npz"), 0);
    assert!(fs::read(folder.path("c.npz")).unwrap().starts_with(b"PK"));
    assert_eq!(folder.matrix("convert c.npz"), folder.matrix(line));
}
