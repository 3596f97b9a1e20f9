//! Lua 5.4, on the interpreter omnilua. `assets/scripts/lua/start.lua` sets up the globals, and runs the script.
//!
//! The interpreter calls plain functions, which can hold nothing. So they find the script's context in [`current`].

mod current;
mod files;
mod system;
mod values;

use std::time::Duration;

use include_dir::{Dir, include_dir};
use lua_stdlib::auxlib;
use lua_types::{LuaError, LuaValue};
use lua_vm::api;
use lua_vm::state::LuaState;
use omnilua::LuaRuntime;

pub(super) use self::current::Supervision;
use self::current::{Current, with_current};
use super::api::{GOLLY, OWN};
use super::cell_list::is_on_grid;
use super::context::{Function, SharedContext, TIME_TO_TIDY_UP};
use super::error::{ABORT, CallError, Ending, Failure};
use super::grid::LayerGrid;
use super::source::Script;
use super::value::{Arguments, Value};
use crate::engine::{Options, default_max_memory};
use crate::model::pattern::Point;
use crate::support::platform::{Instant, jobs_freeze_window, lock};

static LIBRARY: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/scripts/lua");

const MOST_LUA_BYTES: usize = 2 << 30;
/// In a browser that can't pause a script, Escape can't be heard. So a script there is stopped after this long.
const LONGEST_FREEZE: Duration = Duration::from_secs(20);
/// Lua's memory can hardly double in fewer instructions than this.
const INSTRUCTIONS_TO_DOUBLE: i32 = 4;
/// The mask for a hook that is called after a count of instructions.
const COUNT_HOOK: u8 = 1 << 3;

pub(super) fn most_bytes(options: &Options) -> usize {
    options.max_memory.unwrap_or_else(default_max_memory).min(MOST_LUA_BYTES)
}

type Returned = Result<usize, LuaError>;

pub(super) fn run(script: &Script, context: &SharedContext, supervision: Supervision) -> Ending {
    let most_bytes = most_bytes(&lock(context).engine_options);
    let _entered = Current::enter(context, supervision, most_bytes);
    let mut runtime = match LuaRuntime::with_hooks(system::hooks()) {
        Ok(runtime) => runtime,
        Err(error) => return Ending::failed(error),
    };
    let _heap = lua_gc::HeapGuard::push(&runtime.state().global().heap);
    let state = runtime.state_mut();
    state.install_sandbox_limits(INSTRUCTIONS_TO_DOUBLE, None, Some(most_bytes));
    state.set_hook_mask(0);
    let error = start(state, script, context).err().map(|error| error.message_lossy());
    let is_too_large = state.sandbox_tripped_code() == lua_vm::state::SANDBOX_TRIP_MEMORY;
    match (with_current(|current| current.ending.take()), error) {
        (Some(ending), _) => ending,
        _ if is_too_large => Ending::out_of_memory(most_bytes),
        (None, Some(text)) if text.contains(ABORT) => lock(context).broken_off(),
        (None, Some(text)) => Ending::Failed(Failure::from_lua(&text)),
        (None, None) => Ending::Finished,
    }
}

/// Calls `start.lua` with all that it needs.
fn start(state: &mut LuaState, script: &Script, context: &SharedContext) -> Result<(), LuaError> {
    let text = LIBRARY.get_file("start.lua").expect("it is built in").contents();
    if auxlib::load_buffer(state, text, b"=vivify")? != 0 {
        return Err(LuaError::from_value(state.pop()));
    }
    push_module(state, GOLLY.iter(), 0)?;
    push_module(state, OWN.iter(), GOLLY.len())?;
    let golly = lock(context).places.golly.as_ref().map(|golly| golly.join("Scripts/Lua"));
    let golly = golly.map_or(Value::Nothing, |folder| folder.to_string_lossy().into_owned().into());
    let facts = [("name", script.name.as_str().into()), ("is_line", script.is_line.into()), ("golly", golly)];
    values::push(state, Value::Record(facts.map(|(name, value)| (name.into(), value)).into()))?;
    api::push_lstring(state, &script.text)?;
    api::set_field(state, -2, b"text")?;
    for (name, function) in
        [("watch", watch as fn(&mut LuaState) -> Returned), ("quit", quit), ("built_in", built_in)]
    {
        api::push_cclosure(state, function, 0)?;
        api::set_field(state, -2, name.as_bytes())?;
    }
    state.protected_call(3, 0, 0)
}

/// Each function has its number as an upvalue, for [`call`].
fn push_module<'a>(
    state: &mut LuaState,
    functions: impl Iterator<Item = &'a (&'a str, Function)>,
    first_number: usize,
) -> Result<(), LuaError> {
    api::create_table(state, 0, 0)?;
    for (number, (name, _)) in (first_number..).zip(functions) {
        api::push_integer(state, number as i64);
        let function = match *name {
            "setcell" => set_cell,
            "getcell" => get_cell,
            _ => call,
        };
        api::push_cclosure(state, function, 1)?;
        api::set_field(state, -2, name.as_bytes())?;
    }
    Ok(())
}

