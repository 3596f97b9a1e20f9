//! Giving egui the built-in fonts.

use bevy::prelude::*;
use bevy_egui::egui::{FontData, FontDefinitions, FontFamily, FontTweak};
use bevy_egui::{EguiContext, PrimaryEguiContext};
use epaint_default_fonts::{EMOJI_ICON, NOTO_EMOJI_REGULAR};

use crate::picture::fonts::{MONOSPACE, PROPORTIONAL};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(|added: On<Add, PrimaryEguiContext>, mut contexts: Query<&mut EguiContext>| {
        if let Ok(mut context) = contexts.get_mut(added.entity) {
            context.get_mut().set_fonts(built_in());
        }
    });
}

fn built_in() -> FontDefinitions {
    // A letter is taken from the first that has it. The symbols are scaled to match the letters.
    let all = [
        ("monospace", MONOSPACE, 1.0),
        ("proportional", PROPORTIONAL, 1.0),
        ("emoji", NOTO_EMOJI_REGULAR, 0.81),
        ("symbols", EMOJI_ICON, 0.9),
    ];
    let mut fonts = FontDefinitions::empty();
    for (name, bytes, scale) in all {
        let font = FontData::from_static(bytes).tweak(FontTweak { scale, ..default() });
        fonts.font_data.insert(name.into(), font.into());
    }
    let names = all.map(|(name, ..)| name.to_owned());
    fonts.families.insert(FontFamily::Proportional, names[1..].into());
    fonts.families.insert(FontFamily::Monospace, names.into());
    fonts
}
