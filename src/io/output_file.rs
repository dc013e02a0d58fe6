//! A file that is written under a temporary name, and takes its real name only when whole.

use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf, is_separator};

use tempfile::TempPath;

use super::has_extension;
use super::write::Deflater;
use crate::{Error, Result};

/// More symbolic links in a row than any system follows.
const MOST_LINKS: usize = 64;

/// A sink that replaces the file at a path only on [`commit`](OutputFile::commit), so that a failed or
/// interrupted write leaves the old file whole. It compresses if the name ends in `.gz`.
///
/// The bytes go to a temporary file in the same folder, which is removed if this is dropped.
/// Symbolic links are followed, and the old file's permissions are kept. A device or a pipe is
/// written in place.
///
/// ```
/// use wgsparse::{Csr, io};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("a.mtx.gz");
/// let row = Csr::from_triplets(1, 2, [(0, 1, 5)])?;
/// let mut writer = io::Writer::new(io::OutputFile::create(&path)?, 2, 2, 2)?;
/// writer.write_panel(&row)?;
/// writer.write_panel(&row)?;
/// assert!(!path.exists());
/// writer.finish()?.commit()?;
/// assert_eq!(io::read::<i32>(&path)?.values(), [5, 5]);
/// # Ok::<(), wgsparse::Error>(())
/// ```
#[derive(Debug)]
#[must_use = "the file is discarded unless it is committed"]
pub struct OutputFile {
    /// As the caller gave it, for errors.
    path: PathBuf,
    sink: Sink,
    replacement: Option<Replacement>,
}

#[derive(Debug)]
enum Sink {
    Plain(File),
    Gzip(Deflater<File>),
}

#[derive(Debug)]
struct Replacement {
    temporary: TempPath,
    target: PathBuf,
    overwrites: bool,
}

impl OutputFile {
    /// Opens the temporary file. A path or a folder that cannot be written is an error now.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let (file, replacement) = open(path).map_err(|error| Error::io_in_file(error, path))?;
        let sink = match has_extension(path, "gz") {
            true => Sink::Gzip(Deflater::gzip(file)),
            false => Sink::Plain(file),
        };
        Ok(Self { path: path.into(), sink, replacement })
    }

    /// The temporary file, if there is one, for a program that removes it when it is killed.
    pub fn temporary_path(&self) -> Option<&Path> {
        self.replacement.as_ref().map(|replacement| &*replacement.temporary)
    }

    /// Puts the file in its place.
    pub fn commit(self) -> Result<()> {
        let path = self.path.clone();
        Ok(self.put_in_place().map_err(|error| Error::io_in_file(error, &path))?)
    }

    fn put_in_place(self) -> io::Result<()> {
        let file = match self.sink {
            Sink::Plain(file) => file,
            Sink::Gzip(gzip) => gzip.finish()?,
        };
        let Some(Replacement { temporary, target, overwrites }) = self.replacement else {
            return Ok(());
        };
        // Some file systems report a full disk only now, which must not cost the old file.
        if overwrites {
            file.sync_data()?;
        }
        temporary.persist(target).map_err(|failure| failure.error)
    }

    fn sink(&mut self) -> &mut dyn Write {
        match &mut self.sink {
            Sink::Plain(file) => file,
            Sink::Gzip(gzip) => gzip,
        }
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.sink().write(bytes).map_err(|error| Error::io_in_file(error, &self.path))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.sink().flush().map_err(|error| Error::io_in_file(error, &self.path))
    }
}

fn open(path: &Path) -> io::Result<(File, Option<Replacement>)> {
    // Opening what is there shows whether the user may write to it.
    let existing = match File::options().append(true).open(path) {
        Ok(file) => Some(file),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let target = follow_links(path)?;
    let Some(file) = existing else { return open_beside(target, None) };
    let metadata = file.metadata()?;
    if metadata.is_file() && !is_descriptor(&target) {
        open_beside(target, Some(metadata.permissions()))
    } else {
        Ok((file, None))
    }
}

/// `old` are the permissions of the file at `target`.
fn open_beside(
    target: PathBuf,
    old: Option<Permissions>,
) -> io::Result<(File, Option<Replacement>)> {
    let folder = target.parent().filter(|_| !target.to_string_lossy().ends_with(is_separator));
    let folder = folder.ok_or(ErrorKind::IsADirectory)?;
    // `tempfile`'s own way to create it would make the file private.
    let (file, temporary) = (tempfile::Builder::new().prefix(".wgsparse-"))
        .make_in(folder, |path| File::create_new(path))?
        .into_parts();
    let overwrites = old.is_some();
    // A file system with one mode for all files refuses even to set that one.
    if let Some(permissions) = old
        && permissions != file.metadata()?.permissions()
    {
        file.set_permissions(permissions)?;
    }
    Ok((file, Some(Replacement { temporary, target, overwrites })))
}

/// The absolute path that a chain of symbolic links ends at, whether or not a file is there.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        match fs::read_link(&path) {
            Ok(target) if !is_descriptor(&path) => path.set_file_name(target),
            _ => break,
        }
    }
    Ok(path)
}

fn is_descriptor(path: &Path) -> bool {
    path.starts_with("/dev/fd") || path.starts_with("/proc/self/fd")
}

#[test]
fn an_unfinished_write_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.mtx");
    fs::write(&path, "old").unwrap();
    let mut file = OutputFile::create(&path).unwrap();
    file.write_all(b"new").unwrap();
    assert_eq!(fs::read(file.temporary_path().unwrap()).unwrap(), b"new");
    drop(file);
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);

    // A reader of the old file would see any write in place.
    let old = File::open(&path).unwrap();
    let a = crate::Csr::<i32>::from_picture("7");
    super::write(&path, &a).unwrap();
    assert_eq!((io::read_to_string(old).unwrap(), super::read(&path).unwrap()), ("old".into(), a));
}
