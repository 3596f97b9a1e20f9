//! SVG, in which a unit is a texel.

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::io::{self, Write};

use super::Theme;
use super::canvas::Canvas;
use crate::formats::Document;
use crate::text::printable;

/// Beyond this many dots, no viewer would open the file.
const MOST_DOTS: usize = 2_000_000;

pub(super) fn write(
    document: &Document,
    canvas: &Canvas,
    theme: &Theme,
    out: &mut dyn Write,
) -> io::Result<()> {
    // One path for each of a few shades.
    let mut paths: BTreeMap<u8, String> = BTreeMap::new();
    let mut dots = 0;
    document.pattern.for_each_texel(canvas.level, canvas.texels, |texel, look| {
        dots += 1;
        if dots <= MOST_DOTS {
            let at = texel - canvas.texels.corner();
            let _ = write!(paths.entry(look.coverage | 7).or_default(), "M{} {}h1v1h-1z", at.x, at.y);
        }
    });
    if dots > MOST_DOTS {
        return Err(io::Error::other("an SVG holds at most 2,000,000 dots; PNG would do"));
    }

    let (columns, rows) = (canvas.texels.width(), canvas.texels.height());
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="{}" viewBox="0 0 {columns} {rows}" shape-rendering="crispEdges">"#,
        canvas.width, canvas.height
    )?;
    if let Some(name) = &document.name {
        writeln!(out, "<title>{}</title>", escaped(name))?;
    }
    if !document.comments.is_empty() {
        writeln!(out, "<desc>{}</desc>", escaped(&document.comments.join(" ")))?;
    }
    writeln!(out, r#"<rect width="{columns}" height="{rows}" fill="{}"/>"#, theme.background)?;
    for (coverage, path) in paths {
        writeln!(out, r#"<path fill="{}" d="{path}"/>"#, theme.shade(coverage))?;
    }
    if canvas.has_grid_lines {
        let lines: String = (1..columns)
            .map(|x| format!("M{x} 0v{rows}"))
            .chain((1..rows).map(|y| format!("M0 {y}h{columns}")))
            .collect();
        writeln!(
            out,
            r#"<path stroke="{}" stroke-width="{:.4}" d="{lines}"/>"#,
            theme.grid_line,
            1.0 / canvas.scale as f64
        )?;
    }
    writeln!(out, "</svg>")
}

pub(super) fn escaped(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
