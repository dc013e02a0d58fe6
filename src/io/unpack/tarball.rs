//! Finds the matrix among the files of a tar archive.

use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use super::Visit;
use crate::io::has_extension;
use crate::{Error, Result};

/// How many files an error lists.
const SHOWN: usize = 6;

/// Visits the main file of SuiteSparse or KONECT as it goes by. Failing that, the other files are
/// held in memory until the archive's end shows which is meant.
pub(super) fn unpack(
    source: &mut dyn Read,
    packing: &mut Vec<String>,
    visit: &mut Visit,
) -> Result<()> {
    let mut read = |path: &Path, bytes: &mut dyn Read| {
        packing.push(format!("tar ({})", path.display().to_string().escape_debug()));
        super::unpack(bytes, packing, visit)
    };
    let (mut main, mut others) = (None::<PathBuf>, Vec::new());
    for entry in tar::Archive::new(&mut *source).entries()? {
        let mut entry = entry?;
        let path = entry.path()?.into_owned();
        // macOS adds a hidden file of attributes beside each real one.
        if !entry.header().entry_type().is_file() || name(&path).starts_with('.') {
            continue;
        }
        match (&main, is_main(&path)) {
            (Some(first), true) => return Err(undecided(&[first, &path])),
            (Some(_), false) => {}
            (None, true) => {
                others.clear();
                read(&path, &mut entry)?;
                main = Some(path);
            }
            (None, false) => {
                let mut bytes = Vec::new();
                if entry.read_to_end(&mut bytes)? as u64 != entry.size() {
                    return Err(io::Error::from(ErrorKind::UnexpectedEof).into());
                }
                others.push((path, bytes));
            }
        }
    }
    // The checksum of any compression comes after the archive's end.
    io::copy(source, &mut io::sink())?;
    if main.is_some() {
        return Ok(());
    }
    let paths: Vec<_> = others.iter().map(|(path, _)| path).collect();
    let (path, bytes) = &others[choose(&paths).ok_or_else(|| undecided(&paths))?];
    read(path, &mut bytes.as_slice())
}

/// Whether a path is SuiteSparse's `NAME/NAME.mtx`, or KONECT's `NAME/out.NAME`.
fn is_main(path: &Path) -> bool {
    let folder = path.parent().map(name).unwrap_or_default();
    !folder.is_empty() && [format!("{folder}.mtx"), format!("out.{folder}")].contains(&name(path))
}

/// The place of the only file, or of the `NAME.mtx` beside which any other is `NAME_*.mtx`.
fn choose(paths: &[&PathBuf]) -> Option<usize> {
    let matrices = || paths.iter().enumerate().filter(|(_, path)| has_extension(path, "mtx"));
    let leading = matrices().min_by_key(|(_, path)| name(path).len()).filter(|&(place, path)| {
        let prefix = name(&path.with_extension("")) + "_";
        matrices().all(|(other, path)| other == place || name(path).starts_with(&prefix))
    });
    if paths.len() == 1 { Some(0) } else { leading.map(|(place, _)| place) }
}

fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

fn undecided(paths: &[&PathBuf]) -> Error {
    let rest = if paths.len() > SHOWN { " and more" } else { "" };
    Error::InvalidMatrix(format!(
        "the tar archive has no one main matrix, but the files {:?}{rest}: unpack the one to read",
        &paths[..paths.len().min(SHOWN)]
    ))
}
