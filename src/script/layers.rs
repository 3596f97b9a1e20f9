//! A script's layers. Each shows a grid, and clones show the same one.

use rustc_hash::FxHashMap;

use super::error::CallError;
use super::grid::LayerGrid;
use super::host::{Host, LayerId, LayerUpdate};
use crate::editor::TabId;
use crate::editor::sheet::Revised;
use crate::model::Viewpoint;

/// The layers that a script may add to those that it started with.
const MOST_ADDED: usize = 9;

pub(super) const HOME_VIEW: Viewpoint = Viewpoint { centre: (0, 0), pixels_per_cell: 16.0 };

pub(crate) struct Layers {
    layers: Vec<Layer>,
    current: usize,
    /// The current layer's grid. It is kept apart from the others, since nearly every call needs it.
    pub(super) grid: LayerGrid,
    /// The other grids that the script has used, each by the id of its first layer.
    others: FxHashMap<LayerId, LayerGrid>,
    /// What was last sent of each grid, with its revision then.
    sent: FxHashMap<LayerId, (u64, Revised)>,
    added: u64,
    most: usize,
}

#[derive(Clone)]
pub(super) struct Layer {
    pub(super) id: LayerId,
    grid: LayerId,
    /// Its name, unless its notes give one.
    title: String,
    pub(super) view: Viewpoint,
    /// How often the script has moved the view, and how many of those moves the window has been sent.
    pub(super) view_changes: u64,
    pub(super) view_changes_sent: u64,
    pub(super) step: StepSize,
    /// The algorithm that the script asked for. It changes nothing but what `getalgo` says.
    pub(super) algorithm: Option<&'static str>,
    /// The colours that the script asked for, by state. They change nothing but what `getcolors` says.
    pub(super) colours: FxHashMap<u8, [u8; 3]>,
}

/// A step is base^exponent generations, or 1 if the exponent is negative.
#[derive(Clone, Copy)]
pub(super) struct StepSize {
    /// `None` for the algorithm's default.
    pub(super) base: Option<i64>,
    pub(super) exponent: i64,
}

impl StepSize {
    pub(super) const DEFAULT: Self = Self { base: None, exponent: 0 };
}

impl Layer {
    fn new(id: LayerId, title: String, view: Option<Viewpoint>) -> Self {
        Self {
            id,
            grid: id,
            title,
            view: view.unwrap_or(HOME_VIEW),
            view_changes: 0,
            view_changes_sent: 0,
            step: StepSize::DEFAULT,
            algorithm: None,
            colours: FxHashMap::default(),
        }
    }

    pub(super) fn set_view(&mut self, view: Viewpoint) {
        self.view = view;
        self.view_changes += 1;
    }
}

impl Layers {
    /// A single layer that is no tab.
    pub(crate) fn one(grid: LayerGrid) -> Self {
        let file_name = grid.path.as_deref().and_then(|path| path.file_name());
        let title = file_name.map_or("untitled".into(), |name| name.to_string_lossy().into_owned());
        Self::new(vec![Layer::new(LayerId::Added(0), title, None)], 0, grid)
    }

    /// The tabs with their titles. `grid` and `view` are those of the current one.
    pub(super) fn of_tabs(
        tabs: Vec<(TabId, String)>,
        current: usize,
        grid: LayerGrid,
        view: Option<Viewpoint>,
    ) -> Self {
        let layers = tabs.into_iter().map(|(id, title)| Layer::new(LayerId::Tab(id), title, view));
        Self::new(layers.collect(), current, grid)
    }

    fn new(layers: Vec<Layer>, current: usize, grid: LayerGrid) -> Self {
        let most = layers.len() + MOST_ADDED;
        Self {
            layers,
            current,
            grid,
            others: FxHashMap::default(),
            sent: FxHashMap::default(),
            added: 0,
            most,
        }
    }

    pub(super) fn count(&self) -> usize {
        self.layers.len()
    }

    pub(super) fn most(&self) -> usize {
        self.most
    }

    pub(super) fn position(&self) -> usize {
        self.current
    }

    pub(super) fn current(&mut self) -> &mut Layer {
        &mut self.layers[self.current]
    }

