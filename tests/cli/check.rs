//! `wgsparse check`.

use super::Folder;

#[test]
fn the_report_has_the_device_and_a_verdict_for_each_scalar() {
    let (folder, line) =
        (Folder::new(), "check --quick --portable --only select --type f32,f64,c64");
    let report = folder.json(line);
    let checks = report["checks"].as_array().unwrap().iter();
    let verdicts =
        checks.map(|it| ["name", "type", "verdict"].map(|key| it[key].as_str().unwrap()));
    assert_eq!(
        Vec::from_iter(verdicts),
        [
            ["select", "f32", "right"],
            ["select", "f64", "not available"],
            ["select", "c64", "right"],
            ["select_values", "f32", "right"],
            ["select_values", "f64", "not available"],
            ["select_values", "c64", "not available"],
        ]
    );
    assert!(report["passed"] == true && report["subgroup_width"].is_null());

    let text = folder.run(line, 0).0;
    for key in ["version", "os", "device", "driver"] {
        assert!(text.contains(report[key].as_str().unwrap()), "{key}: {text}");
    }
    assert!(text.contains("3 right, 0 wrong, 0 error, 3 not available"), "{text}");
    assert!(text.contains("\nselect_values  right  n/a    n/a\n"), "{text}");
}

#[test]
fn the_timings_have_times() {
    let report = Folder::new().json("check --quick --only upload --timings --type f32");
    let timings = report["timings"].as_array().unwrap();
    assert!(!timings.is_empty() && timings.iter().all(|it| it["ms"].as_f64().unwrap() > 0.0));
}

#[test]
fn a_choice_that_checks_nothing_is_wrong_usage() {
    let folder = Folder::new();
    folder.assert_fails("check --backend host", 2, "against itself");
    folder.assert_fails("check --only select,nothing", 2, "no check's name has \"nothing\"");
    folder.assert_fails("check --portable --type f64", 2, "none of these checks");
    folder.assert_fails("check --portable --backend cuda", 2, "CUDA has none");
}

#[test]
#[ignore = "needs an NVIDIA GPU"]
fn nvidia_passes_every_check() {
    for options in ["--backend wgpu", "--portable", "--backend cuda"] {
        assert_eq!(Folder::new().json(&format!("check {options}"))["passed"], true);
    }
}
