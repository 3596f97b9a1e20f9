//! Von Neumann's 29-state rule, and Nobili's and Hutton's variants of it.
//!
//! They are written as code, from their published descriptions and from what Golly is seen to do with them. Each is
//! turned into a tree, and from then on runs as any rule file does.

mod appearance;
mod cell;
mod inputs;
mod rules;

use cell::{Cell, Direction};
use inputs::{Link, Surroundings};

use super::tree::{RuleTree, TreeBuilder};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum VonNeumannRule {
    Jvn29,
    Nobili32,
    Hutton32,
}

impl VonNeumannRule {
    /// In any case, and with the names that older files use.
    pub(super) fn named(name: &str) -> Option<Self> {
        match &name.to_ascii_lowercase()[..] {
            "jvn29" | "jvn-29" => Some(Self::Jvn29),
            "nobili32" | "jvn-32" => Some(Self::Nobili32),
            "hutton32" | "modjvn-32" => Some(Self::Hutton32),
            _ => None,
        }
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Jvn29 => "JvN29",
            Self::Nobili32 => "Nobili32",
            Self::Hutton32 => "Hutton32",
        }
    }

    fn states(self) -> u8 {
        if self == Self::Jvn29 { 29 } else { 32 }
    }

    fn cells(self) -> impl Iterator<Item = Cell> {
        (0..self.states()).map(Cell::from_state)
    }

    fn next(self, cell: Cell, around: &Surroundings) -> Cell {
        match self {
            Self::Jvn29 => rules::jvn29(cell, around),
            Self::Nobili32 => rules::nobili32(cell, around),
            Self::Hutton32 => rules::hutton32(cell, around),
        }
    }

    pub(super) fn tree(self) -> RuleTree {
        let mut builder = TreeBuilder::new(self.states().into());
        let alone = Surroundings { links: [Link::Nothing; 4], ahead: Cell::Ground };
        let root = self.cells().map(|cell| self.branch(cell, alone, &Direction::ALL, &mut builder)).collect();
        // East, north, west and south, as indices into `AROUND`.
        builder.finish(root, vec![4, 1, 3, 6])
    }

    /// The part of the tree that looks at the `unseen` sides of a cell, given what is `known` of the others.
    fn branch(self, cell: Cell, known: Surroundings, unseen: &[Direction], builder: &mut TreeBuilder) -> u32 {
        let &[side, ref later @ ..] = unseen else { return self.next(cell, &known).state().into() };
        let is_ahead =
            self == Self::Hutton32 && matches!(cell, Cell::Arrow(arrow) if arrow.direction == side);
        // Most of a neighbour's states look the same to the cell, and share a branch.
        let mut built: Vec<(Link, u32)> = Vec::with_capacity(self.states().into());
        let mut branches = Vec::with_capacity(self.states().into());
        for neighbour in self.cells() {
            let link = Link::to(neighbour, side);
            if let Some(&(_, branch)) = built.iter().find(|earlier| earlier.0 == link && !is_ahead) {
                branches.push(branch);
                continue;
            }
            let mut around = Surroundings { ahead: if is_ahead { neighbour } else { known.ahead }, ..known };
            around.links[side as usize] = link;
            let branch = self.branch(cell, around, later, builder);
            built.push((link, branch));
            branches.push(branch);
        }
        builder.add_node(branches)
    }
}
