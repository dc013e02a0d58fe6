//! Runs one check on each of its inputs, on the device and on the host.

use std::cell::OnceCell;

use super::answer::{Answer, IntoAnswer, difference};
use super::catalogue::Case;
use super::inputs::{self, Input};
use super::operands::{Untyped, upload};
use super::operations::{OPERATIONS, Operation, VARIATIONS};
use super::{Verdict, guarded};
use crate::{Context, DeviceInfo, Method, Result, ScalarKind};

pub(super) enum Check {
    Operation(&'static Operation),
    /// The sparse product by one method, on inputs that are made for its bins.
    Bins(&'static str, Method),
}

impl Check {
    pub(super) fn all() -> Vec<Self> {
        let operations = OPERATIONS.iter().chain(VARIATIONS).map(Self::Operation);
        let bins = [
            Self::Bins("every bin of matmul", Method::Auto),
            Self::Bins("every bin of row merge", Method::RowMerge),
        ];
        operations.chain(bins).collect()
    }

    pub(super) fn name(&self) -> &'static str {
        match self {
            Self::Operation(operation) => operation.name,
            Self::Bins(name, _) => name,
        }
    }

    pub(super) fn is_available(&self, device: &DeviceInfo, kind: ScalarKind) -> bool {
        device.has_scalar(kind)
            && !matches!(self, Self::Operation(operation) if !operation.takes.includes(kind))
    }
}

/// The patterns that all scalars share.
pub(super) struct Inputs {
    operands: Vec<Input>,
    products: Vec<Case>,
}

impl Inputs {
    pub(super) fn new(device: &DeviceInfo, is_quick: bool) -> Self {
        let products = inputs::for_products(device, is_quick);
        Self { operands: inputs::for_operations(is_quick), products }
    }

    pub(super) fn on<'a>(&'a self, gpu: &'a Context, kind: ScalarKind) -> Bench<'a> {
        let uploads = self.operands.iter().map(|_| OnceCell::new()).collect();
        Bench { inputs: self, gpu, kind, uploads }
    }
}

/// The inputs in one scalar.
pub(super) struct Bench<'a> {
    inputs: &'a Inputs,
    gpu: &'a Context,
    kind: ScalarKind,
    /// Each set of operands on the host and on the device, once it has gone up.
    uploads: Vec<OnceCell<[Untyped; 2]>>,
}

impl Bench<'_> {
    pub(super) fn judge(&self, check: &Check) -> Verdict {
        if !check.is_available(self.gpu.device_info(), self.kind) {
            return Verdict::NotAvailable;
        }
        let verdicts: Vec<_> = match *check {
            Check::Operation(operation) => (self.inputs.operands.iter().zip(&self.uploads))
                .filter(|(input, _)| input.is_for(operation.name))
                .map(|(input, both)| verdict(input.name, || self.operate(operation, input, both)))
                .collect(),
            Check::Bins(_, method) => (self.inputs.products.iter())
                .map(|case| verdict(&case.name, || self.multiply(case, method)))
                .collect(),
        };
        // A wrong result matters more than an error.
        let wrong = verdicts.iter().find(|verdict| matches!(verdict, Verdict::Wrong(_)));
        let failed = verdicts.iter().find(|verdict| **verdict != Verdict::Right);
        wrong.or(failed).cloned().unwrap_or(Verdict::Right)
    }

    fn operate(
        &self,
        operation: &Operation,
        input: &Input,
        uploads: &OnceCell<[Untyped; 2]>,
    ) -> Result<Option<String>> {
        let [on_host, on_device] = match uploads.get() {
            Some(both) => both,
            None => {
                let both = [
                    input.upload(&Context::host(), self.kind)?,
                    input.upload(self.gpu, self.kind)?,
                ];
                uploads.get_or_init(|| both)
            }
        };
        let found = (operation.call)(self.gpu, on_host, on_device)?;
        let wanted = (operation.call)(&Context::host(), on_host, on_host)?;
        difference(&found, &wanted, operation.takes.slack(self.kind))
    }

    fn multiply(&self, case: &Case, method: Method) -> Result<Option<String>> {
        let product = |context: &Context| -> Result<Answer> {
            let (a, b) =
                (upload(context, &case.a, self.kind)?, upload(context, &case.b, self.kind)?);
            a.matmul(&b).method(method).wait().answer()
        };
        difference(&product(self.gpu)?, &product(&Context::host())?, 0.0)
    }
}

fn verdict(input: &str, difference: impl FnOnce() -> Result<Option<String>>) -> Verdict {
    match guarded(difference) {
        Ok(None) => Verdict::Right,
        Ok(Some(difference)) => Verdict::Wrong(format!("on \"{input}\", {difference}")),
        Err(cause) => Verdict::Error(format!("on \"{input}\", {cause}")),
    }
}
