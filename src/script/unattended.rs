//! Running a script with no window.
//!
//! Here Lua runs without its hook, which would take a third or more of its speed. The caller's thread does the hook's
//! work from outside: it gives up on a script that has been stopped, or that takes too much memory between two calls.

use std::time::Duration;

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use super::context::{Context, ScriptSetup};
use super::error::Ending;
use super::execution::Execution;
use super::grid::LayerGrid;
use super::host::Host;
use super::layers::Layers;
use super::lua::{self, Supervision};
use super::source::{Language, Script};
use crate::engine::Engine;
use crate::formats::Document;
use crate::support::progress::Progress;

const TIME_BETWEEN_LOOKS: Duration = Duration::from_millis(20);

pub(crate) struct Outcome {
    pub(crate) ending: Ending,
    /// The current layer.
    pub(crate) document: Document,
    pub(crate) engine: Engine,
    pub(crate) message: Option<String>,
    pub(crate) clipboard: String,
}

/// Cancelling `progress` stops the script. Its thread may outlive this call, so the program should then end.
pub(crate) fn run_unattended(
    script: Script,
    grid: LayerGrid,
    host: Box<dyn Host>,
    setup: ScriptSetup,
    progress: &Progress,
) -> Outcome {
    let (most_bytes, is_lua) = (lua::most_bytes(&setup.options), script.language == Language::Lua);
    let context = Context::new(Layers::one(grid), host, &script.folder(), setup);
    let caller = std::thread::current();
    let mut execution = Execution::start(script, context, Supervision::Outside, move || caller.unpark());
    let (mut memory, mut is_too_large) = (MemoryWatch::default(), false);
    let ending = loop {
        if let Some(ending) = execution.poll() {
            break if is_too_large { Ending::out_of_memory(most_bytes) } else { ending };
        }
        let calls = execution.context_between_calls().map(|context| context.calls);
        if is_lua && memory.growth_since_last_call(calls) > most_bytes as u64 {
            execution.give_up();
            is_too_large = true;
        } else if progress.is_cancelled() {
            execution.stop();
        }
        std::thread::park_timeout(TIME_BETWEEN_LOOKS);
    };
    let mut context = execution.context();
    context.places.remove_temporary();
    Outcome {
        ending,
        document: context.document(),
        engine: context.engine().engine(),
        message: context.message.take(),
        clipboard: context.host.clipboard().unwrap_or_default(),
    }
}

/// Whatever the process has grown by since the script last called the API is Lua's own, and not the engine's.
#[derive(Default)]
struct MemoryWatch {
    system: Option<System>,
    calls: Option<u64>,
    /// The process's memory when the script was first seen to have made no more calls.
    baseline: Option<u64>,
}

impl MemoryWatch {
    /// `calls` is `None` during a call.
    fn growth_since_last_call(&mut self, calls: Option<u64>) -> u64 {
        if calls.is_none() || std::mem::replace(&mut self.calls, calls) != calls {
            self.baseline = None;
            return 0;
        }
        let Some(now) = self.resident_bytes() else { return 0 };
        now.saturating_sub(*self.baseline.get_or_insert(now))
    }

    fn resident_bytes(&mut self) -> Option<u64> {
        let system = self.system.take().or_else(|| System::new().ok())?;
        let (system, id) = (self.system.insert(system), sysinfo::get_current_pid().ok()?);
        let memory = ProcessRefreshKind::nothing().with_memory();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, memory);
        Some(system.process(id)?.memory())
    }
}
