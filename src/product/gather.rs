//! Takes all the panels of a result to the host.
//!
//! A device computes each panel while the host finishes the one before. That one has let go of the
//! device's memory by then, so the cap holds as it does for one panel at a time.

use rayon::prelude::*;

use super::{Panel, PanelStack, ProductPanels};
use crate::allocate::try_with_capacity;
use crate::io::AnyMatrix;
use crate::pending::overlapped;
use crate::resident::Resident;
use crate::runtime::Download;
use crate::{Csr, Dense, Error, Format, Pending, Result, Scalar};

/// While a panel is computed, the host touches the pages of up to so many rows and entries to come.
const AHEAD: usize = 1 << 27;

/// A result with fewer entries has too few pages to be worth another thread's touching.
const MANY_ENTRIES: u64 = 1 << 20;

/// The panels of the host context, which the stack copies unless there is only one.
pub(super) async fn sparse_from_host<T: Scalar>(
    panels: &mut ProductPanels<'_>,
    mut stack: PanelStack<T>,
) -> Result<Csr<T>> {
    while let Some(panel) = panels.next_panel().await? {
        stack.push(panel.renumbered().await?.download_any()?)?;
    }
    stack.finish()
}

/// The panels of a device, each downloaded straight into its place.
pub(super) async fn sparse_from_device<T: Scalar>(
    panels: &mut ProductPanels<'_>,
    mut stack: PanelStack<T>,
) -> Result<Csr<T>> {
    let (mut last_pieces, mut overlaps) = (None, panels.nnz() >= MANY_ENTRIES);
    loop {
        let on_host = Pending::new(async {
            if let Some(download) = last_pieces.take() {
                stack.matrix.end_download(download).await?;
            }
            stack.matrix.touch_ahead(AHEAD, AHEAD);
            Ok(())
        });
        let Some(panel) = next_beside(panels, on_host, overlaps).await? else {
            return stack.finish();
        };
        overlaps = panel.rows() < stack.rows_left();
        last_pieces = Some(begin_download(panel, &mut stack).await?);
    }
}

/// Downloads a panel up to where the device no longer needs it, and drops it.
async fn begin_download<T: Scalar>(
    panel: Panel<'_>,
    stack: &mut PanelStack<T>,
) -> Result<Download> {
    let panel = panel.into_sparse()?.to_format(Format::Sparse).await?;
    stack.check_fit((panel.rows(), panel.cols(), panel.nnz()))?;
    let Resident::Device(device, panel) = &panel.resident else { return Err(Error::WrongContext) };
    stack.matrix.begin_download(device, panel.as_sparse().ok_or(Error::WrongContext)?).await
}

/// The panels of a dense result of this shape.
pub(super) async fn dense<T: Scalar>(
    panels: &mut ProductPanels<'_>,
    (rows, cols): (usize, usize),
) -> Result<Dense<T>> {
    let mut cells = try_with_capacity::<T>(rows.saturating_mul(cols))?;
    let mut next = panels.next_panel().await?;
    while let Some(panel) = next {
        // On the host the download shares the panel's memory, which is under the cap.
        let (overlaps, run) = (!panel.is_on_host(), panel.download::<T>().await?);
        drop(panel);
        let run = match run {
            AnyMatrix::Dense(whole) if whole.rows() == rows => return Ok(whole),
            run => run,
        };
        let cells = &mut cells;
        let on_host = Pending::new(async move {
            cells.par_extend(run.values().par_iter().with_min_len(1 << 16));
            Ok(())
        });
        next = next_beside(panels, on_host, overlaps).await?;
    }
    Dense::new(rows, cols, cells)
}

/// The next panel, computed during some work of the host or else after it.
async fn next_beside<'a>(
    panels: &mut ProductPanels<'a>,
    on_host: Pending<'_, ()>,
    overlaps: bool,
) -> Result<Option<Panel<'a>>> {
    if overlaps {
        return overlapped(panels.next_panel(), on_host).await;
    }
    on_host.await?;
    panels.next_panel().await
}
