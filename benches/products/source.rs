//! Where an input comes from.

use std::fs;
use std::path::{Path, PathBuf};

use wgsparse::{Csr, Scalar, io};

use crate::Result;

pub enum Source {
    /// A name such as `gen:grid5:256`.
    Generated(String),
    File(PathBuf),
}

impl Source {
    /// What an argument names: something to generate, a file, or the files directly in a folder.
    pub fn resolve(argument: &str) -> Result<Vec<Self>> {
        if ["gen:", "shape:", "vectors:", "long-rows:", "mebibytes:"]
            .iter()
            .any(|prefix| argument.starts_with(prefix))
        {
            return Ok(vec![Self::Generated(argument.into())]);
        }
        Ok(files(Path::new(argument)).map_err(|error| format!("{argument}: {error}"))?)
    }

    pub fn load<T: Scalar>(&self) -> Result<Csr<T>> {
        Ok(match self {
            Self::Generated(name) => io::generate(name)?,
            Self::File(path) => io::read(path)?,
        })
    }

    /// For a file named `NAME.a.EXTENSION`, the right operand `NAME.b.EXTENSION` beside it.
    pub fn right_operand(&self) -> Option<PathBuf> {
        let Self::File(path) = self else { return None };
        let (name, extension) = path.file_name()?.to_str()?.rsplit_once(".a.")?;
        Some(path.with_file_name(format!("{name}.b.{extension}"))).filter(|right| right.is_file())
    }

    pub fn name(&self) -> String {
        match self {
            Self::Generated(name) => name.clone(),
            Self::File(path) => {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                let name = name.trim_end_matches(".gz").trim_end_matches(".mtx");
                let name = name.trim_end_matches(".npz").trim_end_matches(".a");
                name.replace(char::is_control, " ")
            }
        }
    }
}

fn files(path: &Path) -> Result<Vec<Source>> {
    if !fs::metadata(path)?.is_dir() {
        return Ok(vec![Source::File(path.into())]);
    }
    let mut paths =
        fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.is_file());
    paths.sort();
    let mut sources = Vec::from_iter(paths.into_iter().map(Source::File));
    let rights = Vec::from_iter(sources.iter().filter_map(Source::right_operand));
    sources.retain(|source| !matches!(source, Source::File(path) if rights.contains(path)));
    Ok(sources)
}
