//! Leaves no temporary file behind when the process is interrupted.

use std::path::Path;

use wgsparse::io::OutputFile;

/// [`OutputFile::create`], whose temporary file SIGHUP, SIGINT and SIGTERM remove.
#[cfg(unix)]
pub fn create(path: &Path) -> wgsparse::Result<OutputFile> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    // Opening a named pipe waits for a reader, and must not hold the signals back meanwhile.
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return OutputFile::create(path);
    }
    let fatal = [SIGHUP, SIGINT, SIGTERM].into_iter().filter(|&signal| !is_ignored(signal));
    let mut signals = signal_hook::iterator::Signals::new(fatal)?;
    let file = OutputFile::create(path)?;
    let temporary = file.temporary_path().map(Path::to_owned);
    let watcher = std::thread::Builder::new().spawn(move || {
        if let Some(signal) = signals.forever().next() {
            let _ = temporary.map(std::fs::remove_file);
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
    watcher.map_err(|cause| std::io::Error::other(format!("cannot start a thread: {cause}")))?;
    Ok(file)
}

/// Whether the process was started to outlive this signal, as by `nohup`.
#[cfg(unix)]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(not(unix))]
pub fn create(path: &Path) -> wgsparse::Result<OutputFile> {
    OutputFile::create(path)
}
