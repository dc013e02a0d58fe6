//! A product as a sequence of row panels.

use std::marker::PhantomData;

use super::device_panels::DevicePanels;
use super::request::HostMatmul;
use super::route::DeviceMatmul;
use crate::host::{HostPanels, PANEL_BYTES};
use crate::pending::on_host;
use crate::resident::Resident;
use crate::{Error, Matrix, Pending, Report, Result, ValueType};

/// A counted product that is filled a panel of rows at a time, from [`Matmul::panels`](crate::Matmul::panels).
///
/// ```
/// use wgsparse::{Context, io};
///
/// let gpu = Context::open().wait()?;
/// let a = gpu.upload(&io::generate::<f32>("gen:grid5:100")?)?;
/// let mut panels = a.matmul(&a).memory(256 << 10).panels().wait()?;
/// let mut file = io::Writer::new(Vec::new(), panels.rows(), panels.cols(), panels.nnz())?;
/// while let Some(panel) = panels.next_panel().wait()? {
///     file.write_panel(&panel.download().wait()?)?;
/// }
/// assert_eq!(io::read_from::<f32>(&file.finish()?[..])?.nnz(), 128_004);
/// # Ok::<(), wgsparse::Error>(())
/// ```
pub struct Panels<'a, T> {
    source: Source,
    shape: (usize, usize),
    nnz: u64,
    operands: PhantomData<&'a T>,
}

enum Source {
    /// The panels are away while a thread computes one.
    Host(Option<HostPanels>, Report),
    Device(Box<DevicePanels>),
}

impl<T: ValueType> Panels<'_, T> {
    pub(super) async fn count(matmul: Resident<HostMatmul, DeviceMatmul>) -> Result<Self> {
        let (shape, nnz, source) = match matmul {
            Resident::Host(matmul) => {
                on_host(move || {
                    let (product, [a, b]) = (matmul.prepare()?, &matmul.operands);
                    let panels = product.panels(matmul.options.cap.unwrap_or(PANEL_BYTES))?;
                    let report = Report::of_products(product.products());
                    Ok(((a.shape().0, b.shape().1), panels.nnz, Source::Host(Some(panels), report)))
                })
                .await?
            }
            Resident::Device(_, matmul) => {
                let (problem, report) = matmul.prepare().await?;
                let panels = DevicePanels::plan(problem, report).await?;
                (panels.shape(), panels.nnz, Source::Device(panels.into()))
            }
        };
        Ok(Self { source, shape, nnz, operands: PhantomData })
    }

    /// The rows of the whole result.
    pub fn rows(&self) -> usize {
        self.shape.0
    }

    /// The columns of the result, and of every panel.
    pub fn cols(&self) -> usize {
        self.shape.1
    }

    /// The entries of the whole result.
    pub fn nnz(&self) -> u64 {
        self.nnz
    }

    /// The next rows of the result, or `None` after the last. Drop each panel before asking for the
    /// next to stay under the cap. A single row that does not fit the cap along with its scratch is an error.
    pub fn next_panel(&mut self) -> Pending<'_, Option<Matrix<T>>> {
        Pending::new(async {
            match &mut self.source {
                Source::Host(home, _) => {
                    let mut panels = home.take().ok_or_else(|| {
                        Error::InvalidArgument(
                            "a panel was lost when the wait for it was dropped".into(),
                        )
                    })?;
                    let (panel, panels) =
                        on_host(move || Ok((panels.to_come.next(), panels))).await?;
                    *home = Some(panels);
                    Ok(panel.transpose()?.map(|panel| Matrix::of(Resident::Host(panel))))
                }
                Source::Device(panels) => panels.next().await,
            }
        })
    }

    /// The products of the whole result, with the scratch and the kernels of all work so far.
    pub fn report(&self) -> Report {
        match &self.source {
            Source::Host(_, report) => report.clone(),
            Source::Device(panels) => panels.report.clone(),
        }
    }
}

impl<T> std::fmt::Debug for Panels<'_, T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = f.debug_struct("Panels");
        fields.field("shape", &self.shape).field("nnz", &self.nnz).finish_non_exhaustive()
    }
}
