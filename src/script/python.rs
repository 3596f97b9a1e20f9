//! Python 3, as a child process of the user's own interpreter. `assets/scripts/python` has its side.
//!
//! The child sends *frames* down its standard output. A frame has two lengths of four bytes each, then cells to set,
//! and then a call in JSON. A frame with a call gets a line of JSON in reply. The child saves most round trips: it
//! holds back the cells that it sets until its next call, and reads cells a leaf at a time.

use std::fmt::Write as _;
use std::io::{self, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use include_dir::{Dir, include_dir};

use super::api::{GOLLY, OWN};
use super::cell_list::{check_cell, check_state};
use super::context::{Context, Function, SharedContext, TIME_TO_TIDY_UP};
use super::error::{CallError, Ending, Failure};
use super::host::Stream;
use super::source::Script;
use super::value::{Arguments, Value};
use crate::model::pattern::{Point, Rect};
use crate::support::platform::lock;
use crate::support::progress::Progress;
use crate::support::text::describe;

static LIBRARY: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/scripts/python");

/// What the child writes first. A program that doesn't is no Python 3.
const GREETING: &[u8] = b"vivify\n";
/// Two coordinates of eight bytes, and a state.
const BYTES_PER_CELL: usize = 17;

const NO_PYTHON: &str = "Python 3 wasn't found. Install it from python.org or with your package manager, or set \
    VIVIFY_PYTHON to its path";

pub(super) fn run(script: &Script, context: &SharedContext) -> Ending {
    let outcome = tempfile::tempdir().and_then(|library| {
        LIBRARY.extract(library.path())?;
        let path = script.path.clone().unwrap_or_else(|| library.path().join(&script.name));
        if script.path.is_none() {
            std::fs::write(&path, &script.text)?;
        }
        run_in_first_python(&path, library.path(), context)
    });
    outcome.unwrap_or_else(|error| Ending::failed(format!("Python couldn't be run: {}", describe(&error))))
}

fn run_in_first_python(script: &Path, library: &Path, context: &SharedContext) -> io::Result<Ending> {
    let usual = if cfg!(windows) { ["py", "python"] } else { ["python3", "python"] };
    let chosen = std::env::var_os("VIVIFY_PYTHON").filter(|path| !path.is_empty());
    let folder = lock(context).places.folder.clone();
    let golly_scripts =
        lock(context).places.golly.as_ref().map(|it| it.join("Scripts/Python")).unwrap_or_default();
    for program in chosen.map_or_else(|| usual.map(Into::into).into(), |path| vec![path]) {
        let mut command = Command::new(program);
        command.arg(library.join("_vivify_start.py")).arg(script).arg(&golly_scripts);
        command.current_dir(&folder).stdin(Stdio::piped()).stdout(Stdio::piped());
        // Without this, Windows opens a console for the child of a program that has none.
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(&mut command, 0x0800_0000);
        let Ok(child) = command.spawn() else { continue };
        if let Some(ending) = supervise(child, context)? {
            return Ok(ending);
        }
    }
    Ok(Ending::failed(NO_PYTHON))
}

/// Serves the child until it ends. `None` if it is no Python 3.
fn supervise(mut child: Child, context: &SharedContext) -> io::Result<Option<Ending>> {
    let progress = lock(context).progress.clone();
    let pipes = child.stdout.take().zip(child.stdin.take()).expect("both were asked for");
    let (is_serving, served) = mpsc::channel::<()>();
    let outcome = std::thread::scope(|scope| {
        let (child, progress) = (&mut child, &progress);
        scope.spawn(move || kill_when_stopped(child, progress, &served));
        let _is_serving = is_serving;
        serve(BufReader::new(pipes.0), pipes.1, context)
    });
    let status = child.wait()?;
    Ok(match outcome {
        Ok(Some(ending)) => Some(ending),
        _ if progress.is_cancelled() => Some(Ending::Stopped),
        Ok(None) => None,
        Err(_) if status.success() => Some(Ending::Finished),
        Err(_) => Some(Ending::failed(format!("Python ended in the middle of the script ({status})"))),
    })
}

/// Returns when the child has ended. One that is no longer served is waited for, since it may be closing its files.
fn kill_when_stopped(child: &mut Child, progress: &Progress, served: &mpsc::Receiver<()>) {
    let look = Duration::from_millis(5);
    while matches!(child.try_wait(), Ok(None)) {
        if progress.is_cancelled() {
            std::thread::sleep(TIME_TO_TIDY_UP);
            // It fails only if the child has ended already.
            drop(child.kill());
            return;
        }
        if served.recv_timeout(look) == Err(RecvTimeoutError::Disconnected) {
            std::thread::sleep(look / 5);
        }
    }
}

fn serve(
    mut from: BufReader<ChildStdout>,
    mut to: ChildStdin,
    context: &SharedContext,
) -> io::Result<Option<Ending>> {
    let mut greeting = [0; GREETING.len()];
    if from.read_exact(&mut greeting).is_err() || greeting != GREETING {
        return Ok(None);
    }
    loop {
        let mut lengths = [[0; 4]; 2];
        from.read_exact(lengths.as_flattened_mut())?;
        let [cells, call] = lengths.map(|length| read_bytes(&mut from, u32::from_le_bytes(length)));
        let (cells, call, mut context) = (cells?, call?, lock(context));
        set_cells(&mut context, &cells).map_err(io::Error::other)?;
        if call.is_empty() {
            continue;
        }
        let (module, name, arguments): (String, String, Vec<serde_json::Value>) =
            serde_json::from_slice(&call)?;
        let arguments: Vec<_> = arguments.into_iter().map(Value::from).collect();
        let result = match (module.as_str(), name.as_str()) {
            ("", "end") => {
                return Ok(Some(ending(&context, Arguments(&arguments)).map_err(io::Error::other)?));
            }
            ("", _) => {
                find(INTERNAL, &name).and_then(|(_, function)| function(&mut context, Arguments(&arguments)))
            }
            ("golly", _) => find(&GOLLY, &name).and_then(|function| context.call(function, &arguments)),
            _ => find(OWN, &name).and_then(|function| context.call(function, &arguments)),
        };
        let mut line = reply(&mut context, result)?;
        drop(context);
        line.push(b'\n');
        to.write_all(&line)?;
    }
}

/// It allocates only for the bytes that really come.
fn read_bytes(from: &mut impl Read, length: u32) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if from.take(length.into()).read_to_end(&mut bytes)? < length as usize {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    Ok(bytes)
}

fn find(table: &[(&'static str, Function)], name: &str) -> Result<(&'static str, Function), CallError> {
    table.iter().copied().find(|entry| entry.0 == name).ok_or_else(|| format!("there is no {name}").into())
}

fn set_cells(context: &mut Context, bytes: &[u8]) -> Result<(), CallError> {
    let grid = context.grid();
    for cell in bytes.as_chunks::<BYTES_PER_CELL>().0 {
        let (coordinates, state) = cell.as_chunks::<8>();
        let point = Point::new(i64::from_le_bytes(coordinates[0]), i64::from_le_bytes(coordinates[1]));
        check_cell(point, grid.rule())?;
        grid.set_state(point, check_state(state[0].into(), grid.rule())?);
    }
    Ok(())
}

/// The result, and all that the child needs to set and read cells by itself: a name for the cells as they now are,
/// the number of states, and the grid's edges. With `autoupdate` it is given no states, so that it holds nothing back.
fn reply(context: &mut Context, result: Result<Value, CallError>) -> serde_json::Result<Vec<u8>> {
    let (outcome, value) = match result {
        Ok(value) => ("done", value),
        Err(CallError::Refused(cause)) => ("refused", cause.into()),
        Err(CallError::Exit) => ("ended", Value::Nothing),
        Err(CallError::Stopped) => {
            // Python has no `continue`, so its `finally` blocks may make calls at once.
            context.is_tidying_up = context.progress.is_cancelled();
            ("ended", Value::Nothing)
        }
    };
    let (rule, revision) = (*context.grid().rule(), format!("{:?}", context.layers.revision()));
    let states = if context.updates_itself { 0 } else { rule.states() };
    let Rect { left, top, right, bottom } = rule.topology().area();
    serde_json::to_vec(&(outcome, value, revision, states, [left, top, right, bottom]))
}

/// The calls that only our own Python makes. They work even once the script has been stopped.
const INTERNAL: &[(&str, Function)] = &[("names", names), ("leaf", leaf), ("print", print)];

fn names(_: &mut Context, args: Arguments) -> Result<Value, CallError> {
    let table = if args.text(0)? == "golly" { &GOLLY[..] } else { OWN };
    Ok(Value::List(table.iter().map(|entry| entry.0.into()).collect()))
}

/// The states of the 32 × 32 cells from a corner, row by row, in hexadecimal.
fn leaf(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    let mut text = String::with_capacity(2048);
    for cell in Rect::new(args.point(0)?, 32, 32).ok_or("that is off the grid")?.points() {
        match context.grid().state(cell) {
            0 => text += "00",
            1 => text += "01",
            state => write!(text, "{state:02x}").expect("a string takes any text"),
        }
    }
    Ok(text.into())
}

fn print(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    context.host.print(&args.text(0)?, args.either(1, [Stream::Output, Stream::Error])?);
    Ok(Value::Nothing)
}

fn ending(context: &Context, args: Arguments) -> Result<Ending, CallError> {
    Ok(match args.text(0)?.as_str() {
        "finished" => Ending::Finished,
        "interrupted" => context.broken_off(),
        _ => Ending::Failed(Failure { message: args.text(1)?, traceback: args.text(2)? }),
    })
}
