//! Cut, copy and paste, as text that Golly and forums understand.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::EguiClipboard;

use super::action::Action;
use super::files::Opened;
use super::ghost::PickUp;
use super::history::Editor;
use super::tasks::Tasks;
use crate::formats::{Document, Format, Reader};
use crate::pattern::Pattern;
use crate::rule::Topology;
use crate::text::counted;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<OwnClipboard>().add_observer(copy).add_observer(finish_copy).add_observer(paste);
}

/// More cells than this are copied as macrocell, which Golly pastes too.
const MOST_RLE_CELLS: u128 = 20_000_000;

/// Stands in for the system's clipboard where there is none.
#[derive(Resource, Default)]
pub(super) struct OwnClipboard {
    pub(super) text: String,
    /// Set by tests, which must leave the system's clipboard alone.
    pub(super) is_private: bool,
}

#[derive(SystemParam)]
struct Clipboard<'w> {
    system: Option<ResMut<'w, EguiClipboard>>,
    own: ResMut<'w, OwnClipboard>,
}

impl Clipboard<'_> {
    fn system(&mut self) -> Option<&mut EguiClipboard> {
        self.system.as_deref_mut().filter(|_| !self.own.is_private)
    }
}

#[derive(Event)]
struct Copied {
    text: String,
    population: u128,
    format: Format,
}

fn copy(action: On<Action>, editor: Editor, mut tasks: Tasks, mut commands: Commands) {
    if !matches!(*action, Action::Copy | Action::Cut) {
        return;
    }
    let (whole, selection) = (editor.document(), editor.selection.clone());
    if *action == Action::Cut {
        commands.trigger(Action::Delete);
        if selection.area.is_none() {
            return;
        }
    }
    let may_be_slow = editor.grid.is_large() || whole.pattern.population() > 100_000;
    tasks.run("Copying", may_be_slow, move |_| {
        // A part goes without the name, place and grid of the whole.
        let part = |pattern: Pattern| Document {
            pattern: pattern.at_origin(),
            rule: whole.rule.on(Topology::PLANE),
            ..default()
        };
        let document = selection
            .split(&whole.pattern)
            .map_or_else(|| whole.clone(), |(_, layers)| part(layers.selected));
        let population = document.pattern.population();
        let write = |format| document.to_text(format).map(|text| Copied { text, population, format });
        let as_rle = (population <= MOST_RLE_CELLS).then(|| write(Format::Rle).ok()).flatten();
        as_rle.map_or_else(|| write(Format::Macrocell), Ok).map_err(|error| error.to_string())
    });
}

fn finish_copy(copied: On<Copied>, mut clipboard: Clipboard, mut editor: Editor) {
    if let Some(system) = clipboard.system() {
        system.set_text(&copied.text);
    }
    clipboard.own.text.clone_from(&copied.text);
    editor.notices.tell(format!("Copied {} as {}.", counted(copied.population, "cell"), copied.format));
}

fn paste(action: On<Action>, mut clipboard: Clipboard, mut tasks: Tasks) {
    if !matches!(*action, Action::Paste | Action::OpenClipboard) {
        return;
    }
    let text =
        clipboard.system().and_then(|system| system.get_text()).unwrap_or_else(|| clipboard.own.text.clone());
    // Even a short text can describe a great many cells, but only through long numbers.
    let may_be_slow =
        text.len() > 50_000 || text.as_bytes().windows(5).any(|five| five.iter().all(u8::is_ascii_digit));
    let read = move |progress: &crate::Progress| {
        let reader = Reader { progress: progress.clone(), ..default() };
        reader.read(text.as_bytes()).map_err(|error| error.in_file("The clipboard").to_string())
    };
    match *action {
        Action::Paste => tasks.run("Pasting", may_be_slow, move |progress| read(progress).map(PickUp)),
        _ => tasks
            .run("Opening", may_be_slow, move |progress| Ok(Opened { loaded: read(progress)?, file: None })),
    }
}
