//! Work that is too large, for an index or for the memory.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use super::Folder;

#[test]
fn a_result_of_too_many_rows_is_refused_with_or_without_an_output() {
    let folder = Folder::new();
    folder.write("wide.mtx", "2 4294967295 1\n1 1 1\n");
    let line = "multiply wide.mtx a.mtx --transpose-a --backend host";
    folder.assert_fails(line, 1, "rows is 4294967295, over the limit of 4294967294");
}

#[test]
fn a_result_that_is_held_whole_names_its_limit() {
    let line =
        "multiply gen:docs:70000:1:1 gen:docs:70000:1:1 --transpose-b --backend host -o c.npz";
    Folder::new().assert_fails(line, 1, "is 4900000000, over the limit of 4294967295");
}

#[test]
fn a_dense_result_of_billions_of_cells_is_announced() {
    let folder = Folder::new();
    let mut command = folder.command("gram gen:docs:70000:1:0 --backend host --memory 1 -o -");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap();
    assert!(first.unwrap().starts_with("%%MatrixMarket"));
    let (_, stderr) = super::streams(child.wait_with_output().unwrap(), 0);
    assert_eq!(stderr, "note: the dense result has 4,900,000,000 cells\n");
}

#[cfg(target_os = "linux")]
mod capped {
    use std::process::Command;

    use super::*;
    use crate::streams;

    /// The command, with one thread and 250 MB of address space.
    fn capped(folder: &Folder, line: &str) -> Command {
        let plain = folder.command(line);
        let mut command = Command::new("sh");
        command.args(["-c", "ulimit -v 250000 && exec \"$@\"", "sh"]);
        command.arg(plain.get_program()).args(plain.get_args()).args(["--backend", "host"]);
        command.current_dir(&folder.0).env("RAYON_NUM_THREADS", "1");
        command
    }

    #[test]
    fn what_has_no_room_is_an_error_that_leaves_no_file() {
        let folder = Folder::new();
        for line in [
            "multiply gen:docs:6000:1:1 gen:docs:6000:1:1 --transpose-b -o c.npz",
            "multiply a.mtx a.mtx --transpose-b --repeat 4000000000",
            "spy gen:uniform:8190:1 --size 8192 -o a.png",
            "convert gen:uniform:2000000:2000 -o c.mtx",
            "convert gen:docs:1:4000000000:4000000000 -o c.mtx",
            "convert gen:rmat:24:200 -o c.mtx",
        ] {
            let (_, stderr) = streams(capped(&folder, line).output().unwrap(), 1);
            assert!(stderr.contains("out of host memory"), "{line}: {stderr}");
        }
        assert_eq!(folder.names(), ["a.mtx"]);
    }

    #[test]
    fn a_graph_of_three_edges_fits_whatever_its_vertices_numbers() {
        let folder = Folder::new();
        std::fs::write(folder.path("edges"), "0 1\n1 100000000\n100000000 0\n").unwrap();
        assert_eq!(streams(capped(&folder, "triangles edges").output().unwrap(), 0).0, "1\n");
    }

    #[test]
    fn threads_that_cannot_start_are_an_error() {
        let folder = Folder::new();
        let mut command = capped(&folder, "gram a.mtx");
        let output = command.env("RUST_MIN_STACK", "1000000000").output().unwrap();
        assert!(streams(output, 1).1.starts_with("error: cannot start the threads"));
    }
}
