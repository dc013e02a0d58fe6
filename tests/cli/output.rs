use std::io::Read;
use std::process::Stdio;

use super::{Folder, streams};

#[test]
fn a_failure_leaves_the_old_file_and_nothing_else() {
    let folder = Folder::new();
    let before = folder.read("a.mtx");
    for output in ["a.mtx", "new.mtx"] {
        folder.assert_fails(&format!("multiply a.mtx a.mtx --backend host -o {output}"), 1, "2×3");
    }
    assert_eq!((folder.read("a.mtx"), folder.names()), (before, vec!["a.mtx".into()]));
}

#[test]
fn an_operand_can_be_replaced_by_the_product() {
    let folder = Folder::new();
    folder.run("multiply a.mtx a.mtx --transpose-b --backend host -o a.mtx", 0);
    assert!(folder.read("a.mtx").ends_with("2 2 25\n"));
}

#[test]
fn a_bad_output_path_is_reported_before_any_operand_is_read() {
    let folder = Folder::new();
    for output in ["no/c.mtx", ".", "new/", "a.mtx/c.mtx"] {
        let line = format!("multiply missing.mtx missing.mtx -o {output}");
        folder.assert_fails(&line, 1, &format!("error: {output}: "));
    }
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let folder = Folder::new();
    let mut command = folder.command("convert gen:grid5:100 -o -");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    assert_eq!(streams(child.wait_with_output().unwrap(), 0).1, "");
}

#[cfg(unix)]
mod unix {
    use std::fs::{self, Permissions};
    use std::io::Write;
    use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};
    use std::os::unix::process::{CommandExt, ExitStatusExt};
    use std::process::{Child, ChildStdin, Command};
    use std::time::Duration;

    use super::*;

    #[test]
    fn new_files_get_ordinary_permissions_and_old_ones_keep_theirs() {
        let folder = Folder::new();
        let mode = |name| fs::metadata(folder.path(name)).unwrap().permissions().mode() & 0o777;
        folder.run("convert a.mtx -o c.mtx", 0);
        assert_eq!(mode("c.mtx"), mode("a.mtx"));
        fs::set_permissions(folder.path("c.mtx"), Permissions::from_mode(0o604)).unwrap();
        folder.run("convert a.mtx -o c.mtx", 0);
        assert_eq!(mode("c.mtx"), 0o604);
    }

    #[test]
    fn a_link_is_written_through_whether_or_not_its_target_exists() {
        let folder = Folder::new();
        fs::create_dir(folder.path("links")).unwrap();
        symlink("../c.mtx", folder.path("links/c")).unwrap();
        for input in ["gen:grid5:2", "a.mtx"] {
            folder.run(&format!("convert {input} -o links/c"), 0);
        }
        assert!(folder.path("links/c").is_symlink());
        assert_eq!(folder.read("c.mtx"), folder.read("a.mtx"));
    }

    #[test]
    fn a_named_pipe_is_written_in_place() {
        let folder = Folder::new();
        assert!(Command::new("mkfifo").arg(folder.path("pipe")).status().unwrap().success());
        let child = folder.command("convert a.mtx -o pipe").stdout(Stdio::piped()).spawn().unwrap();
        assert_eq!(folder.read("pipe"), folder.read("a.mtx"));
        streams(child.wait_with_output().unwrap(), 0);
        assert!(fs::metadata(folder.path("pipe")).unwrap().file_type().is_fifo());
    }

    /// Sends a signal to a command once it waits for its input, and gives that input.
    fn interrupt(
        folder: &Folder,
        mut command: Command,
        signal: libc::c_int,
    ) -> (Child, ChildStdin) {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
        while folder.names().len() == 1 && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(5));
        }
        let kill = format!("kill -{signal} {}", child.id());
        Command::new("sh").args(["-c", &kill]).status().unwrap();
        let input = child.stdin.take().unwrap();
        (child, input)
    }

    /// A command that replaces `a.mtx` by its input, with a signal that it inherits as ignored or not.
    fn replacing(folder: &Folder, signal: libc::c_int, action: libc::sighandler_t) -> Command {
        let mut command = folder.command("convert - -o a.mtx");
        // SAFETY: `signal` is safe to call between fork and exec.
        unsafe {
            command.pre_exec(move || {
                libc::signal(signal, action);
                Ok(())
            })
        };
        command
    }

    #[test]
    fn an_interrupt_leaves_the_old_file_and_nothing_else() {
        let folder = Folder::new();
        let before = folder.read("a.mtx");
        for signal in [libc::SIGHUP, libc::SIGINT, libc::SIGTERM] {
            let command = replacing(&folder, signal, libc::SIG_DFL);
            let (mut child, _open_input) = interrupt(&folder, command, signal);
            assert_eq!(child.wait().unwrap().signal(), Some(signal));
            assert!(folder.read("a.mtx") == before && folder.names() == ["a.mtx"]);
        }
    }

    #[test]
    fn a_signal_that_is_ignored_stays_so() {
        let folder = Folder::new();
        let command = replacing(&folder, libc::SIGHUP, libc::SIG_IGN);
        let (mut child, mut input) = interrupt(&folder, command, libc::SIGHUP);
        input.write_all(b"0 0 7\n").unwrap();
        drop(input);
        assert!(child.wait().unwrap().success() && folder.read("a.mtx").ends_with("1 1 7\n"));
    }

    #[test]
    fn every_name_of_standard_output_gets_the_matrix_alone() {
        let folder = Folder::new();
        for name in ["-", "/dev/stdout", "/dev/fd/1"] {
            assert_eq!(folder.run(&format!("convert a.mtx -o {name}"), 0).0, folder.read("a.mtx"));
        }
    }
}
