//! Letting the window sleep when nothing is happening.

use std::time::Duration;

use bevy::platform::time::Instant;
use bevy::prelude::*;
use bevy::time::{TimeSystems, TimeUpdateStrategy};
use bevy::window::WindowEvent;
use bevy::winit::{EventLoopProxyWrapper, UpdateMode, WinitSettings, WinitUserEvent};

use super::action::Action;
use super::notices::{Notices, Tone};
use super::settings::{Autosave, Settings};
use super::setup::Setup;
use super::simulation::Sheets;
use super::study::SlowMotion;
use super::work::{Library, Scripts, Transfers};
use crate::support::jobs::{JobKind, LONG};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Wakefulness>().add_systems(Last, sleep_when_idle);
    app.add_systems(First, read_clock.before(TimeSystems));
    app.add_observer(|_: On<Action>, mut awake: ResMut<Wakefulness>| awake.renew());
}

/// Makes the window run a frame. It may be called from any thread.
pub(super) fn waker(app: &App) -> impl Fn() + Clone + Send + Sync + use<> {
    let window = (**app.world().resource::<EventLoopProxyWrapper>()).clone();
    move || {
        if window.send_event(WinitUserEvent::WakeUp).is_err() {
            log::debug!("the window wasn't woken, because it has closed");
        }
    }
}

/// Gives each frame the time at which it starts.
///
/// By default Bevy uses the time at which an earlier frame was rendered. The first frame after a sleep would then
/// have a time from before the sleep, and every timer that began in it would expire at once.
fn read_clock(mut strategy: ResMut<TimeUpdateStrategy>) {
    *strategy = TimeUpdateStrategy::ManualInstant(Instant::now());
}

/// A change takes a few frames to pass from the panels through the systems and the renderer to the screen.
#[derive(Resource)]
struct Wakefulness {
    frames_left: u32,
}

impl Default for Wakefulness {
    /// At the start, nothing is drawn until the shaders have loaded.
    fn default() -> Self {
        Self { frames_left: 60 }
    }
}

impl Wakefulness {
    fn renew(&mut self) {
        self.frames_left = self.frames_left.max(6);
    }
}

fn sleep_when_idle(
    (sheets, library, setup): (Res<Sheets>, Res<Library>, Res<Setup>),
    (notices, settings, autosave): (Res<Notices>, Res<Settings>, Res<Autosave>),
    (slow_motion, transfers, scripts): (Res<SlowMotion>, Res<Transfers>, Res<Scripts>),
    mut events: MessageReader<WindowEvent>,
    (mut awake, mut winit): (ResMut<Wakefulness>, ResMut<WinitSettings>),
    mut awaited: Local<usize>,
) {
    let has_input = events.read().any(|event| !matches!(event, WindowEvent::MouseMotion(_)));
    events.clear();
    // While a long job runs we draw only a few frames a second, so that the job has the cores.
    let jobs = setup.jobs.under_way();
    let (long, recent): (Vec<_>, Vec<_>) =
        jobs.iter().filter(|job| job.kind != JobKind::Hidden).partition(|job| job.began.elapsed() > LONG);
    let driver = sheets.driver();
    let is_heading_for_goal = driver.is_busy() && driver.playback().goal().is_some();
    let awaits_engine = is_heading_for_goal || driver.long_run_progress().is_some();
    let is_running = (driver.is_busy() || driver.playback().is_going()) && !awaits_engine;
    let is_working = library.is_loading() || transfers.is_under_way() || !recent.is_empty();
    let now_awaited = long.len() + usize::from(awaits_engine) + usize::from(sheets.is_finding());
    let has_result = now_awaited < *awaited;
    *awaited = now_awaited;
    if has_input || is_running || is_working || has_result || scripts.has_news || slow_motion.is_playing() {
        awake.renew();
    }
    awake.frames_left = awake.frames_left.saturating_sub(1);
    let has_passing_notice = notices.iter().any(|notice| notice.tone() == Tone::Passing);
    let wait = match awake.frames_left {
        // A hidden window has no vertical sync to wait for, so even a busy one must not spin.
        1.. => Duration::from_millis(8),
        0 if scripts.running.is_some() => Duration::from_millis(100),
        0 if !jobs.is_empty()
            || !sheets.is_stored()
            || sheets.shown().load_failure().is_some()
            || autosave.is_behind(&settings)
            || has_passing_notice =>
        {
            Duration::from_millis(250)
        }
        0 => Duration::from_secs(3600),
    };
    let mode = UpdateMode::reactive_low_power(wait);
    if winit.focused_mode != mode {
        *winit = WinitSettings { focused_mode: mode, unfocused_mode: mode };
    }
}
