//! What the app is given from outside: where things are kept, and how work leaves the frame.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::prelude::Resource;

use crate::jobs::Jobs;
use crate::storage::{Disk, Store};

#[derive(Resource, Clone)]
pub(super) struct Setup {
    pub(super) store: Arc<dyn Store>,
    pub(super) jobs: Jobs,
    pub(super) own_patterns: PathBuf,
    pub(super) shipped_patterns: PathBuf,
    pub(super) rule_folders: Vec<PathBuf>,
}

impl Setup {
    pub(super) fn of_this_user() -> Self {
        let beside_program = bevy::asset::io::file::FileAssetReader::get_base_path().join("assets");
        let assets = if beside_program.is_dir() {
            beside_program
        } else {
            std::path::absolute("assets").unwrap_or(beside_program)
        };
        let temporary = std::env::temp_dir().join("vivify");
        match directories::ProjectDirs::from("", "", "vivify") {
            Some(folders) => Self::new(folders.config_dir(), folders.data_dir(), &assets),
            None => Self::new(&temporary, &temporary, &assets),
        }
    }

    pub(super) fn new(config: &Path, data: &Path, assets: &Path) -> Self {
        Self {
            store: Arc::new(Disk::new(config, data)),
            jobs: Jobs::default(),
            own_patterns: data.join("patterns"),
            rule_folders: vec![data.join("rules")],
            shipped_patterns: assets.join("patterns"),
        }
    }
}
