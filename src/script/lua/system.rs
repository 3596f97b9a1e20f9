//! What Lua's standard library asks of the system. Relative paths start in the script's folder, since the program's
//! own working folder is shared with all its other work.

use std::io::{self, Read};
use std::path::PathBuf;

use lua_types::LuaError;
use omnilua::HostHooks;

use super::current::with_current;
use super::files;
use crate::script::host::Stream;
use crate::support::platform::{self, SystemTime, lock};
use crate::support::text::describe;

pub(super) fn hooks() -> HostHooks {
    let hooks = HostHooks::new()
        .file_loader(|name| read(name).map_err(lua_error))
        .file_open(|name, mode| files::open(&path(name), mode))
        .stdout(|bytes| print(bytes, Stream::Output))
        .stderr(|bytes| print(bytes, Stream::Error))
        .unix_time(|| SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs() as i64))
        .cpu_clock(|| with_current(|current| current.began.elapsed().as_secs_f64()))
        .entropy(|| fastrand::u64(..));
    #[cfg(not(target_family = "wasm"))]
    let hooks = hooks
        .file_remove(|name| std::fs::remove_file(path(name)).or_else(|error| remove_folder(name, error)))
        .file_rename(|old, new| std::fs::rename(path(old), path(new)))
        .os_execute(|command| shell::execute(command).map_err(lua_error))
        .popen(|command, mode| shell::open(command, mode).map_err(lua_error));
    hooks
}

fn path(name: &[u8]) -> PathBuf {
    with_current(|current| current.folder.join(&*String::from_utf8_lossy(name)))
}

fn lua_error(error: io::Error) -> LuaError {
    LuaError::runtime(format_args!("{}", describe(&error)))
}

fn read(name: &[u8]) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let most_bytes = with_current(|current| current.most_bytes as u64);
    platform::files::open(&path(name))?.0.take(most_bytes).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn print(bytes: &[u8], stream: Stream) -> io::Result<()> {
    with_current(|current| lock(&current.context).host.print(&String::from_utf8_lossy(bytes), stream));
    Ok(())
}

/// `os.remove` also removes an empty folder.
#[cfg(not(target_family = "wasm"))]
fn remove_folder(name: &[u8], as_file: io::Error) -> io::Result<()> {
    if path(name).is_dir() { std::fs::remove_dir(path(name)) } else { Err(as_file) }
}

#[cfg(not(target_family = "wasm"))]
mod shell {
    use std::io::{self, Read, Seek, SeekFrom, Write};
    use std::process::{Child, Command, ExitStatus, Stdio};
    use std::time::Duration;

    use lua_types::LuaFileHandle;
    use omnilua::{OsExecuteReason, OsExecuteResult};

    use super::files::Handle;
    use super::with_current;
    use crate::support::progress::Progress;

    fn command(line: &[u8]) -> Command {
        let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
        let mut command = Command::new(shell);
        command.args([flag, &String::from_utf8_lossy(line)]);
        command.current_dir(with_current(|current| current.folder.clone()));
        command
    }

    /// Kills it if the script is stopped.
    fn wait(child: &mut Child, progress: &Progress) -> io::Result<ExitStatus> {
        loop {
            if let Some(status) = child.try_wait()? {
                return Ok(status);
            }
            if progress.is_cancelled() {
                child.kill()?;
            }
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    pub(super) fn execute(line: &[u8]) -> io::Result<OsExecuteResult> {
        let status = wait(&mut command(line).spawn()?, &with_current(|current| current.progress.clone()))?;
        let reason = if status.code().is_some() { OsExecuteReason::Exit } else { OsExecuteReason::Signal };
        Ok(OsExecuteResult { success: status.success(), reason, code: status.code().unwrap_or(0) })
    }

    pub(super) fn open(line: &[u8], mode: &[u8]) -> io::Result<Box<dyn LuaFileHandle>> {
        let (mut command, writes) = (command(line), mode.contains(&b'w'));
        if writes {
            command.stdin(Stdio::piped())
        } else {
            command.stdout(Stdio::piped())
        };
        Ok(Handle::boxed(Pipe(command.spawn()?, with_current(|current| current.progress.clone())), writes))
    }

    struct Pipe(Child, Progress);

    impl Read for Pipe {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.stdout.as_mut().ok_or(io::ErrorKind::Unsupported)?.read(buffer)
        }
    }

    impl Write for Pipe {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0.stdin.as_mut().ok_or(io::ErrorKind::Unsupported)?.write(bytes)
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    impl Seek for Pipe {
        fn seek(&mut self, _: SeekFrom) -> io::Result<u64> {
            Err(io::ErrorKind::NotSeekable.into())
        }
    }

    /// Closing a pipe waits for its command.
    impl Drop for Pipe {
        fn drop(&mut self) {
            (self.0.stdin, self.0.stdout) = (None, None);
            if let Err(error) = wait(&mut self.0, &self.1) {
                log::error!("a script's command couldn't be waited for: {error}");
            }
        }
    }
}
