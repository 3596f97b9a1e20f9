//! One type for all that a key, a menu or a button can ask for.
//!
//! Each plugin defines the actions that it carries out, as an event of its own, and handles them in one exhaustive
//! `match`. [`Action`] only wraps those events, so that the key table and the menus can list them side by side.

use bevy::prelude::*;

use super::collect_results;
use super::notices::Offer;
use super::panel_state::{Modal, PanelAction};
use super::playback::PlaybackAction;
use super::study::{
    AnalysisAction, FindAction, LensAction, LessonAction, MeasureBetween, SearchAction, TogglePresenting,
};
use super::tools::ToolAction;
use super::view::{CameraAction, GhostAction, NamedViewAction};
use super::work::{
    ChooseFile, ClipboardAction, CollectionAction, CopyLink, EditAction, Escape, FileAction, FileUse,
    LabelAction, LibraryAction, LocateRule, Quit, ScriptAction, TabAction, TextAction, VersionAction,
};
use crate::editor::sheet::Edit;
use crate::model::pattern::Point;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(dispatch);
}

/// Keys, clicks and the panels trigger this. A plugin that needs something of another triggers its event directly.
#[derive(Event, Clone, Debug, PartialEq)]
pub(super) enum Action {
    Analysis(AnalysisAction),
    Camera(CameraAction),
    Clipboard(ClipboardAction),
    Collection(CollectionAction),
    Edit(EditAction),
    File(FileAction),
    Find(FindAction),
    Ghost(GhostAction),
    Label(LabelAction),
    Lens(LensAction),
    Lesson(LessonAction),
    Library(LibraryAction),
    NamedView(NamedViewAction),
    Panel(PanelAction),
    Playback(PlaybackAction),
    Script(ScriptAction),
    Search(SearchAction),
    Tab(TabAction),
    Text(TextAction),
    Tool(ToolAction),
    Version(VersionAction),

    // Each of these is the only action of its plugin.
    ChooseFile(FileUse),
    CopyLink(CopyLink),
    Escape,
    LocateRule(Offer),
    Measure([Point; 2]),
    Quit,
    TogglePresenting,
}

/// Passes an action to the plugin that owns it, and then collects its results.
///
/// Bevy applies a command, and all the commands that it queues, before the next one. So each key or click is
/// handled completely before the next, even if both come in one frame.
fn dispatch(action: On<Action>, mut commands: Commands) {
    match action.event().clone() {
        Action::Analysis(action) => commands.trigger(action),
        Action::Camera(action) => commands.trigger(action),
        Action::Clipboard(action) => commands.trigger(action),
        Action::Collection(action) => commands.trigger(action),
        Action::Edit(action) => commands.trigger(action),
        Action::File(action) => commands.trigger(action),
        Action::Find(action) => commands.trigger(action),
        Action::Ghost(action) => commands.trigger(action),
        Action::Label(action) => commands.trigger(action),
        Action::Lens(action) => commands.trigger(action),
        Action::Lesson(action) => commands.trigger(action),
        Action::Library(action) => commands.trigger(action),
        Action::NamedView(action) => commands.trigger(action),
        Action::Panel(action) => commands.trigger(action),
        Action::Playback(action) => commands.trigger(action),
        Action::Script(action) => commands.trigger(action),
        Action::Search(action) => commands.trigger(action),
        Action::Tab(action) => commands.trigger(action),
        Action::Text(action) => commands.trigger(action),
        Action::Tool(action) => commands.trigger(action),
        Action::Version(action) => commands.trigger(action),
        Action::ChooseFile(purpose) => commands.trigger(ChooseFile(purpose)),
        Action::CopyLink(action) => commands.trigger(action),
        Action::Escape => commands.trigger(Escape),
        Action::LocateRule(retry) => commands.trigger(LocateRule(retry)),
        Action::Measure(ends) => commands.trigger(MeasureBetween(ends)),
        Action::Quit => commands.trigger(Quit),
        Action::TogglePresenting => commands.trigger(TogglePresenting),
    }
    commands.queue(collect_results);
}

impl From<Offer> for Action {
    fn from(offer: Offer) -> Self {
        match offer {
            Offer::SwitchRule(rule) => GhostAction::SwitchRule(rule).into(),
            Offer::LocateRule(retry) => Self::LocateRule(*retry),
            Offer::SetRule(rule) => EditAction::Apply(Edit::SetRule(rule)).into(),
            Offer::UseRuleFile(file) => FileAction::Use(FileUse::OpenRule, file).into(),
            Offer::Open(source) => FileAction::Open(source).into(),
            Offer::OpenInstead(source) => FileAction::OpenInstead(source).into(),
            Offer::Paste(source) => ClipboardAction::PasteFrom(source).into(),
            Offer::ShowVersions => PanelAction::ShowModal(Modal::Versions).into(),
            Offer::ShowEarlierWork => TabAction::ShowEarlierWork.into(),
            Offer::SetDiskBudget(bytes) => VersionAction::SetDiskBudget(bytes).into(),
        }
    }
}

/// Lets a plugin's own action be given wherever an [`Action`] is wanted.
macro_rules! wrap_in_action {
    ($($variant:ident($event:ty)),* $(,)?) => {$(
        impl From<$event> for Action {
            fn from(action: $event) -> Self {
                Self::$variant(action)
            }
        }
    )*};
}

wrap_in_action! {
    Analysis(AnalysisAction),
    Camera(CameraAction),
    Clipboard(ClipboardAction),
    Collection(CollectionAction),
    CopyLink(CopyLink),
    Edit(EditAction),
    File(FileAction),
    Find(FindAction),
    Ghost(GhostAction),
    Label(LabelAction),
    Lens(LensAction),
    Lesson(LessonAction),
    Library(LibraryAction),
    NamedView(NamedViewAction),
    Panel(PanelAction),
    Playback(PlaybackAction),
    Script(ScriptAction),
    Search(SearchAction),
    Tab(TabAction),
    Text(TextAction),
    Tool(ToolAction),
    Version(VersionAction),
}
