//! Borrowing the system's fonts for letters that the built-in ones lack, such as Japanese or Arabic.

use ab_glyph::{Font, FontRef};
use bevy::prelude::*;
use bevy_egui::egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use bevy_egui::egui::{FontData, FontFamily, FontId};
use bevy_egui::{EguiContext, EguiPrimaryContextPass, PrimaryEguiContext};
use rustc_hash::FxHashSet;

use super::notes::SYSTEM_FAMILY;
use crate::app::setup::Setup;
use crate::app::simulation::Sheets;
use crate::editor::sheet::Revision;
use crate::support::jobs::{Job, JobKind, Task};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<BorrowedFonts>()
        .add_systems(EguiPrimaryContextPass, borrow_fonts.after(super::draw_panels));
}

/// Only this many lines of the comments are looked through.
const MOST_LINES: usize = 2_000;

#[derive(Resource, Default)]
struct BorrowedFonts {
    /// The sheet whose notes were last looked through, and how many tabs there were.
    checked: Option<(Revision, usize)>,
    /// No letter is looked for twice, whether or not it was found.
    sought: FxHashSet<char>,
    search: Option<Job<Vec<FontInsert>>>,
}

fn borrow_fonts(
    mut context: Single<&mut EguiContext, With<PrimaryEguiContext>>,
    (sheets, setup): (Res<Sheets>, Res<Setup>),
    mut fonts: ResMut<BorrowedFonts>,
) {
    let context = context.get_mut();
    if let Some(Ok(found)) = Job::finish(&mut fonts.search) {
        found.into_iter().for_each(|font| context.add_font(font));
        return context.request_repaint();
    }
    let now = Some((sheets.sheet().revision(), sheets.all().len()));
    if fonts.search.is_some() || std::mem::replace(&mut fonts.checked, now) == now {
        return;
    }
    let (notes, titles) = (sheets.sheet().notes(), sheets.all().iter().map(|tab| tab.title()).collect());
    let lines = notes.author.iter().chain([&titles]).chain(notes.comments.iter().take(MOST_LINES));
    let mut missing: Vec<char> =
        lines.flat_map(|line: &String| line.chars()).filter(|letter| !letter.is_ascii()).collect();
    missing.retain(|&letter| fonts.sought.insert(letter));
    context.fonts_mut(|own| missing.retain(|&letter| !own.has_glyph(&FontId::proportional(14.0), letter)));
    if !missing.is_empty() {
        fonts.search = Some(setup.jobs.start(Task::new(JobKind::Hidden, move |_| fonts_with(missing))));
    }
}

/// Plain faces without serifs are preferred.
fn fonts_with(mut missing: Vec<char>) -> Vec<FontInsert> {
    let mut system = fontdb::Database::new();
    system.load_system_fonts();
    let mut faces: Vec<_> = system.faces().collect();
    faces.sort_by_key(|face| {
        let is_plain = face.style == fontdb::Style::Normal && face.stretch == fontdb::Stretch::Normal;
        (!is_plain, face.weight.0.abs_diff(400), face.monospaced, !face.post_script_name.contains("Sans"))
    });
    let mut found = Vec::new();
    for face in faces {
        let data = system.with_face_data(face.id, |bytes, index| {
            let (font, before) = (FontRef::try_from_slice_and_index(bytes, index).ok()?, missing.len());
            missing.retain(|&letter| {
                font.outline(font.glyph_id(letter)).is_none() || font.glyph_id(letter).0 == 0
            });
            (missing.len() < before).then(|| FontData { index, ..FontData::from_owned(bytes.to_vec()) })
        });
        if let Some(data) = data.flatten() {
            let families =
                [FontFamily::Proportional, FontFamily::Monospace, FontFamily::Name(SYSTEM_FAMILY.into())];
            let families = families.map(|family| InsertFontFamily { family, priority: FontPriority::Lowest });
            found.push(FontInsert::new(&face.post_script_name, data, families.into()));
        }
        if missing.is_empty() {
            break;
        }
    }
    found
}
