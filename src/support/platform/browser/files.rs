//! The user's files. Those that are picked or dropped are held by name for as long as the page lasts, as if in one
//! folder, so that a pattern finds the rule file that came with it. Writing one downloads it.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{self, Cursor, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::page;

pub(crate) const IN_CURRENT_FOLDER: &str = "among the files that have been opened";

thread_local! {
    static HELD: RefCell<BTreeMap<PathBuf, Rc<[u8]>>> = const { RefCell::new(BTreeMap::new()) };
}

pub(crate) fn hold(path: &Path, bytes: Vec<u8>) {
    HELD.with_borrow_mut(|held| held.insert(path.into(), bytes.into()));
}

pub(crate) fn open(path: &Path) -> io::Result<(impl Read + Seek + use<>, Option<u64>)> {
    let missing = || io::Error::other("a browser forgets files when the page closes, so open it again");
    let bytes = HELD.with_borrow(|held| held.get(path).cloned()).ok_or_else(missing)?;
    let length = bytes.len() as u64;
    Ok((Cursor::new(bytes), Some(length)))
}

pub(crate) fn is_file(path: &Path) -> bool {
    HELD.with_borrow(|held| held.contains_key(path))
}

pub(crate) fn in_folder(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let is_inside = |path: &&PathBuf| path.parent() == Some(folder);
    HELD.with_borrow(|held| held.keys().filter(is_inside).cloned().collect::<Vec<_>>()).into_iter()
}

pub(crate) fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut bytes = Vec::new();
    write(&mut bytes)?;
    page::download(&path.to_string_lossy(), &bytes);
    hold(path, bytes);
    Ok(())
}

/// Holds a file that the program itself will look for, and doesn't download it.
pub(crate) fn keep(path: &Path, bytes: &[u8]) -> io::Result<()> {
    hold(path, bytes.into());
    Ok(())
}
