//! The player: a pattern in someone else's web page, with no window and no Bevy.
//!
//! The element `<vivify-player>` is in `assets/player`. It sends a [`Request`] to a web worker, where a [`Player`]
//! answers with a [`Frame`]:
//!
//! 1. It carries out what the reader has done.
//! 2. [`playback`] lets the time pass, and runs the pattern for a few milliseconds.
//! 3. [`view`] moves the camera.
//! 4. [`paint`] makes the pixels, if anything has changed.

// The tests run it with no page to call it.
#![cfg_attr(test, allow(dead_code))]

mod camera;
#[cfg(target_family = "wasm")]
mod exports;
mod frame;
mod lens;
mod look;
mod paint;
mod playback;
mod showing;
mod source;
mod timeline;
mod view;

use serde::{Deserialize, Serialize};

use self::camera::{Camera, Screen};
use self::frame::{Action, Frame, Request};
use self::lens::{LEGIBLE_CELL, Lens};
use self::look::Look;
use self::paint::Pixel;
use self::playback::Playback;
use self::showing::Painted;
use self::source::Opened;
use self::view::{Guide, View};
use crate::engine::Stop;
use crate::formats::Behaviour;
use crate::model::pattern::Point;
use crate::teaching::lens::Unwatchable;

struct Player {
    opened: Opened,
    playback: Playback,
    /// `None` until the reader or the pattern moves the camera. Till then it is made anew for each size and generation.
    view: Option<View>,
    /// At the present generation, if the link has the lens on.
    lens: Option<Result<Lens, Unwatchable>>,
    /// Why it last had to pause.
    stop: Option<Stop>,
    look: Option<Look>,
    pixels: Vec<Pixel>,
    painted: Option<Painted>,
}

/// All that the reader has changed.
#[derive(Debug, Serialize, Deserialize)]
struct Place {
    generation: u128,
    is_playing: bool,
    notch: Option<usize>,
    view: Option<View>,
}

impl Player {
    fn new(opened: Opened) -> Self {
        let mut playback = Playback::new(&opened.document, opened.script.clone());
        playback.seek(opened.showing.generation.unwrap_or(opened.document.generation));
        playback.is_playing = opened.showing.is_running;
        Self {
            opened,
            playback,
            view: None,
            lens: None,
            stop: None,
            look: None,
            pixels: Vec::new(),
            painted: None,
        }
    }

    fn place(&self) -> Place {
        let Playback { ref timeline, is_playing, notch, .. } = self.playback;
        Place { generation: timeline.goal(), is_playing, notch, view: self.view }
    }

    fn resume(&mut self, Place { generation, is_playing, notch, view }: Place) {
        self.playback.seek(generation);
        (self.playback.is_playing, self.playback.notch, self.view) = (is_playing, notch, view);
    }

    fn rest(&mut self) {
        self.playback.timeline.rest();
        (self.painted, self.look) = (None, None);
    }

    fn frame(&mut self, request: &Request) -> Frame {
        // The time that it was paused for doesn't count.
        let played = if self.playback.is_playing { request.seconds } else { 0.0 };
        for &action in &request.actions {
            self.act(action, request.screen);
        }
        if played > 0.0 {
            self.keep_view(request.screen);
        }
        if let Err(stop) = self.playback.advance(played) {
            self.stop = Some(stop);
        }
        self.update_lens();

        let mut view = self.view_on(request.screen);
        let Playback { timeline, playhead, .. } = &mut self.playback;
        view.update(timeline.present(), playhead.as_mut(), request.screen, request.seconds);
        self.view = self.view.and(Some(view));
        self.show(view, request)
    }

    fn act(&mut self, action: Action, screen: Screen) {
        let camera = self.view_on(screen).camera;
        self.keep_view(screen);
        match action {
            Action::Toggle => self.playback.is_playing ^= true,
            Action::Step => self.step(),
            Action::Back => self.step_back(),
            Action::Reset => {
                self.playback.is_playing = false;
                self.playback.seek(self.opened.document.generation);
                (self.view, self.lens, self.stop) = (None, None, None);
            }
            Action::Speed(notch) => self.playback.notch = Some(notch),
            Action::Fit => {
                self.view = Some(View::fitting(self.playback.timeline.present(), camera.angle(), screen))
            }
            Action::Pan(points) => self.view = Some(View::held(camera.dragged(points))),
            Action::Zoom(factor, x, y) => self.view = Some(View::held(camera.zoomed(factor, [x, y]))),
        }
    }

    fn step(&mut self) {
        (self.playback.is_playing, self.stop) = (false, None);
        let next = match &mut self.lens {
            Some(Ok(lens)) => {
                self.stop = lens.forward().err();
                lens.position().generation
            }
            _ => self.playback.timeline.goal().saturating_add(1),
        };
        self.playback.seek(next);
    }

    fn step_back(&mut self) {
        (self.playback.is_playing, self.stop) = (false, None);
        let mut earlier = self.playback.timeline.goal().saturating_sub(1);
        if let Some(Ok(lens)) = &mut self.lens
            && lens.back()
        {
            earlier = lens.position().generation;
        }
        self.playback.seek(earlier);
    }

    /// Makes the lens anew whenever the pattern has gone on without it.
    fn update_lens(&mut self) {
        let timeline = &self.playback.timeline;
        let is_current =
            matches!(&self.lens, Some(Ok(lens)) if lens.position().generation == timeline.goal());
        // The lists know nothing of a script's pastes.
        let is_just_pasted =
            matches!(&self.lens, Some(Ok(lens)) if lens.is_between_generations() && timeline.has_pastes());
        if self.opened.showing.has_lens && (!is_current || is_just_pasted) {
            self.lens = timeline.has_arrived().then(|| Lens::new(timeline.present(), &self.opened));
        }
    }

    /// The first view is of the generation that it opens at, so it isn't settled on the way there.
    fn keep_view(&mut self, screen: Screen) {
        if self.playback.timeline.has_arrived() {
            self.view = Some(self.view_on(screen));
        }
    }

    fn view_on(&self, screen: Screen) -> View {
        self.view.unwrap_or_else(|| self.first_view(screen))
    }

    fn first_view(&self, screen: Screen) -> View {
        let Opened { document, script, showing, .. } = &self.opened;
        let present = self.playback.timeline.present();
        if let Some(view) = showing.view {
            let centre = Point::new(view.centre.0, view.centre.1);
            let zoom = view.zoom_to_fit(showing.span.unwrap_or([1; 2]), screen.in_points());
            return View::held(Camera::new(centre, [0.5; 2], zoom, 0.0, present.rule.tiling()));
        }
        let mut view = View::following(present, screen);
        if script.as_ref().is_some_and(|it| it.sets_camera() || it.has_text() || it.loops_at.is_some()) {
            view.guide = Guide::ViewerScript;
        } else if showing.has_lens && view.camera.zoom() < LEGIBLE_CELL {
            view = View::held(view.camera.zoomed(LEGIBLE_CELL / view.camera.zoom() * 1.001, [0.0; 2]));
        } else if matches!(document.facts.behaviour, Some(Behaviour::Gun { .. })) {
            // Following would show its gliders, and lose the gun.
            view = View::held(view.camera);
        }
        view
    }
}

#[cfg(test)]
mod tests;
