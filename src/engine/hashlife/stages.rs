//! The three stages that compute the results of a batch of nodes from the results of smaller ones.
//!
//! For each node of the batch:
//!
//! 1. Split it into nine overlapping nodes of half the side, and compute their results.
//! 2. Join those nine results into four overlapping nodes, and compute their results.
//! 3. Join those four results. That is the node's own result.
//!
//! Stages 1 and 2 each cover half of the generations. If the jump is too short to need both, stage 2 takes the four
//! nodes' central squares as they are.

use super::jump::{Jump, NodeKind, Task, claim};
use super::leaf::Leaf;
use super::nodes::{Buffers, Nodes};
use super::store::Needs;
use super::table::{EMPTY, NodeId};
use super::team::Halt;

impl<L: Leaf> Jump<'_, L> {
    /// Takes one batch through the three stages.
    pub(super) fn compute<S: NodeKind<L, N>, const N: usize>(
        &mut self,
        kind: &S,
        tasks: &mut [Task],
        level: u8,
    ) -> Result<(), Halt> {
        let below = level - 1;
        let (step_tag, step_tag_below) = (self.step_tag(level), self.step_tag(below));
        let needs = |branches, claims| Needs { branches: branches * N, leaves: 0, pairs: claims * (N - 1) };
        // Stage 3, which ends both of the paths below.
        let finish = |nodes: &Nodes<L>, buffers: &mut Buffers<L>, tasks: &[Task]| {
            nodes.join(buffers, below);
            for (at, task) in tasks.iter().enumerate() {
                let result = std::array::from_fn(|layer| buffers.current[layer * tasks.len() + at]);
                S::set_result(&S::records(nodes)[task.id as usize], result, step_tag);
            }
        };

        // Stage 1.
        self.for_each_chunk(tasks, needs(5, 9), |nodes, buffers, tasks| {
            load_nodes(buffers, S::records(nodes), tasks, |task| [task.id], S::layers);
            nodes.split_in_nine(buffers, below);
            claim::<S, L, N>(nodes, buffers, step_tag_below);
            tasks.iter_mut().zip(buffers.current.as_chunks().0).for_each(|(task, &nine)| task.nine = nine);
        })?;
        self.resolve(kind, below)?;

        if step_tag == step_tag_below {
            // Stage 1 has covered the whole jump.
            let leaves = if below - 1 == L::LEVEL { 4 * N } else { 0 };
            return self.for_each_chunk(tasks, Needs { leaves, ..needs(5, 0) }, |nodes, buffers, tasks| {
                load_nodes(
                    buffers,
                    S::records(nodes),
                    tasks,
                    |task| task.nine,
                    |_, record| S::result(record),
                );
                nodes.middles(buffers, below - 1);
                finish(nodes, buffers, tasks);
            });
        }

        // Stage 2.
        self.for_each_chunk(tasks, needs(4, 4), |nodes, buffers, tasks| {
            load_nodes(buffers, S::records(nodes), tasks, |task| task.nine, |_, record| S::result(record));
            nodes.join_in_four(buffers, below);
            claim::<S, L, N>(nodes, buffers, step_tag_below);
            tasks.iter_mut().zip(buffers.current.as_chunks().0).for_each(|(task, &four)| task.four = four);
        })?;
        self.resolve(kind, below)?;

        self.for_each_chunk(tasks, needs(1, 0), |nodes, buffers, tasks| {
            load_nodes(buffers, S::records(nodes), tasks, |task| task.four, |_, record| S::result(record));
            finish(nodes, buffers, tasks);
        })
    }
}

/// Fills `buffers.current` from the tasks. `ids` picks nodes from a task, and `layers` gives each one's layers, or
/// those of its result. All the first layers come before all the second.
#[inline(always)]
fn load_nodes<L: Leaf, R, const N: usize, const EACH: usize>(
    buffers: &mut Buffers<L>,
    records: &[R],
    tasks: &[Task],
    ids: impl Fn(&Task) -> [NodeId; EACH],
    layers: impl Fn(NodeId, &R) -> [NodeId; N],
) {
    buffers.current.resize(N * EACH * tasks.len(), EMPTY);
    for (layer, parts) in buffers.current.chunks_exact_mut(EACH * tasks.len()).enumerate() {
        for (parts, task) in parts.as_chunks_mut::<EACH>().0.iter_mut().zip(tasks) {
            parts
                .iter_mut()
                .zip(ids(task))
                .for_each(|(part, id)| *part = layers(id, &records[id as usize])[layer]);
        }
    }
}
