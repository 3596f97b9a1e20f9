//! Making a link to what is shown, and showing what a link asks for.

use bevy::prelude::*;

use super::clipboard::Transfers;
use crate::app::settings::Settings;
use crate::app::simulation::{Lens, Sheets};
use crate::app::study::LensAction;
use crate::app::view::{Follow, View, Zoom};
use crate::app::{CollectResults, Stage};
use crate::editor::TabId;
use crate::editor::sheet::{Move, Request, Revision};
use crate::formats::Document;
use crate::formats::link::{Link, Showing};
use crate::model::pattern::Rect;
use crate::model::{LensPlace, Moment, Viewpoint};
use crate::support::platform::own_address;
use crate::teaching::lens::Names;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<RunOnArrival>().add_observer(copy_link).add_observer(show_as_linked);
    app.init_resource::<LinkedView>().add_systems(Update, keep_span_in_sight.in_set(Stage::MoveCamera));
    app.add_systems(CollectResults, run_on_arrival);
}

/// Puts a link to the pattern that is shown on the clipboard.
#[derive(Event, Clone, Copy, Debug, PartialEq)]
pub(crate) struct CopyLink {
    /// Whether to copy HTML that embeds it in another page, instead of a bare address.
    pub(crate) as_html: bool,
    /// Whether the pattern starts running when the link is opened.
    pub(crate) is_running: bool,
}

/// A link's pattern has been opened, and this is how the link asks for it to be shown.
#[derive(Event)]
pub(crate) struct LinkOpened {
    pub(super) showing: Showing,
    pub(super) lens_place: Option<LensPlace>,
}

/// The view that a link asked for. It is fitted to the canvas whenever that changes, until the user moves it.
#[derive(Resource, Default)]
struct LinkedView(Option<Framing>);

struct Framing {
    tab: TabId,
    wanted: Viewpoint,
    span: [u64; 2],
    /// As it was last set.
    shown: Viewpoint,
}

/// The sheet that is to start running once it has reached a link's generation.
#[derive(Resource, Default)]
struct RunOnArrival(Option<(Revision, u128)>);

fn copy_link(
    action: On<CopyLink>,
    (mut sheets, mut transfers): (ResMut<Sheets>, ResMut<Transfers>),
    (view, lens, settings): (Res<View>, Res<Lens>, Res<Settings>),
) {
    let CopyLink { as_html, is_running } = *action;
    // A link counts in points, so that it looks alike on a phone's fine screen.
    let pixels_per_cell = view.zoom.pixels_per_cell() / f64::from(view.pixels_per_point);
    // While the pattern's own commands move the camera, they are left to move the reader's too.
    let has_view = view.follow != Follow::ViewerScript;
    let span = has_view.then(|| span_of_interest(&view, sheets.sheet().moment()));
    let view = has_view.then(|| Viewpoint { pixels_per_cell, ..view.viewpoint() });
    let (page, has_lens) = (own_address().unwrap_or_else(|| settings.page_address.clone()), lens.is_on);
    let has_kruse_names = has_lens.then_some(settings.names == Names::Kruse);
    let file_title = sheets.sheet().file().map(|_| sheets.sheet().title());
    transfers.copy_link(sheets.sheet_mut().snapshot_in_turn(), move |sheet| {
        let generation = Some(sheet.present.moment.generation).filter(|&generation| generation > 0);
        let showing = Showing { generation, view, span, has_lens, has_kruse_names, is_running };
        let link_to = |mut document: Document| {
            document.name = document.name.or(file_title.clone());
            Link::to(&document, showing)
        };
        // A link to the starting pattern is usually shorter, and whoever opens it can rewind. If that can't be
        // made, we try the present cells, and report only that failure.
        let mut link = link_to(sheet.as_last_edited()).or_else(|_| link_to(sheet.document()))?;
        if has_lens {
            link = link.with_lens(sheet.lens.clone(), sheet.listed.clone())?;
        }
        Ok(if as_html { link.as_html(&page) } else { link.address(&page) })
    });
}

