//! How an operand was read, as text and as JSON.

use std::fmt::{self, Display};

use serde_json::{Value, json};
use wgsparse::io::{Labels, Reading};

use crate::cli::measurement::Size;
use crate::cli::summary::size_text;

#[derive(Clone)]
pub struct Description {
    pub name: String,
    pub size: Size,
    pub reading: Reading,
}

impl Description {
    pub fn json(&self) -> Value {
        let ((rows, cols, nnz), reading) = (self.size, &self.reading);
        let index_base = match reading.labels {
            Labels::Numbers(first) => Some(first),
            _ => None,
        };
        json!({
            "name": self.name,
            "format": reading.format.map_or("workload".into(), |format| format.to_string()),
            "packing": reading.packing,
            "rows": rows,
            "cols": cols,
            "nnz": nnz,
            "index_base": index_base,
            "named": index_base.is_none(),
            "header": reading.has_header,
            "columns": reading.columns.as_ref().map(ToString::to_string),
            "ignored_columns": reading.ignored_columns,
            "mirrored": reading.is_mirrored,
            "bipartite": reading.is_bipartite,
            "merged_repeats": reading.merged_repeats,
        })
    }
}

impl Display for Description {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, size, reading } = self;
        write!(f, "{name}: {}, read as {reading}", size_text(*size))?;
        match reading.own_width {
            width if width < size.1 => write!(f, ", widened from {width} columns"),
            _ => Ok(()),
        }
    }
}
