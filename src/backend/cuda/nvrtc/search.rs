//! Where NVRTC may be: on the library path, in a CUDA toolkit, or among Python's packages.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::Version;

/// The folders of libraries in a toolkit or a conda environment, on Linux and on Windows.
const TOOLKIT_FOLDERS: [&str; 6] =
    ["lib64", "lib", "bin", "bin/x64", "Library/bin", "Library/bin/x64"];
/// The same in a folder of Python's packages.
const PIP_FOLDERS: [&str; 4] =
    ["nvidia/cu13/lib", "nvidia/cu13/bin/x86_64", "nvidia/cuda_nvrtc/lib", "nvidia/cuda_nvrtc/bin"];

pub(super) struct Search {
    is_windows: bool,
    /// Best first. All exist, and none depends on the working folder.
    folders: Vec<PathBuf>,
}

impl Search {
    pub(super) fn of_this_process() -> Self {
        Self::new(cfg!(windows), std::env::current_exe().ok(), |name| std::env::var_os(name))
    }

    fn new(
        is_windows: bool,
        program: Option<PathBuf>,
        variable: impl Fn(&str) -> Option<OsString>,
    ) -> Self {
        let paths = |names: &[&str]| -> Vec<PathBuf> {
            let lists: Vec<_> = names.iter().filter_map(|name| variable(name)).collect();
            lists.iter().flat_map(std::env::split_paths).collect()
        };
        // Python's prefix is the folder of its programs, or the one above.
        let program_folders = program.iter().filter_map(|program| program.parent());
        let path = paths(&["PATH"]);
        let program_folders = program_folders.chain(path.iter().map(PathBuf::as_path));
        let mut prefixes = paths(&["VIRTUAL_ENV", "CONDA_PREFIX"]);
        prefixes.extend(program_folders.flat_map(|it| it.ancestors().take(2)).map(PathBuf::from));
        prefixes.extend(under(&paths(&["HOME"]), &[".local"]));
        let python_roots = [under(&prefixes, &["lib"]), under(&paths(&["APPDATA"]), &["Python"])];
        let pythons: Vec<_> = python_roots.concat().iter().flat_map(|it| pythons_in(it)).collect();
        let packages =
            [paths(&["PYTHONPATH"]), under(&pythons, &["site-packages", "dist-packages"])];
        let folders = [
            under(&paths(&["CUDA_PATH", "CUDA_HOME"]), &TOOLKIT_FOLDERS),
            under(&under(&prefixes, &["Lib/site-packages"]), &PIP_FOLDERS),
            under(&packages.concat(), &PIP_FOLDERS),
            under(&paths(&["CONDA_PREFIX"]), &TOOLKIT_FOLDERS),
            under(&["/usr/local/cuda".into()], &TOOLKIT_FOLDERS),
        ];
        Self { is_windows, folders: folders.concat() }
    }

    /// The files to try, best first. A bare name is for the system to find, and also matches a
    /// library that the process has loaded already.
    pub(super) fn libraries(&self) -> impl Iterator<Item = PathBuf> {
        let names: &[&str] = match self.is_windows {
            true => &["nvrtc64_130_0.dll", "nvrtc64_120_0.dll"],
            false => &["libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so"],
        };
        let files = self.folders.iter().flat_map(move |it| names.iter().map(|name| it.join(name)));
        names.iter().map(PathBuf::from).chain(files.filter(|file| file.is_file()))
    }

    /// The files that may be the builtins library of this NVRTC, starting with the one beside it.
    pub(super) fn builtins(&self, nvrtc: &Path, version: Version) -> impl Iterator<Item = PathBuf> {
        let name = match self.is_windows {
            true => format!("nvrtc-builtins64_{}{}.dll", version.0, version.1),
            false => format!("libnvrtc-builtins.so.{version}"),
        };
        let beside = nvrtc.with_file_name(&name);
        [beside].into_iter().chain(self.folders.iter().map(move |folder| folder.join(&name)))
    }
}

/// Each of these folders that exists under an absolute root, once.
fn under(roots: &[PathBuf], folders: &[&str]) -> Vec<PathBuf> {
    let mut seen = HashSet::new();
    (roots.iter().filter(|root| root.is_absolute()))
        .flat_map(|root| folders.iter().map(|folder| root.join(folder)))
        .filter(|folder| seen.insert(folder.clone()) && folder.is_dir())
        .collect()
}