/// The width and height, about the view's centre, that hold as much of the pattern or its grid as is in sight.
fn span_of_interest(view: &View, moment: &Moment) -> [u64; 2] {
    let (visible, grid) = (view.visible_cells(), moment.rule.topology().area());
    let subject = if visible.padded(1).encloses(grid) { Some(grid) } else { moment.pattern.bounds() };
    let seen = subject.and_then(|area| area.padded(1).intersection(visible)).unwrap_or(visible);
    let (centre, Rect { left, top, right, bottom }) = (view.centre_cell(), seen);
    let across =
        |middle: i64, first, last| middle.abs_diff(first).max(middle.abs_diff(last)).saturating_mul(2) | 1;
    // A canvas that is only a little smaller, as under a strip of tabs, should keep the same zoom.
    let [width, height] = view.whole_cells().map(|cells| cells - cells / 8);
    [across(centre.x, left, right).min(width), across(centre.y, top, bottom).min(height)]
}

fn show_as_linked(
    link: On<LinkOpened>,
    (sheets, lens, window): (Res<Sheets>, Res<Lens>, Single<&Window>),
    mut settings: ResMut<Settings>,
    mut commands: Commands,
) {
    let Showing { generation, view, span, has_lens, has_kruse_names, is_running, .. } = link.showing;
    let lens_place = link.lens_place.clone().filter(|_| has_lens);
    if let Some(is_kruse) = has_kruse_names {
        settings.names = if is_kruse { Names::Kruse } else { Names::Ours };
    }
    if has_lens != lens.is_on {
        commands.trigger(LensAction::Toggle);
    }
    let generation = generation.unwrap_or(sheets.driver().destination());
    let scale = f64::from(window.scale_factor());
    // Turning the lens on stops the sheet and may zoom, so these come after it.
    commands.queue(move |world: &mut World| {
        let mut sheets = world.resource_mut::<Sheets>();
        let (tab, revision) = (sheets.shown().id(), sheets.sheet().revision());
        let ahead = generation.saturating_sub(sheets.driver().destination());
        if ahead > 0 {
            sheets.ask(Request::Move(Move::Forward(ahead)));
        }
        if let Some(place) = lens_place {
            sheets.ask(Request::PlaceLens(place));
        }
        world.resource_mut::<RunOnArrival>().0 = is_running.then_some((revision, generation));
        let mut camera = world.resource_mut::<View>();
        match view {
            Some(view) => {
                camera.stand_at(Viewpoint { pixels_per_cell: view.pixels_per_cell * scale, ..view });
                let wanted = camera.viewpoint();
                world.resource_mut::<LinkedView>().0 =
                    span.map(|span| Framing { tab, wanted, span, shown: wanted });
            }
            // A ship would be out of sight before anyone looked.
            None if (is_running || ahead > 0) && camera.follow != Follow::ViewerScript => {
                camera.follow = Follow::Pattern
            }
            None => {}
        }
    });
}

fn keep_span_in_sight(mut linked: ResMut<LinkedView>, mut view: ResMut<View>, sheets: Res<Sheets>) {
    let Some(framing) = &mut linked.0 else { return };
    if framing.tab != sheets.shown().id() || framing.shown != view.viewpoint() {
        linked.0 = None;
    } else if view.has_canvas() {
        let canvas = view.canvas.size().as_dvec2().to_array();
        let zoom = Zoom::at_most(framing.wanted.zoom_to_fit(framing.span, canvas));
        framing.shown.pixels_per_cell = zoom.pixels_per_cell();
        if zoom != view.zoom {
            view.stand_at(framing.shown);
        }
    }
}

fn run_on_arrival(mut sheets: ResMut<Sheets>, mut to_run: ResMut<RunOnArrival>) {
    let sheet = sheets.sheet();
    if let Some(goal) = to_run.0.take_if(|_| sheet.is_idle() && sheet.playback().goal().is_none())
        && goal == (sheet.revision(), sheet.generation())
    {
        sheets.ask(Request::Move(Move::Start));
    }
}
