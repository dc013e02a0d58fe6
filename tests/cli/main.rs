//! The command line, run as a user runs it. The tests need a wgpu adapter, which may be software.

mod check;
mod compare;
mod convert;
mod dense;
mod gram;
mod limits;
mod masks;
mod multiply;
mod numbers;
mod output;
mod reading;
mod scalars;
mod spy;
mod tuning;
mod values;
mod vast;
mod writing;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

const BANNER: &str = "%%MatrixMarket matrix coordinate real general\n";
const BACKENDS: [&str; 2] = ["--backend host", "--backend wgpu"];

/// A scratch folder in which commands run. It starts with `a.mtx`, which is [1 2 .; . 3 4].
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("a.mtx", "2 3 4\n1 1 1\n1 2 2\n2 2 3\n2 3 4\n");
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, body: &str) {
        fs::write(self.path(name), format!("{BANNER}{body}")).unwrap();
    }

    /// The size and the values, column after column, are separated by spaces.
    fn write_array(&self, name: &str, size: &str, values: &str) {
        let (banner, values) = (BANNER.replace("coordinate", "array"), values.replace(' ', "\n"));
        fs::write(self.path(name), format!("{banner}{size}\n{values}\n")).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn names(&self) -> Vec<String> {
        let entries = self.0.path().read_dir().unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    fn command(&self, line: &str) -> Command {
        let binary = std::env::var_os("WGSPARSE_BIN");
        let binary = binary.unwrap_or(env!("CARGO_BIN_EXE_wgsparse").into());
        let mut command = Command::new(std::path::absolute(binary).unwrap());
        command.args(line.split_whitespace()).current_dir(&self.0);
        command
    }

    /// Standard output and standard error of a command that must end with `status`.
    #[track_caller]
    fn run(&self, line: &str, status: i32) -> (String, String) {
        streams(self.command(line).output().unwrap(), status)
    }

    #[track_caller]
    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --json"), 0).0).unwrap()
    }

    /// The matrix that a command writes, without its banner.
    #[track_caller]
    fn matrix(&self, line: &str) -> String {
        self.run(&format!("{line} -o -"), 0).0.split_once('\n').unwrap().1.into()
    }

    /// The size and the values of the array that a command writes, on one line.
    #[track_caller]
    fn array(&self, line: &str) -> String {
        let file = self.run(&format!("{line} -o -"), 0).0;
        let (banner, body) = file.split_once('\n').unwrap();
        assert!(banner.contains(" array ") && banner.ends_with(" general"), "{banner}");
        body.trim_end().replacen('\n', ": ", 1).replace('\n', " ")
    }

    #[track_caller]
    fn assert_fails(&self, line: &str, status: i32, message: &str) {
        let (stdout, stderr) = self.run(line, status);
        assert!(stdout.is_empty() && stderr.contains(message), "{line}: {stdout}{stderr}");
    }
}

#[track_caller]
fn streams(output: Output, status: i32) -> (String, String) {
    let [stdout, stderr] = [output.stdout, output.stderr].map(|s| String::from_utf8(s).unwrap());
    assert_eq!(output.status.code(), Some(status), "{stderr}");
    (stdout, stderr)
}

#[test]
fn wrong_usage_exits_with_2_and_names_the_fault() {
    let folder = Folder::new();
    for (line, message) in [
        ("", "Usage"),
        ("multiply a.mtx", "<B>"),
        ("convert a.mtx", "--output"),
        ("multiply a.mtx a.mtx --semiring plus-minus", "unknown multiply \"minus\""),
        ("multiply a.mtx a.mtx --method fast", "row-merge"),
        ("multiply a.mtx a.mtx --type f16", "choose from f32"),
        ("multiply a.mtx a.mtx --memory lots", "256M"),
        ("multiply a.mtx a.mtx --repeat 0", "--repeat"),
        ("multiply a.mtx a.mtx --json -o -", "standard output"),
        ("multiply a.mtx a.mtx --complement", "add --mask"),
        ("compare a.mtx a.mtx --mask-values", "add --mask"),
        ("multiply a.mtx a.mtx --method bucketed-dot", "needs --mask"),
        (
            "multiply a.mtx a.mtx --method bucketed-dot --mask a.mtx --complement",
            "without --complement",
        ),
        ("multiply a.mtx a.mtx --threshold nan", "write a number"),
        ("multiply a.mtx a.mtx --backend host --threshold 0.5 --type i32", "i32 cannot hold"),
        ("multiply a.mtx a.mtx --backend host --threshold -1 --type u32", "u32 cannot hold"),
        ("multiply a.mtx a.mtx --backend host --threshold 1e99 --type f32", "f32 cannot hold"),
        ("multiply a.mtx a.mtx --backend host --threshold -1 --type bool", "only 0 and 1"),
        ("multiply a.mtx a.mtx --backend cuda --portable", "CUDA has none"),
        ("dot a.mtx a.mtx --backend host --semiring a+b;0;a*0.5 --type i32", "i32 cannot hold"),
        (
            "compare gen:grid5:2 gen:grid5:2 --backend host --against host --semiring a+b;0;a*b --top-k 1",
            "no bound",
        ),
        ("gram a.mtx --backend host --gamma 2", "--kernel rbf only"),
        ("gram a.mtx --backend host --kernel rbf --degree 2", "--kernel polynomial only"),
        ("gram a.mtx --backend host --kernel cosine --type i32", "f32 or f64"),
        ("gram a.mtx --backend host -o k.npz", "this result is dense"),
        ("convert a.mtx -o c.npz.gz", "compressed already"),
        ("spy a.mtx -o a.svg", ".png"),
    ] {
        folder.assert_fails(line, 2, message);
    }
}

#[test]
fn devices_lists_the_adapter_that_multiply_uses() {
    let folder = Folder::new();
    let first = &folder.json("devices")["devices"][0];
    let used = folder.json("multiply gen:grid5:2 gen:grid5:2 --backend wgpu --device 0");
    assert_eq!((&first["backend"], &first["name"]), (&used["backend"], &used["device"]));
    assert!(folder.run("devices", 0).0.contains(first["name"].as_str().unwrap()));
}

#[test]
fn every_command_has_the_same_keys_in_json() {
    let folder = Folder::new();
    folder.write("x.mtx", "1 1 0\n");
    for line in [
        "multiply x.mtx x.mtx",
        "gram x.mtx",
        "dot x.mtx x.mtx",
        "triangles x.mtx",
        "compare x.mtx x.mtx --against host",
        "convert x.mtx -o c.mtx",
        "spy x.mtx -o x.png",
        "info x.mtx",
    ] {
        let summary = folder.json(&format!("{line} --backend host"));
        for key in ["rows", "cols", "nnz", "products", "ms", "scratch_bytes"] {
            assert!(summary[key].is_number(), "{line}: {key}");
        }
        assert!(
            summary["backend"] == "host"
                && summary["device"].is_string()
                && summary["method"].is_string()
        );
    }
}