/// The folders with names such as `python3.13` and `Python313`.
fn pythons_in(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut pythons: Vec<_> = entries
        .filter(|entry| entry.file_name().to_string_lossy().to_lowercase().starts_with("python3"))
        .map(|entry| entry.path())
        .collect();
    pythons.sort();
    pythons
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Makes the files, and asserts that a search finds them all, in this order.
    fn assert_finds(is_windows: bool, variables: &[(&str, &str)], files: &[&str]) {
        let root = tempfile::tempdir().unwrap();
        let files: Vec<_> = files.iter().map(|file| root.path().join(file)).collect();
        for file in &files {
            std::fs::create_dir_all(file.parent().unwrap()).unwrap();
            std::fs::write(file, "").unwrap();
        }
        let search = Search::new(is_windows, Some(root.path().join("own/bin/python")), |name| {
            let variable = variables.iter().find(|variable| variable.0 == name)?;
            Some(root.path().join(variable.1).into())
        });
        assert!(search.libraries().take(2).all(|name| name.components().count() == 1));
        let found: Vec<_> = search.libraries().filter(|file| file.starts_with(&root)).collect();
        assert_eq!(found, files);
    }

    #[test]
    fn toolkits_and_packages_are_searched_on_linux() {
        let variables = [
            ("CUDA_PATH", "toolkit"),
            ("VIRTUAL_ENV", "venv"),
            ("CONDA_PREFIX", "conda"),
            ("PYTHONPATH", "target"),
            ("PATH", "local/bin"),
            ("HOME", "home"),
        ];
        let files = [
            "toolkit/lib64/libnvrtc.so.12",
            "target/nvidia/cu13/lib/libnvrtc.so.13",
            "venv/lib/python3.11/site-packages/nvidia/cu13/lib/libnvrtc.so.13",
            "venv/lib/python3.11/site-packages/nvidia/cuda_nvrtc/lib/libnvrtc.so.12",
            "own/lib/python3.14t/site-packages/nvidia/cu13/lib/libnvrtc.so.13",
            "local/lib/python3.12/dist-packages/nvidia/cu13/lib/libnvrtc.so.13",
            "home/.local/lib/python3.10/site-packages/nvidia/cuda_nvrtc/lib/libnvrtc.so.12",
            "conda/lib/libnvrtc.so.13",
        ];
        assert_finds(false, &variables, &files);
    }

    #[test]
    fn toolkits_and_packages_are_searched_on_windows() {
        let variables = [
            ("CUDA_PATH", "v13.0"),
            ("CUDA_HOME", "v12.4"),
            ("VIRTUAL_ENV", "venv"),
            ("CONDA_PREFIX", "conda"),
            ("PATH", "Python312"),
            ("APPDATA", "Roaming"),
        ];
        let files = [
            "v13.0/bin/x64/nvrtc64_130_0.dll",
            "v12.4/bin/nvrtc64_120_0.dll",
            "venv/Lib/site-packages/nvidia/cu13/bin/x86_64/nvrtc64_130_0.dll",
            "Python312/Lib/site-packages/nvidia/cuda_nvrtc/bin/nvrtc64_120_0.dll",
            "Roaming/Python/Python313/site-packages/nvidia/cuda_nvrtc/bin/nvrtc64_120_0.dll",
            "conda/Library/bin/nvrtc64_120_0.dll",
        ];
        assert_finds(true, &variables, &files);
    }

    #[test]
    fn the_builtins_are_sought_beside_their_library_first() {
        for (is_windows, name) in
            [(false, "libnvrtc-builtins.so.12.1"), (true, "nvrtc-builtins64_121.dll")]
        {
            let search = Search { is_windows, folders: vec!["/other".into()] };
            let found: Vec<_> = search.builtins("/own/nvrtc".as_ref(), Version(12, 1)).collect();
            assert_eq!(found, ["/own", "/other"].map(|folder| Path::new(folder).join(name)));
        }
    }

    #[test]
    fn the_working_folder_is_never_searched() {
        assert!(Path::new("src").is_dir() && under(&["".into(), ".".into()], &["src"]).is_empty());
    }
}
