//! The editor with no window. `app/tests` tries the same through keys and clicks.

mod budgets;
mod damage;
mod keeping;
mod migration;
mod one_rule;
mod viewer_scripts;

use std::path::Path;
use std::sync::Mutex;

use super::sheet::{Edit, Gesture};
use super::storage::WorkspaceId;
use super::storage::memory::Memory;
use super::*;
use crate::formats::Loaded;
use crate::model::Moment;
use crate::model::pattern::{Pattern, Point, Rect, Soup};
use crate::support::jobs::Work;
use crate::support::platform::lock;

/// An editor that has brought back its tabs. Every job is done as it starts.
fn start(store: &Memory) -> Editor {
    let mut editor = Editor::new(Arc::new(store.clone()), Jobs::run_by(|work, _| work()), Vec::new());
    editor.restore();
    editor.poll(Duration::ZERO);
    editor
}

/// Jobs that wait until the test runs them.
#[derive(Clone, Default)]
struct HeldJobs(Arc<Mutex<Vec<Work>>>);

impl HeldJobs {
    fn start_editor(&self, store: &Memory) -> Editor {
        let held = self.clone();
        let jobs =
            Jobs::run_by(move |work, is_quick| if is_quick { work() } else { lock(&held.0).push(work) });
        let mut editor = Editor::new(Arc::new(store.clone()), jobs, Vec::new());
        editor.restore();
        editor
    }

    fn len(&self) -> usize {
        lock(&self.0).len()
    }

    fn run(&self, at: usize) {
        let work = lock(&self.0).remove(at);
        work();
    }

    /// Runs jobs and frames until there is nothing left to do.
    fn settle(&self, editor: &mut Editor) {
        for _ in 0..3 {
            editor.frame();
            while self.len() > 0 {
                self.run(0);
                editor.frame();
            }
        }
    }
}

impl Editor {
    /// One frame, long after the last.
    fn frame(&mut self) {
        self.drive(Conditions::default());
        self.poll(self.now + Duration::from_secs(60));
    }

    fn open_built_in(&mut self, name: &str) {
        self.adopt(Opening::from_library(&Loaded::whole(Document::built_in(name).unwrap())));
    }

    fn open_file(&mut self, file: &Path) {
        self.open(Source::file(file));
        self.finish().unwrap();
    }

    fn draw(&mut self, x: i64, y: i64) -> Moment {
        self.perform(Request::Paint { cells: vec![Point::new(x, y)], state: 1, gesture: Gesture::fresh() })
            .unwrap();
        self.present()
    }

    fn travel(&mut self, how: Move) -> Moment {
        self.perform(Request::Move(how)).unwrap();
        self.present()
    }

    fn present(&self) -> Moment {
        self.sheet().moment().clone()
    }

    fn titles(&self) -> Vec<String> {
        self.all().iter().map(Tab::title).collect()
    }

    fn store_everything(&mut self) {
        for _ in 0..4 {
            self.frame();
        }
        assert!(self.is_stored());
    }

    fn end(mut self) {
        assert_eq!(self.quit_unattended(), None);
    }

    /// What each row of Versions shows.
    fn pictures(&self, every_step: bool) -> Vec<Moment> {
        let picture = |row: &VersionRow| self.version_reader(row.key())(&Default::default()).unwrap();
        self.versions(every_step).iter().map(picture).collect()
    }

    /// Clicks the row of Versions that shows `wanted`.
    #[track_caller]
    fn go_back_to(&mut self, wanted: &Moment) {
        let row = self.pictures(false).iter().position(|picture| picture == wanted).expect("it is listed");
        self.go_back(self.versions(false)[row].key());
        self.finish().unwrap();
        assert_eq!(self.present(), *wanted);
    }

    /// Each moment that undo passes through, from the present on.
    fn undo_everything(&mut self) -> Vec<Moment> {
        let mut seen = vec![self.present()];
        while self.sheet().undo_labels()[0].is_some() {
            self.perform(Request::Undo).unwrap();
            seen.push(self.present());
        }
        seen
    }

    /// Opens and closes enough patterns for the oldest to be tidied away.
    fn browse(&mut self) {
        for _ in 0..25 {
            self.open_built_in("beacon");
            self.close(self.position());
            self.frame();
            self.frame();
        }
    }
}

fn soup_of_side(side: u64) -> Opening {
    let pattern = Soup::default().fill(Rect::sized(Point::default(), side, side));
    Opening::from_text(&Loaded::whole(Document {
        pattern,
        name: Some(format!("{side}²")),
        ..Document::default()
    }))
}

fn random_fill() -> Request {
    Request::edit(Edit::Fill(Soup { seed: 7, ..Soup::default() }, 16))
}

/// Puts a fixture's files in a new workspace, after `edit` has had its way with each.
fn install(store: &Memory, fixture: &str, edit: impl Fn(&str, Vec<u8>) -> Vec<u8>) -> WorkspaceId {
    let id = WorkspaceId::fresh();
    let folder = store.claim(&id).unwrap();
    for file in std::fs::read_dir(Path::new("tests/fixtures").join(fixture)).unwrap() {
        let file = file.unwrap();
        let name = file.file_name().into_string().unwrap();
        if name != "settings.ron" {
            folder.write(&name, &edit(&name, std::fs::read(file.path()).unwrap())).unwrap();
        }
    }
    id
}
