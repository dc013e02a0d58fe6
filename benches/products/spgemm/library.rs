//! wgsparse as a contender, on either back end.

use std::time::{Duration, Instant};

use wgsparse::{Context, Matrix, Method, Report};

use super::input::Input;
use super::measure::{Details, Multiplier, Sink};
use crate::float::Float;
use crate::{Result, table};

pub struct Library<'a, T> {
    pub input: &'a Input<T>,
    pub gpu: &'a Context,
    pub bandwidth: Option<f64>,
    pub method: Method,
    /// Takes the result in row panels, dropping each, since it may exceed one binding.
    pub in_panels: bool,
}

impl<T: Float> Library<'_, T> {
    fn run(
        &self,
        [a, b]: &[Matrix<T>; 2],
        time_kernels: bool,
        mut sink: Option<Sink<T>>,
    ) -> Result<(Duration, Report)> {
        let mut delivering = Duration::ZERO;
        let mut deliver = |rows: Matrix<T>| -> Result<()> {
            if let Some(sink) = &mut sink {
                let start = Instant::now();
                sink((&rows.download().wait()?).into());
                delivering += start.elapsed();
            }
            Ok(())
        };
        let start = Instant::now();
        let matmul = a.matmul(b).method(self.method).time_kernels(time_kernels);
        let report = if self.in_panels {
            let mut panels = matmul.panels().wait()?;
            while let Some(panel) = panels.next_panel().wait()? {
                deliver(panel)?;
            }
            panels.report()
        } else {
            let (product, report) = matmul.reported().wait()?;
            deliver(product)?;
            report
        };
        Ok((start.elapsed() - delivering, report))
    }
}

impl<T: Float> Multiplier<T> for Library<'_, T> {
    const ON_DEVICE: bool = true;
    type Operands = [Matrix<T>; 2];

    fn upload(&self) -> Result<Self::Operands> {
        self.input.upload(self.gpu)
    }

    fn multiply(&self, operands: &Self::Operands, sink: Option<Sink<T>>) -> Result<Duration> {
        Ok(self.run(operands, false, sink)?.0)
    }

    fn details(&self, operands: &Self::Operands) -> Result<Details> {
        let (_, report) = self.run(operands, true, None)?;
        Ok(Details {
            scratch_bytes: Some(report.scratch_bytes()),
            bandwidth: self.bandwidth,
            kernels: table::kernels(&report),
        })
    }
}
