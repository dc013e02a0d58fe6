use super::{BACKENDS, Folder};

fn check_worked_products(backend: &str) {
    let folder = Folder::new();
    let product = |options| folder.matrix(&format!("multiply a.mtx ./a.mtx {options} {backend}"));
    assert_eq!(product("--transpose-b"), "2 2 4\n1 1 5\n1 2 6\n2 1 6\n2 2 25\n");
    assert_eq!(
        product("--transpose-a --type i32 --semiring min-plus --method row-merge"),
        "3 3 7\n1 1 2\n1 2 3\n2 1 3\n2 2 4\n2 3 7\n3 2 7\n3 3 8\n"
    );
}

#[test]
fn transposes_types_and_semirings_give_the_worked_products() {
    BACKENDS.into_iter().for_each(check_worked_products);
}

#[test]
#[ignore = "needs an NVIDIA GPU"]
fn nvidia_cuda_gives_the_worked_products() {
    check_worked_products("--backend cuda");
}

#[test]
fn the_summary_has_the_counts_and_says_where_the_product_ran() {
    let folder = Folder::new();
    for backend in ["host", "wgpu"] {
        let line = format!("multiply a.mtx a.mtx --transpose-b --backend {backend}");
        let summary = folder.json(&format!("{line} --repeat 2 --profile"));
        let counts = ["rows", "cols", "nnz", "products"].map(|key| summary[key].as_u64().unwrap());
        assert_eq!((counts, summary["backend"].as_str()), ([2, 2, 4, 6], Some(backend)));
        assert!(summary["ms"].as_f64().unwrap() > 0.0 && summary["scratch_bytes"].is_u64());
        assert_eq!(summary["peak_device_bytes"] == 0, backend == "host");
        assert_eq!(summary["kernels"][0]["launches"].is_u64(), backend == "wgpu");
        assert!(folder.run(&line, 0).0.starts_with("2×2, 4 entries from 6 products"));
    }
    assert_eq!(folder.names(), ["a.mtx"]);
}

#[test]
fn a_result_over_the_memory_cap_streams_to_the_same_file() {
    let folder = Folder::new();
    let line = "multiply gen:uniform:3000:8 gen:uniform:3000:8@1 --type u32";
    let whole = folder.matrix(&format!("{line} --backend host"));
    for backend in BACKENDS {
        let summary = folder.json(&format!("{line} {backend} --memory 1M -o c.mtx"));
        assert!(summary["nnz"].as_u64().unwrap() * 8 > 1 << 20);
        assert!(summary["scratch_bytes"].as_u64().unwrap() <= 1 << 20);
        assert!(folder.read("c.mtx").ends_with(&whole), "{backend}");
    }
}

#[test]
fn zero_dimensions_give_an_empty_file() {
    let folder = Folder::new();
    folder.write("none.mtx", "0 2 0\n");
    for backend in BACKENDS {
        assert_eq!(folder.matrix(&format!("multiply none.mtx a.mtx {backend}")), "0 3 0\n");
    }
}

#[test]
fn auto_takes_the_host_with_a_notice_unless_there_is_hardware() {
    let folder = Folder::new();
    let first = &folder.json("devices")["devices"][0];
    let (stdout, stderr) = folder.run("multiply gen:grid5:2 gen:grid5:2", 0);
    assert_eq!(stdout.contains("on host"), first["software"] == true);
    assert_eq!(stderr.contains("computing on the host"), first["software"] == true);
}

#[test]
fn auto_keeps_f64_on_the_host_when_the_device_has_none() {
    let (folder, options) = (Folder::new(), "--device 0 --portable");
    let (stdout, stderr) = folder.run(&format!("multiply gen:grid5:2 gen:grid5:2 {options}"), 0);
    assert!(stdout.contains("(f64, ") && stdout.contains("on host"), "{stdout}");
    assert!(stderr.contains("--type f32 would use the GPU"), "{stderr}");
    for line in ["multiply gen:grid5:2 gen:grid5:2 --type f32", "triangles gen:grid5:2"] {
        assert_eq!(folder.json(&format!("{line} {options}"))["backend"], "wgpu");
    }
}

#[test]
fn the_portable_profile_falls_back_to_f32_unless_f64_was_asked_for() {
    let (folder, line) =
        (Folder::new(), "multiply gen:grid5:2 gen:grid5:2 --backend wgpu --portable");
    let (stdout, stderr) = folder.run(line, 0);
    assert!(stdout.contains("(f32, ") && stderr.contains("has no f64: using f32"));
    folder.assert_fails(&format!("{line} --type f64"), 1, "f64");
}

#[test]
fn errors_exit_with_1_and_name_the_cause() {
    let folder = Folder::new();
    folder.write("bad.mtx", "3 1 1\n1 1 1,5\n");
    for (line, message) in [
        ("a.mtx a.mtx --backend host", "a 2×3 matrix by a 2×3 matrix"),
        ("a.mtx a.mtx --transpose-a --transpose-b --backend wgpu", "a 3×2 matrix by a 3×2 matrix"),
        (
            "a.mtx a.mtx --transpose-b --mask a.mtx --backend host",
            "mask is 2×3, but the product is 2×2",
        ),
        ("a.mtx missing.mtx --backend host", "missing.mtx: "),
        ("a.mtx bad.mtx --backend host", "bad.mtx: line 3: the value \"1,5\" has a decimal comma"),
        ("gen:grid9:3 a.mtx --backend host", "unknown workload"),
        ("a.mtx a.mtx --backend wgpu --device 99", "99"),
        ("gen:grid5:9 gen:grid5:9 --backend wgpu --memory 16", "cap of 16"),
    ] {
        folder.assert_fails(&format!("multiply {line}"), 1, message);
    }
}
