//! Pictures as a script directs them: through its camera, in its colours, and with its labels and captions.
//!
//! The cells are drawn on an ordinary [`Canvas`](super::canvas::Canvas) that covers the view, which is then scaled and
//! turned into place.

mod frame;
mod raster;
mod text;
mod timing;
mod vector;

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use frame::Frame;
use timing::Timing;

use super::animation::{Gif, check_length};
use super::canvas::{Canvas, check_size};
use super::{PictureFormat, Style};
use crate::engine::{Options, Universe};
use crate::formats::{Document, WriteError, write_atomically};
use crate::model::Moment;
use crate::model::pattern::Rect;
use crate::support::progress::Progress;
use crate::viewer::{Camera, Look, Playhead, Scene, ViewerScript};

/// The view's size in pixels, unless the script has `WIDTH` or `HEIGHT`.
const USUAL_SIZE: [f64; 2] = [800.0, 600.0];

/// A script, and what the user has chosen in spite of it. A [`Style`]'s area, scale, frames and step always win.
pub(crate) struct Direction {
    /// At the generation that the picture starts with.
    pub(crate) playhead: Playhead,
    pub(crate) keeps_theme: bool,
    pub(crate) longest_side: Option<u32>,
    pub(crate) frames_per_second: Option<u32>,
}

/// Where the camera is, for the whole picture.
enum Framing {
    /// Where the script says, in a view of this size. The picture is `magnification` times as large.
    Scripted { size: [f64; 2], magnification: f64 },
    /// As in a picture without a script.
    Fixed { size: [f64; 2], camera: Camera },
}

impl Direction {
    #[cfg_attr(not(feature = "window"), allow(dead_code))]
    pub(crate) fn new(playhead: Playhead) -> Self {
        Self { playhead, keeps_theme: false, longest_side: None, frames_per_second: None }
    }

    /// Writes the kind of picture that the file's extension names.
    pub(crate) fn save(
        mut self,
        document: &Document,
        style: &Style,
        path: &Path,
        progress: &Progress,
    ) -> Result<(), WriteError> {
        let (format, start) = (PictureFormat::of_path(path)?, document.moment());
        let look = self.look(self.script().look_at(self.playhead.seconds()));
        if !self.needs_scenes(format) && look.major_interval().is_none() {
            return super::save(document, &styled(style, &look), path, progress);
        }
        write_atomically(path, progress, |out| {
            if format == PictureFormat::Gif {
                return self.write_gif(&start, style, progress, out);
            }
            let framing = self.framing(start.rule.tiling().extent(&start.pattern), &start, style)?;
            let frame = self.frame(&framing, &start, style)?;
            match format {
                PictureFormat::Svg => vector::write(&frame, document, out),
                _ => raster::write_png(&frame, &start, out),
            }
        })
    }

    fn script(&self) -> &Arc<ViewerScript> {
        self.playhead.script()
    }

    fn has_view(&self) -> bool {
        let script = self.script();
        script.sets_camera() || script.has_text() || script.size != [None; 2]
    }

    /// Whether the script asks for more than a plain picture in its colours.
    fn needs_scenes(&self, format: PictureFormat) -> bool {
        let script = self.script();
        let directs_time = script.sets_speed() || script.length().is_some() || !script.pastes.is_empty();
        self.has_view() || format == PictureFormat::Gif && directs_time
    }

    fn look(&self, look: Look) -> Look {
        let Look { has_grid, major_every, .. } = look;
        if self.keeps_theme { Look { has_grid, major_every, ..Look::default() } } else { look }
    }

