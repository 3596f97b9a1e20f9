//! Macrocell (`.mc`): a quadtree written out a node a line, children first. It is read as the tree
//! that it is, never cell by cell.

use std::io::{self, Write};

use rustc_hash::FxHashMap;

use super::comments::write_tagged_comments;
use super::draft::{Draft, out_of_reach};
use super::lines::Lines;
use super::{Document, Loss, ReadError};
use crate::pattern::node::{LEAF_LEVEL, Node, Rows};
use crate::pattern::{Pattern, Point};
use crate::text::{excerpt, grouped};

/// The deepest tree. Cells fit in 64 levels; the rest can only be empty space round them.
const DEEPEST: u8 = 255;
/// More than the largest file can hold of nodes that are all different.
const MOST_NODES: usize = 1 << 25;
/// The format's root has its south-east quarter at (0, 1), and a pattern's has it at (0, 0).
const ROOT_OFFSET: Point = Point::new(0, 1);

/// Markdown puts a backslash before `*` and `$`.
const LEAF_STARTS: [char; 4] = ['.', '*', '$', '\\'];

/// A square that a line describes.
#[derive(Clone)]
enum Square {
    /// Smaller than a pattern's leaf.
    Small([u16; 16]),
    Node(Node),
}

/// The first version differs in nothing but its number.
pub(super) fn is_first_line(text: &str) -> bool {
    text.starts_with("[M2]") || text.starts_with("[M1]")
}

pub(super) fn read(lines: &mut Lines, draft: &mut Draft) -> Result<(), ReadError> {
    let mut squares: Vec<(u8, Square)> = Vec::new();
    // In a whole file, every square but the root is used by a later one.
    let mut is_used = Vec::new();
    let mut has_begun = false;
    let mut last_frame = None;
    while let Some(line) = lines.next_line()? {
        let text = line.text();
        has_begun |= is_first_line(text);
        match line.directive() {
            _ if text.is_empty() || is_first_line(text) => {}
            _ if !has_begun => draft.leave_out(Loss::OtherText),
            Some(("R", rule)) => draft.set_rule(rule, line.number)?,
            Some(("G", generation)) => draft.set_generation(generation, &line)?,
            Some(("FRAMES", _)) => {
                draft.warn("The file is a recording. Only its last frame was read.");
                draft.leave_out(Loss::OtherPatterns);
            }
            Some(("FRAME", numbers)) => {
                last_frame =
                    Some(numbers.split_whitespace().nth(1).and_then(|root| root.parse::<usize>().ok()));
            }
            Some((tag, _)) => draft.tagged_comment(tag, &line),
            None if text.starts_with(LEAF_STARTS) || text.starts_with(|c: char| c.is_ascii_digit()) => {
                draft.meet_cells()?;
                if squares.len() == MOST_NODES {
                    return Err(
                        line.error(format!("there are more nodes than the limit of {}", grouped(MOST_NODES)))
                    );
                }
                let square = match text.starts_with(LEAF_STARTS) {
                    true => parse_leaf(text),
                    false => parse_branch(text, &squares, &mut is_used, draft),
                };
                squares.push(square.map_err(|cause| line.error(cause))?);
                is_used.push(false);
            }
            None => draft.skip_prose(&line, || line.error(not_a_node(text))),
        }
    }
    // A recording's last frame may repeat an earlier one, and then isn't the last node.
    squares.truncate(last_frame.flatten().unwrap_or(usize::MAX));
    let Some((level, root)) = squares.pop() else { return Ok(()) };
    if last_frame.is_none() && is_used[..squares.len()].contains(&false) {
        draft.warn("Some of the file's nodes are not part of the last one, so it may be cut off.");
        draft.leave_out(Loss::OtherPatterns);
    }
    drop(squares);
    let pattern = match root {
        Square::Node(root) if level > LEAF_LEVEL => Pattern::from_root(root, level, ROOT_OFFSET),
        small => centred(&rows_of(&small), level),
    };
    draft.document.pattern = pattern.ok_or_else(|| ReadError::new(out_of_reach()))?;
    Ok(())
}

fn not_a_node(text: &str) -> String {
    format!("“{}” is not a node, which is a leaf such as .*$..*$***$ or five numbers", excerpt(text))
}

fn parse_leaf(text: &str) -> Result<(u8, Square), String> {
    let mut rows = [0; 16];
    let (mut x, mut y) = (0, 0);
    for byte in text.bytes() {
        match byte {
            b'$' => (x, y) = (0, y + 1),
            b'.' => x += 1,
            b'\\' => {}
            b'*' if x < 8 && y < 8 => (rows[y], x) = (rows[y] | 1 << x, x + 1),
            b'*' => return Err("a leaf is at most 8 × 8 cells".into()),
            _ => return Err(not_a_node(text)),
        }
    }
    Ok((3, Square::Small(rows)))
}

