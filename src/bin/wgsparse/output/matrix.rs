//! Writes a matrix from its panels, in the format that the output's name asks for.

use wgsparse::io::{
    AnyMatrix, DenseWriter, Labels, OutputFormat, WriteOptions, Writer, write_npz_to,
};
use wgsparse::{PanelStack, Scalar};

use super::Output;
use crate::cli::console::notice;
use crate::cli::failure::{Result, require};
use crate::cli::measurement::Size;
use crate::cli::progress::Progress;

impl Output {
    /// How to write a matrix whose rows and columns have these labels.
    pub fn options(&self, [rows, cols]: [&Labels; 2]) -> WriteOptions {
        let has_labels = matches!(self.format, OutputFormat::Csv | OutputFormat::Tsv);
        match (rows, cols) {
            (Labels::Names(_), _) | (_, Labels::Names(_)) if !has_labels => notice(
                "only .csv and .tsv keep the vertices' names: this output numbers them in the order \
                 in which they first appear",
            ),
            (Labels::Numbers(1), Labels::Numbers(1)) if has_labels => notice(
                "the output counts from 1, as the operands do: read it back with --index-base 1",
            ),
            (Labels::Numbers(row), Labels::Numbers(column)) if has_labels && row != column => {
                notice(format_args!(
                    "as in the operands, the output's rows count from {row} and its columns from {column}"
                ))
            }
            _ => {}
        }
        WriteOptions::new(self.format).labels(rows.clone(), cols.clone())
    }

    /// From panels of rows. `progress` takes a step for each line.
    pub fn write_sparse<T: Scalar>(
        &self,
        (rows, cols, nnz): Size,
        mut panels: impl Iterator<Item = Result<AnyMatrix<T>>>,
        options: &WriteOptions,
        progress: &Progress,
    ) -> Result<()> {
        let failure = |cause| self.failure(cause);
        if self.format == OutputFormat::Npz {
            let mut stack = PanelStack::new(rows, cols, nnz).map_err(failure)?;
            panels.try_for_each(|panel| stack.push(panel?).map_err(failure))?;
            return self.write_with(|sink| write_npz_to(sink, &stack.finish()?).map_err(failure));
        }
        self.write_with(|sink| {
            let mut writer =
                Writer::with_options(progress.count_lines(sink), rows, cols, nnz, options)
                    .map_err(failure)?;
            for panel in panels {
                match panel? {
                    AnyMatrix::Hypersparse(panel) => writer.write_hypersparse(&panel),
                    panel => writer.write_panel(&panel.into_csr()?),
                }
                .map_err(failure)?;
            }
            writer.finish().map(drop).map_err(failure)
        })
    }

    /// From row panels of the transpose. `progress` takes a step for each line.
    pub fn write_dense<T: Scalar>(
        &self,
        (rows, cols, _): Size,
        panels: impl Iterator<Item = Result<AnyMatrix<T>>>,
        options: &WriteOptions,
        progress: &Progress,
    ) -> Result<()> {
        self.check_takes_dense()?;
        let failure = |cause| self.failure(cause);
        self.write_with(|sink| {
            let mut writer =
                DenseWriter::with_options(progress.count_lines(sink), rows, cols, options)
                    .map_err(failure)?;
            for panel in panels {
                if let AnyMatrix::Dense(panel) = panel? {
                    writer.write_transposed(&panel).map_err(failure)?;
                }
            }
            writer.finish().map(drop).map_err(failure)
        })
    }

    pub fn check_takes_dense(&self) -> Result<()> {
        require(
            self.format != OutputFormat::Npz,
            "this result is dense, and an .npz holds a sparse matrix: write .npy or .mtx",
        )
    }
}
