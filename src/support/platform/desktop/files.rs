//! The user's files, on a disk.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use atomicwrites::{AllowOverwrite, AtomicFile};

/// How a message speaks of the folder with an empty path.
pub(crate) const IN_CURRENT_FOLDER: &str = "in the current folder";

/// The file, and its length unless it is a pipe or a device.
pub(crate) fn open(path: &Path) -> io::Result<(impl Read + Seek + use<>, Option<u64>)> {
    // Windows won't open a folder, and would blame permissions.
    let metadata = fs::metadata(path)?;
    if metadata.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    Ok((File::open(path)?, metadata.is_file().then_some(metadata.len())))
}

pub(crate) fn is_file(path: &Path) -> bool {
    path.is_file()
}

/// The ordinary files in a folder. One that can't be read has none.
pub(crate) fn in_folder(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| path.is_file())
}

/// Writes beside `path` and then renames, so that a full disk, a kill or a power cut leaves the old file whole.
pub(crate) fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    // Through a symbolic link, it is the target that is replaced.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let old = fs::metadata(&path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file() || old.permissions().readonly()) {
        return Err(io::Error::other("it is read-only, or not an ordinary file"));
    }
    Ok(AtomicFile::new(&path, AllowOverwrite).write(|file| {
        write(file)?;
        old.map_or(Ok(()), |old| file.set_permissions(old.permissions()))
    })?)
}

/// Writes a file that the program itself will look for.
#[cfg_attr(not(feature = "window"), allow(dead_code))]
pub(crate) fn keep(path: &Path, bytes: &[u8]) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    replace(path, |file| file.write_all(bytes))
}