fn parse_branch(
    text: &str,
    squares: &[(u8, Square)],
    is_used: &mut [bool],
    draft: &mut Draft,
) -> Result<(u8, Square), String> {
    let mut words = text.split_ascii_whitespace().map(str::parse::<usize>);
    let numbers: [_; 6] = std::array::from_fn(|_| words.next());
    let [Some(Ok(level)), Some(Ok(nw)), Some(Ok(ne)), Some(Ok(sw)), Some(Ok(se)), None] = numbers else {
        return Err(not_a_node(text));
    };
    let level = u8::try_from(level).ok().filter(|&level| level > 0);
    let level = level.ok_or_else(|| format!("a node's level must be from 1 to {DEEPEST}"))?;
    let mut children: [Square; 4] = std::array::from_fn(|_| Square::Node(Node::Empty));
    for (child, number) in children.iter_mut().zip([nw, ne, sw, se]).filter(|(_, number)| *number != 0) {
        *child = match squares.get(number - 1) {
            // In a multi-state file, the smallest nodes list their four cells' states.
            _ if level == 1 => {
                let mut rows = [0; 16];
                rows[0] = draft.is_alive(number.try_into().unwrap_or(u32::MAX))?.into();
                Square::Small(rows)
            }
            Some((child_level, square)) if *child_level == level - 1 => {
                is_used[number - 1] = true;
                square.clone()
            }
            Some((child_level, _)) => {
                return Err(format!("node {number} is of level {child_level}, not {}", level - 1));
            }
            None => return Err(format!("node {number} is used before it is defined")),
        };
    }
    Ok((level, join(children, level)))
}

fn join(children: [Square; 4], level: u8) -> Square {
    if level > LEAF_LEVEL {
        return Square::Node(Node::branch(children.map(|child| match child {
            Square::Node(node) => node,
            Square::Small(_) => unreachable!("the children's level has been checked"),
        })));
    }
    let half = 1 << (level - 1);
    let mut rows = Rows::default();
    for (at, child) in children.iter().enumerate() {
        rows[at / 2 * half..][..half]
            .iter_mut()
            .zip(rows_of(child))
            .for_each(|(row, part)| *row |= part << (at % 2 * half));
    }
    if level == LEAF_LEVEL {
        Square::Node(Node::leaf(rows))
    } else {
        Square::Small(std::array::from_fn(|y| rows[y] as u16))
    }
}

fn rows_of(square: &Square) -> Rows {
    match square {
        Square::Small(rows) => std::array::from_fn(|y| rows.get(y).copied().unwrap_or(0).into()),
        Square::Node(node) => *node.occupied(),
    }
}

fn centred(rows: &Rows, level: u8) -> Option<Pattern> {
    let edge = -(1 << (level - 1));
    Pattern::default()
        .with_leaves(vec![(Point::default(), Node::leaf(*rows))])
        .moved(Point::new(edge, edge) + ROOT_OFFSET)
}

pub(super) fn write(document: &Document, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "[M2] (vivify {})\n#R {}", env!("CARGO_PKG_VERSION"), document.rule)?;
    if document.generation != 0 {
        writeln!(out, "#G {}", document.generation)?;
    }
    write_tagged_comments(document, ["#N ", "#O ", "#C "], out)?;
    let pattern = document.pattern.shifted(Point::default() - ROOT_OFFSET);
    let (root, square) = pattern.root();
    let mut writer = Writer { out, lines: FxHashMap::default(), nodes: FxHashMap::default() };
    writer.node(root, square.level).map(drop)
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum NodeLine {
    Leaf([u8; 8]),
    Branch(u8, [u32; 4]),
}

struct Writer<'a> {
    out: &'a mut dyn Write,
    /// The number of each line written, so that equal squares are written once.
    lines: FxHashMap<NodeLine, u32>,
    nodes: FxHashMap<usize, u32>,
}

impl Writer<'_> {
    fn node(&mut self, node: &Node, level: u8) -> io::Result<u32> {
        if let Some(&number) = self.nodes.get(&node.identity()) {
            return Ok(number);
        }
        let number = match node {
            Node::Empty => 0,
            Node::Leaf { .. } | Node::Layered { .. } => self.part_of_leaf(node.occupied(), 0, 0, level)?,
            Node::Branch(..) => {
                self.branch(level, |writer, at| writer.node(&node.children()[at], level - 1))?
            }
        };
        if node.is_shared() {
            self.nodes.insert(node.identity(), number);
        }
        Ok(number)
    }

    fn part_of_leaf(&mut self, rows: &Rows, x: usize, y: usize, level: u8) -> io::Result<u32> {
        if level == 3 {
            return self.line(NodeLine::Leaf(std::array::from_fn(|row| (rows[y + row] >> x) as u8)));
        }
        let half = 1 << (level - 1);
        self.branch(level, |writer, at| {
            writer.part_of_leaf(rows, x + at % 2 * half, y + at / 2 * half, level - 1)
        })
    }

    fn branch(
        &mut self,
        level: u8,
        mut child: impl FnMut(&mut Self, usize) -> io::Result<u32>,
    ) -> io::Result<u32> {
        let children = [child(self, 0)?, child(self, 1)?, child(self, 2)?, child(self, 3)?];
        self.line(NodeLine::Branch(level, children))
    }

    fn line(&mut self, line: NodeLine) -> io::Result<u32> {
        if let Some(&number) = self.lines.get(&line) {
            return Ok(number);
        }
        match line {
            NodeLine::Leaf([0, 0, 0, 0, 0, 0, 0, 0]) | NodeLine::Branch(_, [0, 0, 0, 0]) => return Ok(0),
            NodeLine::Leaf(rows) => {
                let mut text = Vec::with_capacity(80);
                for &row in &rows[..rows.iter().rposition(|&row| row != 0).map_or(0, |last| last + 1)] {
                    text.extend(
                        (0..8 - row.leading_zeros()).map(|x| if row >> x & 1 == 1 { b'*' } else { b'.' }),
                    );
                    text.push(b'$');
                }
                text.push(b'\n');
                self.out.write_all(&text)?;
            }
            NodeLine::Branch(level, [nw, ne, sw, se]) => writeln!(self.out, "{level} {nw} {ne} {sw} {se}")?,
        }
        let number = self.lines.len() as u32 + 1;
        self.lines.insert(line, number);
        Ok(number)
    }
}