    /// Changes whenever the current layer has other cells than before.
    pub(super) fn revision(&self) -> (LayerId, u64) {
        (self.layers[self.current].grid, self.grid.revision())
    }

    pub(super) fn check_index(&self, index: i64) -> Result<usize, CallError> {
        let position = usize::try_from(index).ok().filter(|&position| position < self.count());
        position.ok_or_else(|| format!("there is no layer {index}").into())
    }

    pub(super) fn name(&self, position: usize) -> String {
        let layer = &self.layers[position];
        let is_current = layer.grid == self.layers[self.current].grid;
        let grid = if is_current { Some(&self.grid) } else { self.others.get(&layer.grid) };
        grid.and_then(|grid| grid.notes.name.clone()).unwrap_or_else(|| layer.title.clone())
    }

    pub(super) fn switch_to(&mut self, position: usize, host: &mut dyn Host) -> Result<(), CallError> {
        let (old, new) = (self.layers[self.current].grid, self.layers[position].grid);
        if old != new {
            let grid = match (self.others.remove(&new), new) {
                (Some(grid), _) => grid,
                (None, LayerId::Added(_)) => unreachable!("an added layer has a grid from the start"),
                (None, LayerId::Tab(tab)) => {
                    let (grid, view) = host.fetch(tab)?;
                    self.layers[position].view = view.unwrap_or(HOME_VIEW);
                    grid
                }
            };
            self.others.insert(old, std::mem::replace(&mut self.grid, grid));
        }
        self.current = position;
        Ok(())
    }

    /// Adds a layer after the current one, and makes it current. Without a grid of its own it is a clone.
    pub(super) fn add(&mut self, grid: Option<LayerGrid>) -> Result<(), CallError> {
        if self.count() >= self.most {
            return Err(format!("there can be no more than {} layers", self.most).into());
        }
        self.added += 1;
        let id = LayerId::Added(self.added);
        let mut layer = Layer { id, view_changes: 1, view_changes_sent: 0, ..self.current().clone() };
        if let Some(grid) = grid {
            self.others.insert(layer.grid, std::mem::replace(&mut self.grid, grid));
            (layer.grid, layer.title) = (id, "untitled".into());
        }
        self.current += 1;
        self.layers.insert(self.current, layer);
        Ok(())
    }

    /// Removes the current layer. The one before it becomes current, or else the one after.
    pub(super) fn remove(&mut self, host: &mut dyn Host) -> Result<(), CallError> {
        if self.count() == 1 {
            return Err("the only layer can't be deleted".into());
        }
        let position = self.current;
        self.switch_to(position.checked_sub(1).unwrap_or(1), host)?;
        let grid = self.layers.remove(position).grid;
        self.current = position.saturating_sub(1);
        if self.layers.iter().all(|layer| layer.grid != grid) {
            self.others.remove(&grid);
            self.sent.remove(&grid);
        }
        Ok(())
    }

    /// Moves the current layer.
    pub(super) fn move_to(&mut self, position: usize) {
        let layer = self.layers.remove(self.current);
        self.layers.insert(position, layer);
        self.current = position;
    }

    pub(super) fn updates(&mut self) -> Vec<LayerUpdate> {
        let current = (self.layers[self.current].grid, &mut self.grid);
        for (id, grid) in self.others.iter_mut().map(|(id, grid)| (*id, grid)).chain([current]) {
            match self.sent.get_mut(&id) {
                Some((revision, sent)) if *revision == grid.revision() => {
                    (sent.notes, sent.selection) = (grid.notes.clone(), grid.selection);
                }
                _ => drop(self.sent.insert(id, (grid.revision(), grid.revised()))),
            }
        }
        for layer in &mut self.layers {
            layer.view_changes_sent = layer.view_changes;
        }
        let update = |layer: &Layer| LayerUpdate {
            id: layer.id,
            contents: self.sent.get(&layer.grid).map(|(_, sent)| sent.clone()),
            view: layer.view,
            view_changes: layer.view_changes,
        };
        self.layers.iter().map(update).collect()
    }
}
