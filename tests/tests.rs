//! The integration tests. They make one program, so that Bevy is linked once.

#[cfg(unix)]
mod browser;
mod calls;
mod classroom;
mod cli;
mod common;
mod find;
mod formats;
mod golly;
mod lifeviewer;
mod limits;
#[cfg(target_os = "linux")]
mod player;
mod rule_files;
mod rules;
mod scripts;
mod search;
mod states;
#[cfg(all(feature = "window", target_os = "linux"))]
mod window;
