//! Keeps compiled kernels on disk between processes. An entry that is missing, damaged, stale or
//! unreadable is a miss, and one that cannot be written is not kept.
//!
//! An entry is the whole key, the code, and a checksum of the code. Its name is a hash of the key.

use std::fs::{self, DirEntry};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::path::PathBuf;

use etcetera::BaseStrategy;

const EXTENSION: &str = "kernel";
/// Past so many entries, the oldest are removed.
const MOST_ENTRIES: usize = 1000;

pub(super) struct Cache {
    folder: PathBuf,
}

impl Cache {
    /// In `WGSPARSE_CACHE_DIR`, or else the user's folder of caches. An empty variable means no cache.
    pub(super) fn of_user() -> Option<Self> {
        let folder = match std::env::var_os("WGSPARSE_CACHE_DIR") {
            Some(folder) if folder.is_empty() => return None,
            Some(folder) => PathBuf::from(folder),
            None => etcetera::choose_base_strategy().ok()?.cache_dir().join("wgsparse"),
        };
        Some(Self { folder: folder.join("cuda") })
    }

    pub(super) fn get(&self, key: &str) -> Option<Vec<u8>> {
        let entry = fs::read(self.path(key)).ok()?;
        let (code, sum) = entry.strip_prefix(key.as_bytes())?.split_last_chunk()?;
        (*sum == checksum(code)).then(|| code.into())
    }

    pub(super) fn put(&self, key: &str, code: &[u8]) {
        if let Err(error) = self.write(key, code) {
            log::debug!("cannot keep a kernel in {}: {error}", self.folder.display());
        }
    }

    fn write(&self, key: &str, code: &[u8]) -> io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        let mut entries = Vec::from_iter(fs::read_dir(&self.folder)?.flatten());
        entries.retain(|entry| entry.path().extension().is_some_and(|found| found == EXTENSION));
        if entries.len() >= MOST_ENTRIES {
            let written = |entry: &DirEntry| entry.metadata().and_then(|it| it.modified()).ok();
            entries.sort_by_cached_key(written);
            // Another process may be removing them too.
            entries[..entries.len() / 4].iter().for_each(|old| drop(fs::remove_file(old.path())));
        }
        let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
        file.write_all(&[key.as_bytes(), code, &checksum(code)].concat())?;
        file.persist(self.path(key)).map(drop).map_err(|failure| failure.error)
    }

    fn path(&self, key: &str) -> PathBuf {
        self.folder.join(format!("{:016x}.{EXTENSION}", hash(key)))
    }
}

/// Another Rust may hash differently, which only makes misses.
fn hash(data: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    data.hash(&mut hasher);
    hasher.finish()
}

fn checksum(code: &[u8]) -> [u8; 8] {
    hash(code).to_le_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_damaged_or_foreign_entry_is_a_miss() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache { folder: folder.path().join("new") };
        assert_eq!(cache.get("key"), None);
        cache.put("key", b"code");
        let (path, entry) = (cache.path("key"), fs::read(cache.path("key")).unwrap());
        assert_eq!(cache.get("key").unwrap(), b"code");
        for place in 0..entry.len() {
            let mut changed = entry.clone();
            changed[place] ^= 1;
            for damaged in [&entry[..place], &changed] {
                fs::write(&path, damaged).unwrap();
                assert_eq!(cache.get("key"), None);
            }
        }
        fs::write(cache.path("ke"), &entry).unwrap();
        assert_eq!(cache.get("ke"), None);

        let unwritable = Cache { folder: path };
        unwritable.put("key", b"code");
        assert_eq!(unwritable.get("key"), None);
    }

    #[test]
    fn a_full_cache_drops_only_its_own_old_entries() {
        let folder = tempfile::tempdir().unwrap();
        let (cache, other) = (Cache { folder: folder.path().into() }, folder.path().join("other"));
        fs::write(&other, "").unwrap();
        (0..MOST_ENTRIES).for_each(|key| fs::write(cache.path(&key.to_string()), "").unwrap());
        cache.put("new", b"code");
        assert!(fs::read_dir(&folder).unwrap().count() < MOST_ENTRIES);
        assert!(other.exists() && cache.get("new").is_some());
    }
}
