//! Replacing a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use atomicwrites::{AllowOverwrite, AtomicFile};

use super::WriteError;
use crate::progress::Progress;
use crate::text::describe;

/// Writes beside `path` and then renames, so that a full disk, a kill or a power cut leaves the old file whole.
pub(crate) fn write_atomically(
    path: &Path,
    progress: &Progress,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), WriteError> {
    let replace = || {
        // Through a symbolic link, it is the target that is replaced.
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let old = fs::metadata(&path).ok();
        if old.as_ref().is_some_and(|old| !old.is_file() || old.permissions().readonly()) {
            return Err(io::Error::other("it is read-only, or not an ordinary file"));
        }
        Ok(AtomicFile::new(&path, AllowOverwrite).write(|file| {
            let mut out = BufWriter::with_capacity(1 << 16, Cancellable { file, progress });
            write(&mut out).and_then(|()| out.flush())?;
            old.map_or(Ok(()), |old| file.set_permissions(old.permissions()))
        })?)
    };
    replace().map_err(|error| WriteError::about(path, describe(&error)))
}

/// Fails early, before long work, if a file can't be made where `path` is.
pub(crate) fn check_folder(path: &Path) -> Result<(), WriteError> {
    tempfile::tempfile_in(folder_of(path))
        .map(drop)
        .map_err(|error| WriteError::about(path, describe(&error)))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}

struct Cancellable<'a> {
    file: &'a File,
    progress: &'a Progress,
}

impl Write for Cancellable<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.progress.is_cancelled() {
            Err(io::Error::other("it was cancelled"))
        } else {
            self.file.write(bytes)
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
