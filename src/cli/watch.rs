//! A progress bar and Ctrl+C for long work.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::support::progress::Progress;

const STEPS: u64 = 1000;

pub(super) fn cancelled_by_ctrl_c() -> Progress {
    let progress = Progress::default();
    let interrupted = progress.clone();
    // Without a handler, Ctrl+C simply ends the program, as a second one does here.
    let _ = ctrlc::set_handler(move || {
        if interrupted.is_cancelled() { std::process::exit(130) } else { interrupted.cancel() }
    });
    progress
}

/// Does `work`, which Ctrl+C cancels. If it takes a while, a terminal shows how far it has come.
pub(super) fn watch<T>(label: &'static str, work: impl FnOnce(&Progress) -> T) -> T {
    let show = |bar: &ProgressBar, progress: &Progress| {
        bar.set_message(label);
        bar.set_position((progress.fraction() * STEPS as f64) as u64);
    };
    watch_with("{msg} {wide_bar} {percent:>3}% {elapsed}", show, work)
}

/// The same for work that has no known end. A terminal shows the latest `status`.
pub(super) fn watch_status<T>(status: impl Fn() -> String + Send, work: impl FnOnce(&Progress) -> T) -> T {
    watch_with("{spinner} {wide_msg} {elapsed}", move |bar, _| bar.set_message(status()), work)
}

fn watch_with<T>(
    template: &str,
    show: impl Fn(&ProgressBar, &Progress) + Send,
    work: impl FnOnce(&Progress) -> T,
) -> T {
    let progress = cancelled_by_ctrl_c();
    if !io::stderr().is_terminal() {
        return work(&progress);
    }
    let (working, finished) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        let progress = &progress;
        scope.spawn(move || {
            let is_still_working =
                |wait| finished.recv_timeout(Duration::from_millis(wait)) == Err(RecvTimeoutError::Timeout);
            if is_still_working(400) {
                let style = ProgressStyle::with_template(template);
                let bar = ProgressBar::new(STEPS)
                    .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
                while is_still_working(100) {
                    show(&bar, progress);
                    bar.tick();
                }
                bar.finish_and_clear();
            }
        });
        let _working = working;
        work(progress)
    })
}
