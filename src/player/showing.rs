//! Making a frame from a player as it stands.

use super::Player;
use super::camera::{Camera, Screen};
use super::frame::{Colours, Frame, Label, Request};
use super::lens::Lens;
use super::look::Look;
use super::paint::paint;
use super::view::{View, script_scale};
use crate::engine::lists::Position;
use crate::model::pattern::Point;
use crate::model::{Moment, Viewpoint};
use crate::picture::Theme;
use crate::picture::theme::Colour;
use crate::support::text::{counted, excerpt, grouped, sentence};
use crate::viewer;

/// All that the last pixels, and what was drawn over them, depend on.
#[derive(PartialEq)]
pub(super) struct Painted {
    generation: u128,
    lens: Option<Position>,
    camera: Camera,
    screen: Screen,
    look: viewer::Look,
    /// Labels move with a script's clock, also between generations.
    label_seconds: Option<f64>,
}

impl Player {
    pub(super) fn show(&mut self, view: View, request: &Request) -> Frame {
        let (camera, screen) = (view.camera, request.screen);
        let mut look = self.take_look();
        let playhead = self.playback.playhead.as_ref();
        let (timeline, theme) = (&self.playback.timeline, look.theme);
        let present = timeline.present();
        let painted = Some(Painted {
            generation: present.generation,
            lens: self.lens().map(Lens::position),
            camera,
            screen,
            look: look.asked.clone(),
            label_seconds: playhead.filter(|it| !it.script().labels.is_empty()).map(|it| it.seconds()),
        });
        let is_painted = request.must_paint || painted != self.painted;
        let (mut marks, mut labels) = (Vec::new(), Vec::new());
        if is_painted {
            let in_lens = self.lens().and_then(|lens| lens.cells(camera, screen));
            let moment = Moment { pattern: in_lens.unwrap_or_else(|| present.pattern.clone()), ..*present };
            paint(&moment, camera, screen, &mut look, &mut self.pixels);
            if let Some(lens) = self.lens() {
                (marks, labels) = lens.overlay(camera, screen, theme);
            }
            labels.extend(self.labels(camera, screen, theme));
        }
        let frame = Frame {
            name: self.opened.document.name.as_deref().map_or("A pattern".into(), excerpt),
            readout: readout(present),
            progress: (!timeline.has_arrived())
                .then(|| format!("Running to generation {}…", grouped(timeline.goal()))),
            caption: playhead.and_then(|playhead| playhead.caption(present)),
            narration: self.lens().map(Lens::narration),
            notes: self.notes(),
            link: request.wants_link.then(|| self.link(camera)).flatten(),
            is_playing: self.playback.is_playing,
            is_moving: self.playback.is_playing || !timeline.has_arrived() || view.is_moving(),
            speed: self.playback.speed(),
            colours: Colours::new(theme, look.asked.caption.map(Colour)),
            size: self.opened.script.as_ref().map_or([None; 2], |script| script.size),
            place: serde_json::to_string(&self.place()).expect("a place is plain numbers"),
            is_painted,
            screen,
            marks,
            labels,
        };
        (self.look, self.painted) = (Some(look), painted);
        frame
    }

    fn lens(&self) -> Option<&Lens> {
        self.lens.as_ref()?.as_ref().ok()
    }

    /// The last look, unless the script now asks for another.
    fn take_look(&mut self) -> Look {
        let playhead = self.playback.playhead.as_ref();
        let asked = playhead.map(|it| it.script().look_at(it.seconds())).unwrap_or_default();
        let origin = playhead.map_or(Point::default(), |it| it.script().origin);
        let kept = self.look.take().filter(|look| look.asked == asked);
        kept.unwrap_or_else(|| Look::new(self.opened.theme, asked, origin, self.opened.document.rule))
    }

    fn labels(&self, camera: Camera, screen: Screen, theme: &Theme) -> Vec<Label> {
        let Some(playhead) = &self.playback.playhead else { return Vec::new() };
        let scale = script_scale(playhead, screen);
        let centre = camera.cells_to(Point::default()).map(|cells| -cells);
        let as_scripted =
            viewer::Camera { centre, zoom: camera.zoom() / scale, angle: camera.angle().to_degrees() };
        let place = |label: viewer::ShownLabel| {
            let at = camera.locate(Point::default(), label.point, screen);
            Label::scripted(label, at, scale, theme)
        };
        playhead.labels(self.playback.timeline.present(), &as_scripted).into_iter().map(place).collect()
    }

    fn notes(&self) -> Vec<String> {
        let mut notes = Vec::from_iter(self.stop.map(|stop| sentence(format!("it can't go on: {stop}"))));
        if let Some(Err(cause)) = &self.lens {
            notes.push(sentence(format!("the lens can't be shown: {cause}")));
        }
        notes.extend(self.opened.notes.iter().cloned());
        if self.opened.link.is_none() {
            notes.push(
                "This pattern is too large for a link, so it can't be opened in Vivify from here.".into(),
            );
        }
        notes
    }

    /// A link to what is shown, for the whole app.
    fn link(&self, camera: Camera) -> Option<String> {
        let mut link = self.opened.link.clone()?;
        let generation = self.playback.timeline.goal();
        if link.showing.generation.unwrap_or(self.opened.document.generation) != generation {
            link.lens_place = None;
        }
        link.showing.generation = (generation > self.opened.document.generation).then_some(generation);
        link.showing.is_running = self.playback.is_playing;
        if self.view.is_some_and(|view| view.is_held()) {
            let Point { x, y } = camera.cell();
            link.showing.span = None;
            link.showing.view = Some(Viewpoint { centre: (x, y), pixels_per_cell: camera.zoom() });
        }
        Some(link.address(""))
    }
}

fn readout(moment: &Moment) -> String {
    format!("Generation {} · {}", grouped(moment.generation), counted(moment.pattern.population(), "cell"))
}
