//! Putting text on the grid. A label is a LifeViewer command in the notes, so it is saved and undone as they are.

use bevy::prelude::*;

use crate::app::panel_state::{Modal, PanelAction};
use crate::app::simulation::Sheets;
use crate::app::view::View;
use crate::editor::sheet::{Gesture, Notes, Request};
use crate::formats::viewer_script::PlacedLabel;
use crate::model::pattern::Point;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<LabelDraft>().add_observer(handle_label_action);
}

#[derive(Event, Clone, Debug, PartialEq)]
pub(crate) enum LabelAction {
    /// Asks for the text of the label at this cell, which may be a new one.
    Begin(Point),
    /// One without text is removed.
    Put(PlacedLabel),
}

/// The label that is being typed, and whether it is on the grid already.
#[derive(Resource, Default)]
pub(crate) struct LabelDraft(pub(crate) Option<(PlacedLabel, bool)>);

/// About the width of a letter and the height of a line, in points, at a label's own zoom.
const LETTER: [f64; 2] = [9.0, 22.0];
/// LifeViewer's zooms go from 1/32 to 64.
const ZOOMS: [f64; 2] = [-32.0, 64.0];

fn handle_label_action(
    action: On<LabelAction>,
    (mut sheets, mut draft, view): (ResMut<Sheets>, ResMut<LabelDraft>, Res<View>),
    mut commands: Commands,
) {
    match action.event() {
        &LabelAction::Begin(cell) => {
            let zoom = view.camera().zoom;
            let zoom =
                (if zoom >= 1.0 { zoom } else { -1.0 / zoom }).round().clamp(ZOOMS[0], ZOOMS[1]) as i32;
            draft.0 = Some(match sheets.sheet().notes().placed_labels().find(|label| covers(label, cell)) {
                Some(label) => (label, true),
                None => (PlacedLabel { cell, zoom, text: String::new() }, false),
            });
            commands.trigger(PanelAction::ShowModal(Modal::Label));
        }
        LabelAction::Put(label) => {
            let notes = Notes::of(&sheets.sheet().notes().with_label(label));
            sheets.ask(Request::Annotate(notes, Gesture::fresh()));
            sheets.ask(Request::SwitchViewerScript(true));
        }
    }
}

fn covers(label: &PlacedLabel, cell: Point) -> bool {
    let cells_per_point = if label.zoom > 0 { 1.0 / f64::from(label.zoom) } else { -f64::from(label.zoom) };
    let [width, height] =
        [LETTER[0] * label.text.chars().count() as f64, LETTER[1]].map(|points| points * cells_per_point);
    cell.x.abs_diff(label.cell.x) as f64 <= width / 2.0
        && cell.y.abs_diff(label.cell.y) as f64 <= height / 2.0
}
