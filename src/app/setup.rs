//! What the app is given from outside: where things are kept, and how background jobs are run.

use std::path::PathBuf;
use std::sync::Arc;

use bevy::prelude::Resource;

use crate::editor::storage::Store;
use crate::script::Wake;
use crate::support::jobs::Jobs;

#[derive(Resource, Clone)]
pub(super) struct Setup {
    pub(super) store: Arc<dyn Store>,
    pub(super) jobs: Jobs,
    pub(super) wake: Wake,
    pub(super) own_patterns: PathBuf,
    /// Where pasted rules are installed.
    pub(super) own_rules: PathBuf,
    pub(super) shipped_patterns: PathBuf,
    pub(super) rule_folders: Vec<PathBuf>,
    /// Cmd+Q on macOS and closing a browser's tab give no last frame: the world is just dropped. Tests drop it to
    /// stand for a crash.
    pub(super) saves_when_dropped: bool,
}

impl Setup {
    /// The default setup, with this store.
    pub(super) fn with(store: Arc<dyn Store>) -> Self {
        Self {
            store,
            jobs: Jobs::default(),
            wake: Arc::new(|| {}),
            own_patterns: "patterns".into(),
            own_rules: PathBuf::new(),
            shipped_patterns: "assets/patterns".into(),
            rule_folders: Vec::new(),
            saves_when_dropped: false,
        }
    }
}
