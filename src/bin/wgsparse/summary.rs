//! What is reported of an operation, as text and as JSON.

use std::time::Duration;

use indicatif::{HumanBytes, HumanCount};
use serde_json::{Value, json};
use wgsparse::{BackendKind, Context, KernelReport, Report, ScalarKind};

use crate::cli::console::table;
use crate::cli::description::Description;
use crate::cli::measurement::{Measurement, Size};

/// What was computed, and how.
pub struct Operation {
    pub scalar: ScalarKind,
    pub method: String,
    /// The semiring or the kernel, with its key in JSON.
    pub formula: Option<(&'static str, String)>,
    /// That of a kernel which has one.
    pub gamma: Option<f64>,
    /// In the order of the command line, and then any mask.
    pub operands: Vec<Description>,
}

impl Operation {
    pub fn new(scalar: ScalarKind, method: String, operands: Vec<Description>) -> Self {
        Self { scalar, method, formula: None, gamma: None, operands }
    }

    /// A line for each operand, but only one for an operand that is named twice.
    pub fn operands_text(&self) -> String {
        let mut lines = Vec::new();
        for line in self.operands.iter().map(Description::to_string) {
            if !lines.contains(&line) {
                lines.push(line);
            }
        }
        lines.join("\n")
    }
}

pub struct Summary {
    pub context: Context,
    pub operation: Operation,
    pub measurement: Measurement,
}

impl Summary {
    /// That of a command that only reads a matrix, and gives it in another form.
    pub fn on_host(
        command: &str,
        scalar: ScalarKind,
        operand: &Description,
        time: Duration,
    ) -> Self {
        Self {
            context: Context::host(),
            operation: Operation::new(scalar, command.into(), vec![operand.clone()]),
            measurement: Measurement { size: operand.size, time, report: Report::default() },
        }
    }

    pub fn backend(&self) -> BackendKind {
        self.context.device_info().backend()
    }

    pub fn json(&self, with_profile: bool) -> Value {
        let Measurement { size: (rows, cols, nnz), time, report } = &self.measurement;
        let mut object = json!({
            "rows": rows,
            "cols": cols,
            "nnz": nnz,
            "products": report.products().unwrap_or(0),
            "backend": self.backend().to_string(),
            "device": self.context.device_info().name(),
            "method": self.operation.method,
            "type": self.operation.scalar.to_string(),
            "ms": milliseconds(*time),
            "scratch_bytes": report.scratch_bytes(),
            "peak_device_bytes": self.context.peak_bytes(),
        });
        if let Some((key, formula)) = &self.operation.formula {
            object[key] = formula.as_str().into();
        }
        if let Some(gamma) = self.operation.gamma {
            object["gamma"] = gamma.into();
        }
        object["operands"] = self.operation.operands.iter().map(Description::json).collect();
        if with_profile {
            let kernel = |kernel: &KernelReport| {
                let ms = kernel.time().map(milliseconds);
                json!({ "name": kernel.name(), "launches": kernel.launches(), "ms": ms })
            };
            let bucket = |(name, entries)| json!({ "name": name, "entries": entries });
            object["kernels"] = report.kernels().iter().map(kernel).collect();
            object["buckets"] = report.buckets().map(bucket).collect();
        }
        object
    }

    pub fn text(&self, with_profile: bool) -> String {
        [self.result_line(), self.operation.operands_text(), self.cost_text(with_profile)]
            .join("\n")
    }

    /// What was computed.
    fn result_line(&self) -> String {
        let Operation { scalar, formula, gamma, .. } = &self.operation;
        let formula = formula.as_ref().map_or(String::new(), |formula| format!(", {}", formula.1));
        let gamma = gamma.map_or(String::new(), |gamma| format!(", gamma {gamma}"));
        let products =
            count_text(self.measurement.report.products().unwrap_or(0), "product", "products");
        format!("{} from {products} ({scalar}{formula}{gamma})", size_text(self.measurement.size))
    }

    /// Where it was computed, and at what cost.
    pub fn cost_text(&self, with_profile: bool) -> String {
        let Measurement { time, report, .. } = &self.measurement;
        let (backend, device) = (self.backend(), self.context.device_info().name());
        let (time, method) = (time_text(Some(*time)), &self.operation.method);
        let mut text = format!("{time} ms on {backend}, {device}, method {method}");
        if backend != BackendKind::Host {
            text += &format!(", {} of scratch", HumanBytes(report.scratch_bytes()));
        }
        if with_profile && !report.kernels().is_empty() {
            let mut rows = vec![["kernel", "launches", "ms"].map(String::from)];
            rows.extend(report.kernels().iter().map(|kernel| {
                [kernel.name().into(), kernel.launches().to_string(), time_text(kernel.time())]
            }));
            text += &format!("\n\n{}", table(&rows, 1));
        }
        if with_profile && report.buckets().len() > 0 {
            let mut rows = vec![["bucket", "entries"].map(String::from)];
            rows.extend(
                report
                    .buckets()
                    .map(|(name, entries)| [name.into(), HumanCount(entries).to_string()]),
            );
            text += &format!("\n\n{}", table(&rows, 1));
        }
        text
    }
}

/// The name of the method that runs on a context when `chosen` is asked for.
pub fn method_name(context: &Context, chosen: impl ToString) -> String {
    match context.device_info().backend() {
        BackendKind::Host => "reference".into(),
        _ => chosen.to_string(),
    }
}

pub fn size_text((rows, cols, nnz): Size) -> String {
    format!("{rows}×{cols}, {}", count_text(nnz, "entry", "entries"))
}

fn count_text(count: u64, one: &str, many: &str) -> String {
    format!("{} {}", HumanCount(count), if count == 1 { one } else { many })
}

/// Milliseconds, or a dash for a time that was not measured.
pub fn time_text(time: Option<Duration>) -> String {
    time.map_or("-".into(), |time| format!("{:.3}", milliseconds(time)))
}

fn milliseconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e6
}
