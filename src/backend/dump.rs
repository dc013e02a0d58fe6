//! Writes kernels' sources into the folder that `WGSPARSE_DUMP_KERNELS` names, for people to read.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::Path;

use super::Variant;
use crate::Result;

const VARIABLE: &str = "WGSPARSE_DUMP_KERNELS";

/// Writes one source of a variant, if the variable is set. The variant's files differ only in
/// their extensions.
pub(super) fn dump(variant: &Variant, extension: &str, source: &str) -> Result<()> {
    match std::env::var_os(VARIABLE) {
        Some(folder) if !folder.is_empty() => write(Path::new(&folder), variant, extension, source),
        _ => Ok(()),
    }
}

fn write(folder: &Path, variant: &Variant, extension: &str, source: &str) -> Result<()> {
    let mut hasher = DefaultHasher::new();
    variant.hash(&mut hasher);
    let (name, lanes, hash) = (variant.kernel.name, variant.lanes, hasher.finish() as u32);
    let path = folder.join(format!("{name}-{lanes}-{hash:08x}.{extension}"));
    let written = std::fs::create_dir_all(folder).and_then(|()| std::fs::write(&path, source));
    written.map_err(|error| {
        let message = format!("cannot write {} for {VARIABLE}: {error}", path.display());
        io::Error::new(error.kind(), message).into()
    })
}

#[cfg(test)]
mod tests {
    use super::write;
    use crate::primitives::self_test;

    #[test]
    fn each_variant_gets_its_own_file_and_a_bad_folder_is_named() {
        let root = tempfile::tempdir().unwrap();
        let (folder, variants) =
            (root.path().join("new"), self_test::variants(&crate::DeviceInfo::host()));
        variants.iter().for_each(|variant| write(&folder, variant, "cu", "text").unwrap());
        let files: Vec<_> = folder.read_dir().unwrap().map(|file| file.unwrap().path()).collect();
        assert_eq!(files.len(), variants.len());
        assert_eq!(std::fs::read_to_string(&files[0]).unwrap(), "text");

        let error = write(&files[0], &variants[0], "cu", "").unwrap_err().to_string();
        assert!(error.contains(files[0].to_str().unwrap()), "{error}");
    }
}