/// Scripts set and read cells by the million, so the usual case of each has a short cut. [`call`] deals with the rest.
fn set_cell(state: &mut LuaState) -> Returned {
    let is_done = integers(state).and_then(|[x, y, new]| {
        with_grid_at(Point::new(x, y), |grid, cell| {
            let is_state = (0..grid.rule().states().into()).contains(&new);
            is_state.then(|| grid.set_state(cell, new as u8))
        })
    });
    if is_done.is_some() { Ok(0) } else { call(state) }
}

fn get_cell(state: &mut LuaState) -> Returned {
    let read = integers(state)
        .and_then(|[x, y]| with_grid_at(Point::new(x, y), |grid, cell| Some(grid.state(cell))));
    let Some(read) = read else { return call(state) };
    state.push(LuaValue::Int(read.into()));
    Ok(1)
}

/// The first arguments, if they are integers and Lua is within its memory.
#[inline]
fn integers<const N: usize>(state: &mut LuaState) -> Option<[i64; N]> {
    let mut numbers = [0; N];
    for (at, number) in (1..).zip(&mut numbers) {
        let LuaValue::Int(argument) = api::positive_index_value(state, at) else { return None };
        *number = argument;
    }
    state.sandbox_reserve(0).is_none().then_some(numbers)
}

#[inline]
fn with_grid_at<T>(cell: Point, work: impl FnOnce(&mut LayerGrid, Point) -> Option<T>) -> Option<T> {
    with_current(|current| {
        let mut context = lock(&current.context);
        let grid = context.grid_for_quick_call().filter(|grid| is_on_grid(cell, grid.rule()))?;
        work(grid, cell)
    })
}

fn call(state: &mut LuaState) -> Returned {
    let number = api::to_integer_x(state, lua_stdlib::state_stub::upvalue_index(1)).unwrap_or(0) as usize;
    let function = GOLLY.get(number).copied().unwrap_or_else(|| OWN[number - GOLLY.len()]);
    let result = with_current(|current| {
        if let Some(too_large) = state.sandbox_reserve(0) {
            return Err(too_large);
        }
        let mut arguments = current.arguments.borrow_mut();
        arguments.clear();
        for at in 1..=api::get_top(state) {
            arguments.push(values::read(&api::positive_index_value(state, at)));
        }
        Ok(lock(&current.context).call(function, &arguments))
    });
    match result? {
        Ok(Value::Nothing) => Ok(0),
        Ok(Value::Int(number)) => {
            state.push(LuaValue::Int(number));
            Ok(1)
        }
        Ok(value) => values::push(state, value),
        Err(CallError::Refused(cause)) => {
            // `auxlib::lua_error` would do this too, but it escapes all that isn't ASCII.
            auxlib::push_where(state, 1)?;
            let place = Arguments(&[values::read(&state.pop())]).text(0).unwrap_or_default();
            Err(LuaError::runtime(format_args!("{place}{cause}")))
        }
        Err(CallError::Exit | CallError::Stopped) => Err(LuaError::runtime(format_args!("{ABORT}"))),
    }
}

/// Sets the hook on the coroutine that calls this.
fn watch(state: &mut LuaState) -> Returned {
    if with_current(|current| current.supervision) == Supervision::Hook {
        let hook = Box::new(|state: &mut LuaState, _: &_| supervise(state));
        lua_vm::debug::set_hook(state, Some(hook), COUNT_HOOK.into(), INSTRUCTIONS_TO_DOUBLE);
    }
    Ok(0)
}

/// The hook. The interpreter checks Lua's memory just before it, so it is called more often as that nears its limit.
fn supervise(state: &mut LuaState) {
    with_current(|current| {
        let doublings_left = (current.most_bytes / state.global().total_bytes().max(1)).max(2).ilog2();
        state.set_base_hook_count(INSTRUCTIONS_TO_DOUBLE * doublings_left as i32);
        state.reset_hook_count();
        if !current.is_time_to_look() {
            return;
        }
        let ending = if current.progress.is_cancelled() {
            let since = current.stopped_at.get().unwrap_or_else(Instant::now);
            current.stopped_at.set(Some(since));
            (since.elapsed() >= TIME_TO_TIDY_UP).then_some(Ending::Stopped)
        } else if jobs_freeze_window() && current.began.elapsed() >= LONGEST_FREEZE {
            Some(Ending::failed("this browser can't pause a script, so one may run for only 20 seconds"))
        } else {
            None
        };
        if ending.is_some() {
            current.ending.set(ending);
            // Running out of instructions is an error that `pcall` doesn't catch.
            state.install_sandbox_limits(1, Some(1), None);
        }
    });
}

/// Ends the script for `os.exit`, whatever would catch an error. Its argument is the exit status.
fn quit(state: &mut LuaState) -> Returned {
    let ending = match api::to_integer_x(state, 1) {
        Some(0) | None => Ending::Finished,
        Some(status) => Ending::failed(format!("the script exited with status {status}")),
    };
    with_current(|current| current.ending.set(Some(ending)));
    state.global().sandbox.aborting.set(true);
    Err(LuaError::runtime(format_args!("{ABORT}")))
}

/// The text of one of our own Lua files, or nothing.
fn built_in(state: &mut LuaState) -> Returned {
    let path = String::from_utf8_lossy(&state.check_arg_string(1)?).into_owned();
    let Some(file) = LIBRARY.get_file(path) else { return Ok(0) };
    api::push_lstring(state, file.contents())?;
    Ok(1)
}
