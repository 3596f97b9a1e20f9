//! Choosing between the tiles and HashLife by racing them.
//!
//! The tiles are steady: a moment's measurement tells what a generation costs. HashLife is a gamble: it
//! starts slowly and then may be faster without limit. So the tiles set the pace, and now and then
//! HashLife is staked some time. Each jump earns it what the tiles would have taken, and costs it what
//! it took. While it is in credit it keeps the pattern, and the most that a bad bet loses is the stake.
//!
//! The stake is small beside the time that the tiles still need, and grows with the time that they have
//! had. None is laid while a soup is still cooling, since waiting makes that cheaper for both.

use std::time::Duration;

use super::state::{Holder, State};
use super::tiles::{Activity, Tiles};
use super::{Engine, Run, Stepper, Stop};
use crate::platform::Instant;

/// What the tiles take for a leaf's worth of busy cells for a generation, in seconds, until it is measured.
const LEAF_GENERATION: f64 = 20e-9;
/// What it takes to move a tile's worth of cells to HashLife and get it going, in seconds.
const TILE_HANDOVER: f64 = 4e-6;
/// The tiles' first turn. Each later one lasts as long as all before it, so lost stakes never add up to much.
const FIRST_TURN: f64 = 0.001;
/// Old winnings are capped, so that a pattern which turns chaotic is soon noticed.
const MOST_WINNINGS: f64 = 2.0;

/// All times are in seconds.
#[derive(Default)]
pub(super) struct Auto {
    /// The time spent on this pattern in earlier runs. There will probably be as much again.
    earlier_runs: f64,
    time_on_tiles: f64,
    /// The tiles' turn so far, which may span several short runs.
    turn: Turn,
    last_activity: Option<Activity>,
    /// What a generation costs on the tiles.
    tile_cost: f64,
    /// How far HashLife is ahead of the tiles, stake included.
    credit: f64,
    stake: f64,
}

#[derive(Default)]
struct Turn {
    time: f64,
    generations: f64,
}

impl Auto {
    pub(super) fn advance(&mut self, state: &mut State, run: &mut Run) -> Result<(), Stop> {
        let began = Instant::now();
        let mut result = Ok(());
        while result.is_ok() && state.generation() < run.target && !run.is_time_to_pause(state.generation()) {
            result = match state.holder {
                Holder::Tiles(_) => self.take_turn_on_tiles(state, run),
                Holder::HashLife(_) => self.jump_on_credit(state, run),
                _ => self.begin(state, run),
            };
        }
        self.earlier_runs += began.elapsed().as_secs_f64();
        result
    }

    /// The cells have been changed under HashLife, so its winnings no longer count.
    pub(super) fn review_soon(&mut self) {
        self.credit = self.stake;
    }

    /// A pattern that is mostly repeats, or too large for the tiles, goes straight to HashLife.
    fn begin(&mut self, state: &mut State, run: &mut Run) -> Result<(), Stop> {
        let size = state.pattern().footprint();
        let is_repetitive = size.leaves > 4 * size.distinct_leaves as u128 + 4096;
        if !is_repetitive && state.hand_to(Engine::Tiles, run.max_memory).is_ok() {
            return Ok(());
        }
        self.tile_cost = size.leaves as f64 * LEAF_GENERATION * Tiles::weight(&state.rule) as f64;
        self.lay_stake(size.leaves as f64 * TILE_HANDOVER);
        state.hand_to(Engine::HashLife, run.max_memory)
    }

    fn take_turn_on_tiles(&mut self, state: &mut State, run: &mut Run) -> Result<(), Stop> {
        let length = self.time_on_tiles.max(FIRST_TURN);
        let (began, first) = (Instant::now(), state.generation());
        run.deadline = deadline(began, length - self.turn.time);
        let result = state.advance(run);
        self.turn.time += began.elapsed().as_secs_f64();
        self.turn.generations += (state.generation() - first) as f64;
        if result == Err(Stop::OutOfMemory) {
            self.lay_stake(f64::INFINITY);
            return state.hand_to(Engine::HashLife, run.max_memory);
        }
        result?;
        let Holder::Tiles(tiles) = &state.holder else { return Ok(()) };
        if self.turn.time < length {
            return Ok(());
        }

        let turn = std::mem::take(&mut self.turn);
        self.time_on_tiles += turn.time;
        self.tile_cost = turn.time / turn.generations;
        let now = tiles.activity();
        let is_cooling = self.last_activity.replace(now).is_none_or(|before| {
            (now.awake as f64) < 0.97 * before.awake as f64
                || (now.population as f64) < 0.97 * before.population as f64
        });
        let time_left = self.earlier_runs.max((run.target - state.generation()) as f64 * self.tile_cost);
        let stake = (time_left / 16.0).min((time_left * self.time_on_tiles).sqrt() / 12.0);
        if !is_cooling && stake > now.tiles as f64 * TILE_HANDOVER {
            self.lay_stake(stake);
            if state.hand_to(Engine::HashLife, run.max_memory).is_err() {
                return state.hand_to(Engine::Tiles, run.max_memory);
            }
        }
        Ok(())
    }

    fn lay_stake(&mut self, stake: f64) {
        (self.stake, self.credit) = (stake, stake);
    }

    fn jump_on_credit(&mut self, state: &mut State, run: &mut Run) -> Result<(), Stop> {
        let Holder::HashLife(hashlife) = &mut state.holder else { return Ok(()) };
        run.deadline = None;
        run.should_pause(hashlife.generation(), usize::MAX)?;
        let earnings = hashlife.next_jump(run.target) as f64 * self.tile_cost;
        let began = Instant::now();
        run.deadline = deadline(began, self.credit + earnings);
        let outcome = hashlife.jump(run);
        let took = began.elapsed().as_secs_f64();
        self.credit = (self.credit + earnings - took).min(self.stake + MOST_WINNINGS);
        match outcome {
            Ok(true) => Ok(()),
            Ok(false) => self.return_to_tiles(state, run, took),
            Err(Stop::OutOfMemory) if self.stake.is_finite() => state.hand_to(Engine::Tiles, run.max_memory),
            Err(stop) => Err(stop),
        }
    }

    /// HashLife has overrun. If the pattern has meanwhile outgrown the tiles, it is staked afresh instead.
    fn return_to_tiles(&mut self, state: &mut State, run: &mut Run, overrun: f64) -> Result<(), Stop> {
        let leaves = state.pattern().footprint().leaves;
        let handover = leaves as f64 * TILE_HANDOVER / 8.0;
        if handover > overrun + self.stake
            || Tiles::memory_for(&state.pattern(), &state.rule) > run.max_memory as u128
        {
            self.tile_cost =
                self.tile_cost.max(leaves as f64 * LEAF_GENERATION * Tiles::weight(&state.rule) as f64);
            self.lay_stake(handover.max(2.0 * self.stake));
            return Ok(());
        }
        state.hand_to(Engine::Tiles, run.max_memory)
    }
}

/// `None` for a time too long to matter.
fn deadline(from: Instant, seconds: f64) -> Option<Instant> {
    from.checked_add(Duration::try_from_secs_f64(seconds.max(0.0)).ok()?)
}
