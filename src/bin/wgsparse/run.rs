//! A prepared product under way, with the time that its computing takes.

use std::time::Duration;

use wgsparse::io::AnyMatrix;
use wgsparse::{Panel, Prepared, ProductPanels, Scalar};

use crate::cli::failure::Result;
use crate::cli::measurement::{Measurement, Size, timed};

pub struct Run<'a> {
    pub size: Size,
    panels: ProductPanels<'a>,
    /// It leaves out downloading and writing.
    time: Duration,
}

impl<'a> Run<'a> {
    /// Counts the product. Its panels are computed as they are asked for.
    pub fn start(prepared: &'a Prepared, time_kernels: bool) -> Result<Self> {
        let (panels, time) = timed(|| Ok(prepared.panels(time_kernels).wait()?))?;
        let (rows, cols) = prepared.shape();
        Ok(Self { size: (rows, cols, panels.nnz()), panels, time })
    }

    /// The remaining panels, on the host.
    pub fn downloads<T: Scalar>(&mut self) -> impl Iterator<Item = Result<AnyMatrix<T>>> {
        let panels = std::iter::from_fn(|| self.next_panel().transpose());
        panels.map(|panel| Ok(panel?.download().wait()?))
    }

    /// Computes the remaining panels without downloading them, and tells `done` each one's entries.
    pub fn finish(mut self, done: impl Fn(u64)) -> Result<Measurement> {
        while let Some(panel) = self.next_panel()? {
            done(panel.nnz());
        }
        Ok(Measurement { size: self.size, time: self.time, report: self.panels.report() })
    }

    fn next_panel(&mut self) -> Result<Option<Panel<'a>>> {
        let (panel, time) = timed(|| Ok(self.panels.next_panel().wait()?))?;
        self.time += time;
        Ok(panel)
    }
}
