//! Lua's open files.

use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

use lua_types::LuaFileHandle;

const BUFFER_BYTES: usize = 8192;

/// Anything that is read or written, with a buffer each way.
pub(super) struct Handle<F: Read + Write + Seek> {
    file: BufReader<F>,
    /// A byte that has been read and put back.
    put_back: Option<u8>,
    unwritten: Vec<u8>,
    is_writable: bool,
    error: Option<io::Error>,
}

impl<F: Read + Write + Seek + Send + 'static> Handle<F> {
    pub(super) fn boxed(file: F, is_writable: bool) -> Box<dyn LuaFileHandle> {
        let file = BufReader::new(file);
        Box::new(Self { file, put_back: None, unwritten: Vec::new(), is_writable, error: None })
    }
}

impl<F: Read + Write + Seek> Handle<F> {
    fn write_out(&mut self) -> io::Result<()> {
        if self.unwritten.is_empty() {
            return Ok(());
        }
        let written = self.file.get_mut().write_all(&self.unwritten);
        self.unwritten.clear();
        written
    }

    fn next_byte(&mut self) -> io::Result<Option<u8>> {
        self.write_out()?;
        let byte = self.file.fill_buf()?.first().copied();
        self.file.consume(usize::from(byte.is_some()));
        Ok(byte)
    }
}

impl<F: Read + Write + Seek + Send> LuaFileHandle for Handle<F> {
    /// −1 at the end, as in C.
    fn read_byte(&mut self) -> i32 {
        match self.put_back.take().map_or_else(|| self.next_byte(), |byte| Ok(Some(byte))) {
            Ok(byte) => byte.map_or(-1, i32::from),
            Err(error) => {
                self.error = Some(error);
                -1
            }
        }
    }

    fn unread_byte(&mut self, byte: i32) {
        self.put_back = u8::try_from(byte).ok();
    }

    fn write_bytes(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !self.is_writable {
            return Err(io::Error::other("the file wasn't opened for writing"));
        }
        // Writing starts where the script has read to, and not where the buffer has.
        if self.put_back.is_some() || !self.file.buffer().is_empty() {
            self.tell()?;
        }
        self.unwritten.extend(bytes);
        if self.unwritten.len() >= BUFFER_BYTES {
            self.write_out()?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.write_out()
    }

    fn seek(&mut self, place: SeekFrom) -> io::Result<u64> {
        self.write_out()?;
        match (self.put_back.take(), place) {
            (Some(_), SeekFrom::Current(offset)) => {
                self.file.seek(SeekFrom::Current(offset.saturating_sub(1)))
            }
            _ => self.file.seek(place),
        }
    }

    fn tell(&mut self) -> io::Result<u64> {
        self.seek(SeekFrom::Current(0))
    }

    fn clear_error(&mut self) {
        self.error = None;
    }

    fn has_error(&self) -> bool {
        self.error.is_some()
    }

    fn last_error_info(&self) -> Option<(i32, String)> {
        self.error.as_ref().map(|error| (error.raw_os_error().unwrap_or(0), error.to_string()))
    }
}

/// Scripts often leave it to the end of the program to close a file.
impl<F: Read + Write + Seek> Drop for Handle<F> {
    fn drop(&mut self) {
        if let Err(error) = self.write_out() {
            log::error!("a file that a script left open couldn't be written: {error}");
        }
    }
}

/// Opens a file in one of C's modes, such as `r` or `a+`.
#[cfg(not(target_family = "wasm"))]
pub(super) fn open(path: &Path, mode: &[u8]) -> io::Result<Box<dyn LuaFileHandle>> {
    let [reads, replaces, appends, does_both] = b"rwa+".map(|letter| mode.contains(&letter));
    let mut options = std::fs::File::options();
    options
        .read(reads || does_both)
        .write(!reads || does_both)
        .create(!reads)
        .truncate(replaces)
        .append(appends);
    Ok(Handle::boxed(options.open(path)?, !reads || does_both))
}

/// A page reads only the files that it has been given. One that is written is downloaded when it is closed.
#[cfg(target_family = "wasm")]
pub(super) fn open(path: &Path, mode: &[u8]) -> io::Result<Box<dyn LuaFileHandle>> {
    use crate::support::platform::files;

    struct PageFile {
        path: std::path::PathBuf,
        bytes: io::Cursor<Vec<u8>>,
        is_written: bool,
    }

    impl Read for PageFile {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.bytes.read(buffer)
        }
    }

    impl Seek for PageFile {
        fn seek(&mut self, place: SeekFrom) -> io::Result<u64> {
            self.bytes.seek(place)
        }
    }

    impl Write for PageFile {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.is_written = true;
            self.bytes.write(bytes)
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    impl Drop for PageFile {
        fn drop(&mut self) {
            if self.is_written {
                // Handing bytes to the browser can't fail.
                drop(files::replace(&self.path, |out| out.write_all(self.bytes.get_ref())));
            }
        }
    }

    let [reads, appends, does_both] = b"ra+".map(|letter| mode.contains(&letter));
    let mut bytes = io::Cursor::new(Vec::new());
    if reads || appends && files::is_file(path) {
        files::open(path)?.0.read_to_end(bytes.get_mut())?;
    }
    if appends {
        bytes.seek(SeekFrom::End(0))?;
    }
    Ok(Handle::boxed(PageFile { path: path.into(), bytes, is_written: false }, !reads || does_both))
}
