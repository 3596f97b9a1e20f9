//! Starting the recursion on every thread, and starting it again whenever the tables have had to grow.

use super::jump::{Jump, NodeKind};
use super::leaf::Leaf;

use super::store::NodeStore;
use super::table::NodeId;
use super::team::{Halt, Team};
use crate::engine::Run;

/// The result of the node that has these layers, in a jump of 2^`exponent` generations.
pub(super) fn result<S: NodeKind<L, N>, L: Leaf, const N: usize>(
    store: &mut NodeStore<L>,
    kind: &S,
    (layers, level): ([NodeId; N], u8),
    exponent: u8,
    run: &Run,
) -> Result<[NodeId; N], Halt> {
    loop {
        let (team, threads, max_memory) = (Team::default(), store.threads, store.max_memory);
        let (nodes, buffer_sets) = store.share();
        let jump = |buffers| Jump::new(nodes, buffers, &team, (threads, max_memory), exponent, run.clone());
        let (own, others) = buffer_sets.split_first_mut().expect("there is a thread");
        let lead = |buffers| {
            let _halt = HaltOnDrop(&team);
            jump(buffers).result(kind, layers, level)
        };
        let outcome = if others.is_empty() {
            lead(own)
        } else {
            rayon::in_place_scope(|scope| {
                for buffers in others {
                    scope.spawn(|_| {
                        let _halt = HaltOnDrop(&team);
                        jump(buffers).help(kind);
                    });
                }
                lead(own)
            })
        };
        match outcome {
            Err(Halt::Full(needs)) if store.make_room(needs).is_ok() => {}
            outcome => return outcome,
        }
    }
}

/// Once a thread has finished, or has panicked, the others must not wait for it.
struct HaltOnDrop<'a>(&'a Team);

impl Drop for HaltOnDrop<'_> {
    fn drop(&mut self) {
        self.0.halt(Halt::Interrupted);
    }
}
