//! Deciding whether a key or a click is meant for the panels, and so must not reach the grid.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::{EguiContext, PrimaryEguiContext, egui};

use crate::app::action::Action;
use crate::app::panel_state::{Focus, Modal, PanelAction};
use crate::app::simulation::Sheets;
use crate::app::work::{ClipboardAction, FileAction, FileUse};

#[derive(SystemParam)]
pub(super) struct PanelInput<'w, 's> {
    focus: Res<'w, Focus>,
    contexts: Query<'w, 's, &'static mut EguiContext, With<PrimaryEguiContext>>,
}

impl PanelInput<'_, '_> {
    /// Whether something floats over this point of the canvas. While a menu is open, a click only closes it.
    pub(super) fn covers(&mut self, screen: Vec2) -> bool {
        let Ok(mut context) = self.contexts.single_mut() else { return false };
        let context = context.get_mut();
        let layer = context.layer_id_at(egui::pos2(screen.x, screen.y) / context.pixels_per_point());
        self.focus.is_menu_open || layer.is_some_and(|layer| layer.order != egui::Order::Background)
    }

    /// Whether no box or menu is up, though a field may be being typed in.
    pub(super) fn are_at_rest(&self, sheets: &Sheets) -> bool {
        let Focus { modal, is_dialog_open, is_menu_open, is_script_asking, .. } = *self.focus;
        modal.is_none()
            && sheets.question().is_none()
            && !(is_dialog_open || is_menu_open || is_script_asking)
    }

    pub(super) fn is_typing(&self) -> bool {
        self.focus.is_typing
    }

    /// Whether this action's key should work now, given what the panels have open.
    pub(super) fn allows(&self, action: &Action, sheets: &Sheets) -> bool {
        let Focus { modal, is_dialog_open, is_typing, is_menu_open, has_selected_text, is_script_asking } =
            *self.focus;
        match action {
            Action::Quit => true,
            _ if is_script_asking => false,
            _ if is_dialog_open || modal == Some(Modal::EarlierWork) || sheets.question().is_some() => false,
            Action::Clipboard(ClipboardAction::Copy) if has_selected_text => false,
            Action::ChooseFile(FileUse::SaveAs) | Action::File(FileAction::Save) => true,
            Action::ChooseFile(FileUse::Open) | Action::Clipboard(ClipboardAction::Open) => {
                modal.is_none_or(|modal| modal == Modal::Help)
            }
            Action::Panel(PanelAction::ToggleHelp) => {
                !is_typing && modal.is_none_or(|modal| modal == Modal::Help)
            }
            _ => !(is_typing || modal.is_some() || is_menu_open),
        }
    }
}