    /// `extent` is the part of the page that the cells cover.
    fn framing(&self, extent: Option<Rect>, start: &Moment, style: &Style) -> io::Result<Framing> {
        if style.area.is_some() || !self.has_view() {
            let canvas = Canvas::around(extent, &start.rule, style)?;
            return Ok(Framing::Fixed {
                size: [canvas.width as f64, canvas.height as f64],
                camera: canvas.camera(),
            });
        }
        let size = match self.script().size.map(|side| side.map(f64::from)) {
            [Some(width), Some(height)] => [width, height],
            [Some(width), None] => [width, (width * USUAL_SIZE[1] / USUAL_SIZE[0]).round()],
            [None, Some(height)] => [(height * USUAL_SIZE[0] / USUAL_SIZE[1]).round(), height],
            [None, None] => USUAL_SIZE,
        };
        let magnification = self.longest_side.map_or(1.0, |side| f64::from(side) / size[0].max(size[1]));
        let framing = Framing::Scripted { size, magnification };
        check_size(framing.pixels().map(|side| side as u128))?;
        Ok(framing)
    }

    fn frame(&mut self, framing: &Framing, shown: &Moment, style: &Style) -> io::Result<Frame> {
        let (camera, magnification) = match *framing {
            Framing::Fixed { camera, .. } => (camera, 1.0),
            Framing::Scripted { size, magnification } => {
                let camera = self.playhead.camera(shown, size);
                (Camera { zoom: style.scale.map_or(camera.zoom, f64::from), ..camera }, magnification)
            }
        };
        let scene = self.playhead.scene(shown, camera);
        let scene = Scene { look: self.look(scene.look), ..scene };
        let style = styled(style, &scene.look);
        Frame::new(&scene, self.script().origin, &shown.rule, &style, framing.pixels(), magnification)
    }

    fn write_gif(
        &mut self,
        start: &Moment,
        style: &Style,
        progress: &Progress,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let timing = Timing::plan(&self.playhead, start, style, self.frames_per_second, progress)?;
        let (script, tiling) = (Arc::clone(self.script()), start.rule.tiling());
        let mut extent = tiling.extent(&start.pattern);
        if style.area.is_none() && !self.has_view() {
            play(&script, &timing, start, progress, |_, shown| {
                extent = tiling.extent(&shown.pattern).into_iter().chain(extent).reduce(Rect::union);
                Ok(())
            })?;
        }
        let framing = self.framing(extent, start, style)?;
        check_length(framing.pixels(), timing.frames)?;
        let timed = Style { frames_per_second: timing.frames_per_second, ..*style };
        let mut gif = Gif::new(out, framing.pixels(), &[], &timed)?;
        play(&script, &timing, start, progress, |seconds, shown| {
            self.playhead.play_to(seconds);
            let (palette, indices) = raster::indexed(&self.frame(&framing, shown, style)?, shown)?;
            gif.add_with_palette(indices, Some(palette))
        })?;
        gif.finish()
    }
}

impl Framing {
    fn pixels(&self) -> [usize; 2] {
        match *self {
            Self::Scripted { size, magnification } => {
                size.map(|side| (side * magnification).round().max(1.0) as usize)
            }
            Self::Fixed { size, .. } => size.map(|side| side as usize),
        }
    }
}

fn styled(style: &Style, look: &Look) -> Style {
    Style {
        theme: style.theme.with_look(look),
        grid_lines: style.grid_lines && look.has_grid != Some(false),
        ..*style
    }
}

/// Runs the pattern, calling `show` with each frame's time in the script.
fn play(
    script: &ViewerScript,
    timing: &Timing,
    start: &Moment,
    progress: &Progress,
    mut show: impl FnMut(f64, &Moment) -> io::Result<()>,
) -> io::Result<()> {
    let mut universe = Universe::at(start.clone(), Options::default());
    for frame in 0..timing.frames {
        if progress.is_cancelled() {
            return Err(io::Error::other("it was cancelled"));
        }
        let (seconds, generation) = timing.of_frame(frame, script);
        let generations = generation.saturating_sub(universe.generation());
        script
            .pastes
            .advance(&mut universe, generations, &progress.quiet(), None)
            .map_err(io::Error::other)?;
        progress.report(f64::from(frame) / f64::from(timing.frames));
        show(seconds, &universe.moment())?;
    }
    Ok(())
}
