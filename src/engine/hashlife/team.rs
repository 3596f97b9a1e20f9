//! How the threads of a jump pass work to each other.
//!
//! A thread with nothing to do *asks* for work. The next thread that is about to start on several large nodes sees
//! that, and *offers* half of them. So work is divided only when a thread is idle, and batches otherwise stay whole.
//!
//! A thread is also idle while it waits for a result that another is computing. It then takes only offers of that
//! result's [`Rank`] or lower. Those can't depend on the work that it has set aside, which is all of a higher rank. So
//! no threads can wait for each other in a circle.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU16, AtomicUsize};
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use super::store::Needs;
use super::table::{Full, NodeId, OwnCacheLine};
use crate::support::platform::lock;

/// A thread that finds nothing to do looks again at once this many times, since work usually comes within microseconds.
const SPINS: u32 = 200;
/// Then it lets other threads have its core between looks, and after this many it sleeps between them.
const YIELDS: u32 = 2_000;
const SLEEP: Duration = Duration::from_micros(100);

/// Why a jump was abandoned. The results so far are cached, so another try carries on from there.
#[derive(Clone, Copy)]
pub(super) enum Halt {
    /// Cancelled, or out of time.
    Interrupted,
    /// The tables lack room for this much more.
    Full(Needs),
}

impl From<Full> for Halt {
    fn from(_: Full) -> Self {
        Self::Full(Needs::default())
    }
}

/// A node's result depends only on nodes of lower rank: those with fewer layers, or as many and a lower level.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) struct Rank {
    pub(super) layers: u8,
    pub(super) level: u8,
}

impl Rank {
    pub(super) const HIGHEST: Self = Self { layers: u8::MAX, level: u8::MAX };

    /// Never 0.
    fn number(self) -> u16 {
        u16::from_be_bytes([self.layers, self.level])
    }
}

/// Claimed nodes whose results any thread may compute.
pub(super) struct Offer {
    pub(super) rank: Rank,
    pub(super) ids: Vec<NodeId>,
}

#[derive(Default)]
pub(super) struct Team {
    /// The number of the highest rank that an idle thread has asked for, or 0.
    asked: OwnCacheLine<AtomicU16>,
    /// The length of `offers`, which can be read without the lock.
    offered: OwnCacheLine<AtomicUsize>,
    offers: OwnCacheLine<Mutex<Vec<Offer>>>,
    halt: OwnCacheLine<OnceLock<Halt>>,
}

impl Team {
    /// Whether a thread is waiting for work of this rank.
    #[inline]
    pub(super) fn wants(&self, rank: Rank) -> bool {
        self.asked.0.load(Relaxed) >= rank.number()
    }

    pub(super) fn offer(&self, offer: Offer) {
        let mut offers = lock(&self.offers.0);
        offers.push(offer);
        self.offered.0.store(offers.len(), Relaxed);
        // If other threads are idle too, they will ask again.
        self.asked.0.store(0, Relaxed);
    }

    /// Waits for an offer up to `rank`. Gives `None` as soon as `is_done`.
    pub(super) fn next_offer(&self, rank: Rank, is_done: impl Fn() -> bool) -> Result<Option<Offer>, Halt> {
        let mut looks = 0u32;
        loop {
            let (is_done, offer) = if is_done() { (true, None) } else { (false, self.take_offer(rank)) };
            if is_done || offer.is_some() {
                if looks > 0 && self.wants(rank) {
                    self.asked.0.store(0, Relaxed);
                }
                return Ok(offer);
            }
            self.check()?;
            if !self.wants(rank) {
                self.asked.0.store(rank.number(), Relaxed);
            }
            match looks {
                ..SPINS => std::hint::spin_loop(),
                SPINS..YIELDS => std::thread::yield_now(),
                _ => std::thread::sleep(SLEEP),
            }
            looks = looks.saturating_add(1);
        }
    }

    fn take_offer(&self, rank: Rank) -> Option<Offer> {
        if self.offered.0.load(Relaxed) == 0 {
            return None;
        }
        let mut offers = self.offers.0.try_lock().ok()?;
        let at = offers.iter().position(|offer| offer.rank <= rank)?;
        self.offered.0.store(offers.len() - 1, Relaxed);
        Some(offers.remove(at))
    }

    /// Makes every thread stop, and returns the first cause that any has given.
    pub(super) fn halt(&self, cause: Halt) -> Halt {
        *self.halt.0.get_or_init(|| cause)
    }

    #[inline]
    pub(super) fn check(&self) -> Result<(), Halt> {
        match self.halt.0.get() {
            Some(&cause) => Err(cause),
            None => Ok(()),
        }
    }
}
