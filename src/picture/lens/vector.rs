//! A figure as SVG. Its words stay text, so they can be edited.

use std::io::{self, Write};

use super::shape::{DASHES, Figure, Outline, Shape, diamond_corners};
use crate::picture::svg::escaped;

pub(super) fn write(figure: &Figure, out: &mut dyn Write) -> io::Result<()> {
    let [width, height] = figure.size;
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="Hack, 'DejaVu Sans Mono', Menlo, 'Courier New', monospace">"#
    )?;
    writeln!(out, "<title>{}</title>", escaped(&figure.title))?;
    for (shape, colour) in &figure.shapes {
        let stroke = |outline, width| {
            format!(r#"{} fill="none" stroke="{colour}" stroke-width="{width:.1}""#, element(outline))
        };
        match *shape {
            Shape::Filled(outline) => writeln!(out, r#"<{} fill="{colour}"/>"#, element(outline)),
            Shape::Stroked { outline, width } => writeln!(out, "<{}/>", stroke(outline, width)),
            Shape::Dashed { outline, width } => {
                writeln!(
                    out,
                    r#"<{} stroke-dasharray="{} {}"/>"#,
                    stroke(outline, width),
                    DASHES[0],
                    DASHES[1]
                )
            }
            Shape::Text { ref text, start: [x, y], size } => writeln!(
                out,
                r#"<text x="{x:.1}" y="{y:.1}" font-size="{size:.1}" fill="{colour}">{}</text>"#,
                escaped(text)
            ),
        }?;
    }
    writeln!(out, "</svg>")
}

fn element(outline: Outline) -> String {
    match outline {
        Outline::Box { corner: [x, y], size: [width, height] } => {
            format!(r#"rect x="{x}" y="{y}" width="{width}" height="{height}""#)
        }
        Outline::Circle { centre: [x, y], radius } => {
            format!(r#"circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}""#)
        }
        Outline::Diamond { centre, radius } => {
            let corners = diamond_corners(centre, radius).map(|[x, y]| format!("{x:.1},{y:.1}"));
            format!(r#"polygon points="{}""#, corners.join(" "))
        }
    }
}
