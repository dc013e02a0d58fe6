//! `wgsparse check`.

use std::env::consts::{ARCH, OS};
use std::time::Duration;

use serde_json::{Value, json};
use wgsparse::check::{Checks, Finding, Timing, Verdict};
use wgsparse::{DeviceInfo, ScalarKind};

use super::devices;
use crate::cli::args::{Backend, Check};
use crate::cli::failure::{Failure, Result};
use crate::cli::measurement::timed;
use crate::cli::progress::Progress;
use crate::cli::{console, engine};

const VERSION: &str = env!("CARGO_PKG_VERSION");

struct Report<'a> {
    args: &'a Check,
    device: &'a DeviceInfo,
    findings: Vec<Finding>,
    time: Duration,
    timings: Vec<Timing>,
}

pub fn run(args: &Check) -> Result<()> {
    args.device.check_profile(args.backend)?;
    let backend = if args.backend == Backend::Auto { Backend::Wgpu } else { args.backend };
    let context = engine::open(backend, &args.device, ScalarKind::Bool)?;
    let scalars = if args.scalars.is_empty() { ScalarKind::ALL } else { &args.scalars };
    let checks = Checks::new(&context).scalars(scalars.to_vec()).only(&args.only).quick(args.quick);
    let (findings, time) = timed(|| {
        let progress = Progress::new("checking");
        let findings = checks.run(|_, count| {
            progress.measure(count as u64);
            progress.inc(1);
        });
        findings.map_err(|error| match error {
            wgsparse::Error::InvalidArgument(cause) => Failure::Usage(cause),
            error => error.into(),
        })
    })?;
    let timings = match args.timings || args.only.is_empty() {
        true => Progress::new("timing").during(|| checks.timings()),
        false => Vec::new(),
    };
    let report = Report { args, device: context.device_info(), findings, time, timings };
    let printed =
        if args.json { console::print(report.json()) } else { console::print(report.text()) };
    match report.failures().count() {
        0 => printed,
        count => Err(Failure::Checks(count)),
    }
}

/// A verdict's word, and what went wrong.
fn parts(verdict: &Verdict) -> (&'static str, Option<&str>) {
    match verdict {
        Verdict::Right => ("right", None),
        Verdict::Wrong(detail) => ("wrong", Some(detail)),
        Verdict::Error(detail) => ("error", Some(detail)),
        _ => ("not available", None),
    }
}

fn ms(timing: &Timing) -> Option<f64> {
    timing.time.as_ref().ok().map(|time| 1e3 * time.as_secs_f64())
}

impl Report<'_> {
    /// A line for each check or timing that failed.
    fn failures(&self) -> impl Iterator<Item = String> {
        let checks =
            self.findings.iter().filter_map(|Finding { name, scalar, verdict, .. }| {
                let (word, detail) = parts(verdict);
                Some(format!("{word}: {name} in {scalar}: {}", detail?))
            });
        checks.chain(self.timings.iter().filter_map(|Timing { name, workload, time, .. }| {
            Some(format!("error: timing {name} of {workload}: {}", time.as_ref().err()?))
        }))
    }

    fn text(&self) -> String {
        let (device, options) = (self.device, &self.args.device);
        let notes = [
            (options.portable, ", --portable"),
            (options.tuning.is_some(), ", --tuning"),
            (self.args.quick, ", --quick"),
        ];
        let notes: String = notes.iter().filter(|note| note.0).map(|note| note.1).collect();
        let counts = ["right", "wrong", "error", "not available"].map(|word| {
            let found = self.findings.iter().filter(|it| parts(&it.verdict).0 == word);
            format!("{} {word}", found.count())
        });
        let facts = [
            ("wgsparse", format!("{VERSION} on {OS}, {ARCH}{notes}")),
            ("device", format!("{} on {}", device.name(), device.backend())),
            ("driver", device.driver().into()),
            ("subgroups", devices::subgroups(device)),
            ("checks", format!("{}; in {:.0} s", counts.join(", "), self.time.as_secs_f64())),
        ];
        let mut sections = vec![
            console::table(&facts.map(|(name, fact)| [name.into(), fact]), 2),
            self.grid(),
            Vec::from_iter(self.failures()).join("\n"),
        ];
        if !self.timings.is_empty() {
            let mut rows = vec![["timing in f32", "workload", "ms"].map(String::from)];
            rows.extend(self.timings.iter().map(|timing| {
                let ms = ms(timing).map_or("error".into(), |ms| format!("{ms:.3}"));
                [timing.name.into(), timing.workload.into(), ms]
            }));
            sections.push(console::table(&rows, 2));
        }
        sections.retain(|section| !section.is_empty());
        sections.join("\n\n")
    }

    /// A row for each check, and a column for each scalar.
    fn grid(&self) -> String {
        let cell = |finding: &Finding| match parts(&finding.verdict) {
            (word, Some(_)) => word.to_uppercase(),
            ("not available", _) => "n/a".into(),
            (word, _) => word.into(),
        };
        let row = |name: &str, findings: &[Finding], cell: &dyn Fn(&Finding) -> String| {
            [name.into(), findings.iter().map(|it| format!("{:<7}", cell(it))).collect()]
        };
        let checks = || self.findings.chunk_by(|one, other| one.name == other.name);
        let heading =
            checks().take(1).map(|first| row("check", first, &|it| it.scalar.to_string()));
        let rows = checks().map(|findings| row(findings[0].name, findings, &cell));
        console::table(&Vec::from_iter(heading.chain(rows)), 2)
    }

    fn json(&self) -> Value {
        let checks = self.findings.iter().map(|finding| {
            let (verdict, detail) = parts(&finding.verdict);
            json!({ "name": finding.name, "type": finding.scalar.to_string(), "verdict": verdict, "detail": detail })
        });
        let timings = self.timings.iter().map(|timing| {
            json!({ "name": timing.name, "workload": timing.workload, "ms": ms(timing), "error": timing.time.as_ref().err() })
        });
        json!({
            "version": VERSION,
            "os": OS,
            "arch": ARCH,
            "backend": self.device.backend().to_string(),
            "device": self.device.name(),
            "driver": self.device.driver(),
            "subgroup_width": devices::subgroup_json(self.device),
            "portable": self.args.device.portable,
            "tuned": self.args.device.tuning.is_some(),
            "quick": self.args.quick,
            "passed": self.failures().next().is_none(),
            "ms": 1e3 * self.time.as_secs_f64(),
            "checks": Value::from_iter(checks),
            "timings": Value::from_iter(timings),
        })
    }
}
