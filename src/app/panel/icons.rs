//! Icons, drawn as lines so that they are sharp at any scale. Each is laid out on a square from −7 to 7.

use std::f32::consts::TAU;

use bevy_egui::egui::{Color32, Painter, Pos2, Shape, Stroke, vec2};

#[derive(Clone, Copy)]
pub(super) enum Icon {
    Play,
    Pause,
    Step,
    Back,
    Reset,
    Undo,
    Redo,
    Pencil,
    Line,
    Rectangle,
    Ruler,
    Marquee,
    Hand,
    Dropper,
    Dice,
    Plus,
    Fit,
    Lens,
    Panel,
    Close,
    Lasso,
    Label,
    Rotate,
    FlipAcross,
    FlipDown,
    Copy,
    Bin,
}

pub(super) fn paint(icon: Icon, painter: &Painter, centre: Pos2, colour: Color32) {
    let place = |points: &[(f32, f32)]| points.iter().map(|&(x, y)| centre + vec2(x, y)).collect::<Vec<_>>();
    let line = |points: &[(f32, f32)]| _ = painter.add(Shape::line(place(points), Stroke::new(1.5, colour)));
    let outline =
        |points: &[(f32, f32)]| _ = painter.add(Shape::closed_line(place(points), Stroke::new(1.5, colour)));
    let solid =
        |points: &[(f32, f32)]| _ = painter.add(Shape::convex_polygon(place(points), colour, Stroke::NONE));
    let corners = [(1.0, 1.0), (-1.0, 1.0), (1.0, -1.0), (-1.0, -1.0)];
    let bar = |left: f32, right: f32| solid(&[(left, -5.5), (right, -5.5), (right, 5.5), (left, 5.5)]);
    match icon {
        Icon::Play => solid(&[(-4.5, -6.0), (6.0, 0.0), (-4.5, 6.0)]),
        Icon::Pause => [-5.0, 1.5].into_iter().for_each(|left| bar(left, left + 3.5)),
        Icon::Step => {
            solid(&[(-5.5, -5.5), (3.0, 0.0), (-5.5, 5.5)]);
            bar(3.5, 5.5);
        }
        Icon::Back => {
            solid(&[(5.5, 5.5), (-3.0, 0.0), (5.5, -5.5)]);
            bar(-5.5, -3.5);
        }
        Icon::Reset => {
            let arc: Vec<_> = (0..=16)
                .map(|step| TAU * (0.6 + 0.05 * step as f32))
                .map(|angle| (5.8 * angle.cos(), 5.8 * angle.sin()))
                .collect();
            line(&arc);
            solid(&[(-7.0, -6.5), (-1.5, -1.5), (-7.0, -1.0)]);
        }
        Icon::Undo | Icon::Redo => {
            let way = if matches!(icon, Icon::Undo) { 1.0 } else { -1.0 };
            let bend = (0..=8)
                .map(|step| TAU * step as f32 / 16.0)
                .map(|at| (2.0 + 4.2 * at.sin(), 1.5 - 4.2 * at.cos()));
            let shaft = [(-6.0, -2.7)].into_iter().chain(bend).chain([(-2.0, 5.7)]);
            line(&shaft.map(|(x, y)| (way * x, y)).collect::<Vec<_>>());
            line(&[(-2.8 * way, -6.2), (-6.3 * way, -2.7), (-2.8 * way, 0.8)]);
        }
        Icon::Pencil => {
            outline(&[(-6.0, 6.0), (-5.2, 2.2), (3.4, -6.4), (6.4, -3.4), (-2.2, 5.2)]);
            line(&[(1.4, -4.4), (4.4, -1.4)]);
        }
        Icon::Line => line(&[(-6.0, 6.0), (6.0, -6.0)]),
        Icon::Rectangle => outline(&[(-6.5, -4.5), (6.5, -4.5), (6.5, 4.5), (-6.5, 4.5)]),
        Icon::Ruler => {
            outline(&[(-7.0, -3.5), (7.0, -3.5), (7.0, 3.5), (-7.0, 3.5)]);
            [-3.5, 0.0, 3.5].into_iter().for_each(|x| line(&[(x, -3.5), (x, 0.5)]));
        }
        Icon::Marquee => {
            corners
                .iter()
                .for_each(|&(x, y)| line(&[(6.0 * x, 3.5 * y), (6.0 * x, 6.0 * y), (3.5 * x, 6.0 * y)]));
            for side in [-6.0, 6.0] {
                line(&[(side, -1.5), (side, 1.5)]);
                line(&[(-1.5, side), (1.5, side)]);
            }
        }
        Icon::Hand => {
            [(-2.5, -5.5), (0.3, -7.0), (3.0, -6.0), (5.6, -3.5)]
                .into_iter()
                .for_each(|(x, top)| line(&[(x, top), (x, 1.0)]));
            solid(&[(-3.3, 0.0), (6.4, 0.0), (6.0, 4.5), (3.5, 7.0), (-1.0, 7.0), (-3.3, 4.5)]);
            line(&[(-6.5, 0.0), (-2.0, 5.5)]);
        }
        Icon::Dropper => {
            line(&[(0.2, -3.2), (-5.2, 2.2), (-6.2, 6.2), (-2.2, 5.2), (3.2, -0.2)]);
            line(&[(-1.4, -5.0), (5.0, 1.4)]);
            solid(&[(0.4, -3.6), (3.8, -7.0), (6.0, -6.8), (6.8, -6.0), (7.0, -3.8), (3.6, -0.4)]);
        }
        Icon::Dice => {
            outline(&[(-6.0, -6.0), (6.0, -6.0), (6.0, 6.0), (-6.0, 6.0)]);
            [-2.8, 0.0, 2.8]
                .into_iter()
                .for_each(|at| _ = painter.circle_filled(centre + vec2(at, -at), 1.2, colour));
        }
        Icon::Plus => [(5.5, 0.0), (0.0, 5.5)].into_iter().for_each(|(x, y)| line(&[(-x, -y), (x, y)])),
        Icon::Fit => {
            corners
                .iter()
                .for_each(|&(x, y)| line(&[(6.5 * x, 2.5 * y), (6.5 * x, 6.5 * y), (2.5 * x, 6.5 * y)]));
            solid(&[(-2.0, -2.0), (2.0, -2.0), (2.0, 2.0), (-2.0, 2.0)]);
        }
        // A cell with a question in it.
        Icon::Lens => {
            outline(&[(-7.0, -7.0), (7.0, -7.0), (7.0, 7.0), (-7.0, 7.0)]);
            line(&[
                (-2.4, -1.8),
                (-1.7, -3.4),
                (0.0, -4.0),
                (1.8, -3.4),
                (2.4, -1.8),
                (1.6, -0.4),
                (0.0, 0.5),
                (0.0, 1.8),
            ]);
            painter.circle_filled(centre + vec2(0.0, 4.0), 1.0, colour);
        }
        Icon::Lasso => {
            let around = (0..16).map(|step| TAU * step as f32 / 16.0);
            outline(&around.map(|angle| (6.5 * angle.cos(), 4.0 * angle.sin() - 2.0)).collect::<Vec<_>>());
            line(&[(-3.5, 1.5), (-2.0, 4.0), (-4.5, 7.0)]);
        }
        Icon::Label => {
            line(&[(-5.0, -3.5), (-5.0, -5.5), (5.0, -5.5), (5.0, -3.5)]);
            line(&[(0.0, -5.5), (0.0, 6.0)]);
        }
        Icon::Rotate => {
            outline(&[(-6.5, -1.0), (1.0, -1.0), (1.0, 6.5), (-6.5, 6.5)]);
            line(&[(-2.5, -5.5), (1.0, -5.5), (3.8, -4.3), (5.0, -1.5), (5.0, 0.5)]);
            solid(&[(2.4, 0.0), (7.6, 0.0), (5.0, 3.5)]);
        }
        Icon::FlipAcross | Icon::FlipDown => {
            let turned = |points: [(f32, f32); 3]| {
                points.map(|(x, y)| if matches!(icon, Icon::FlipDown) { (y, x) } else { (x, y) })
            };
            solid(&turned([(-1.5, -6.0), (-1.5, 6.0), (-7.0, 6.0)]));
            outline(&turned([(2.0, -4.0), (6.3, 5.3), (2.0, 5.3)]));
        }
        Icon::Copy => {
            outline(&[(-2.5, -2.5), (6.0, -2.5), (6.0, 6.5), (-2.5, 6.5)]);
            line(&[(-6.0, 3.0), (-6.0, -6.0), (2.5, -6.0)]);
        }
        Icon::Bin => {
            line(&[(-6.0, -4.0), (6.0, -4.0)]);
            line(&[(-2.0, -4.0), (-2.0, -6.5), (2.0, -6.5), (2.0, -4.0)]);
            line(&[(-4.5, -4.0), (-3.7, 6.5), (3.7, 6.5), (4.5, -4.0)]);
        }
        Icon::Panel => {
            outline(&[(-7.0, -5.5), (7.0, -5.5), (7.0, 5.5), (-7.0, 5.5)]);
            bar(2.0, 7.0);
        }
        Icon::Close => [-4.0, 4.0].into_iter().for_each(|y| line(&[(-4.0, y), (4.0, -y)])),
    }
}
