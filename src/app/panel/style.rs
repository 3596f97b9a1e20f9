//! Applying a theme's colours to egui.

use bevy_egui::egui::{self, Color32, FontId, Stroke, TextStyle, vec2};

use crate::picture::Theme;
use crate::picture::theme::Colour;

pub(super) fn colour(Colour([red, green, blue]): Colour) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

/// Black or white, whichever is easier to read on `ground`.
pub(super) fn ink_on(ground: Colour) -> Color32 {
    let [black, white] = [0, 255].map(|level| ground.contrast(Colour([level; 3])));
    if black > white { Color32::BLACK } else { Color32::WHITE }
}

pub(super) fn apply(context: &egui::Context, theme: &Theme, is_by_touch: bool) {
    let is_dark = theme.panel.is_dark();
    let raised = |fraction: f32| colour(theme.panel.towards(theme.text, fraction));
    let mut style = egui::Style {
        visuals: if is_dark { egui::Visuals::dark() } else { egui::Visuals::light() },
        ..Default::default()
    };

    for (text_style, size) in [
        (TextStyle::Body, 14.0),
        (TextStyle::Button, 14.0),
        (TextStyle::Small, 12.0),
        (TextStyle::Heading, 18.0),
    ] {
        style.text_styles.insert(text_style, FontId::proportional(size));
    }
    style.text_styles.insert(TextStyle::Monospace, FontId::monospace(12.5));
    style.spacing.item_spacing = vec2(6.0, 6.0);
    style.spacing.button_padding = vec2(8.0, 3.0);
    style.spacing.interact_size.y = if is_by_touch { 28.0 } else { 22.0 };
    style.spacing.slider_rail_height = 4.0;
    if is_by_touch {
        // A scroll bar that shows only when it is pointed at would give no sign that there is more.
        (style.spacing.scroll.dormant_handle_opacity, style.spacing.scroll.floating_width) = (0.6, 3.0);
    }
    style.spacing.tooltip_width = 280.0;
    style.interaction.selectable_labels = false;

    let visuals = &mut style.visuals;
    (visuals.panel_fill, visuals.window_fill) =
        (colour(theme.panel), raised(if is_dark { 0.05 } else { 0.0 }));
    (visuals.extreme_bg_color, visuals.faint_bg_color) = (colour(theme.background), raised(0.05));
    visuals.code_bg_color = raised(0.14);
    visuals.window_stroke = Stroke::new(1.0, raised(0.2));
    (visuals.window_corner_radius, visuals.menu_corner_radius) = (8.into(), 8.into());
    visuals.popup_shadow = egui::Shadow {
        offset: [0, 3],
        blur: 10,
        spread: 0,
        color: Color32::from_black_alpha(if is_dark { 90 } else { 30 }),
    };
    visuals.window_shadow = visuals.popup_shadow;
    visuals.selection.bg_fill = colour(theme.panel.towards(theme.accent, 0.3));
    visuals.selection.stroke = Stroke::new(1.0, colour(theme.accent.towards(theme.text, 0.35)));
    visuals.weak_text_color = Some(raised(0.68));
    (visuals.hyperlink_color, visuals.warn_fg_color, visuals.error_fg_color) =
        (colour(theme.accent), colour(theme.newborn), colour(theme.death));
    // Bevy blends in linear light, where dark text on a light ground comes out thin without this.
    visuals.text_options.color_transfer_function = egui::epaint::FontColorTransferFunction::DARK_MODE_DEFAULT;
    visuals.slider_trailing_fill = true;
    visuals.handle_shape = egui::style::HandleShape::Circle;
    // A blinking caret would wake the window for ever.
    visuals.text_cursor.blink = false;
    let widgets = &mut visuals.widgets;
    let states = [
        (&mut widgets.noninteractive, 0.0),
        (&mut widgets.inactive, 0.1),
        (&mut widgets.hovered, 0.19),
        (&mut widgets.active, 0.27),
        (&mut widgets.open, 0.19),
    ];
    for (state, lift) in states {
        (state.bg_fill, state.weak_bg_fill) = (raised(1.6 * lift), raised(lift));
        state.fg_stroke = Stroke::new(1.4, colour(theme.text));
        (state.bg_stroke, state.corner_radius, state.expansion) = (Stroke::NONE, 5.into(), 0.0);
    }
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, raised(0.14));

    // A press counts as a click however long it lasts. egui times it by frames, so slow ones would lose clicks too.
    context.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
    context.set_theme(if is_dark { egui::Theme::Dark } else { egui::Theme::Light });
    context.set_global_style(style);
}
