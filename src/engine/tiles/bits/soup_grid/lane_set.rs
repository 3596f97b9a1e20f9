//! A set of a soup grid's lanes.

use super::strips::{LANES_PER_TILE, Place, STRIPS};
use crate::model::pattern::Point;
use crate::model::pattern::node::set_bits;

/// A strip's lanes are kept in words, one for each *band* of this many tiles.
const TILES_PER_BAND: usize = 9;
const LANES_PER_BAND: usize = TILES_PER_BAND * LANES_PER_TILE;
const BANDS: usize = STRIPS.div_ceil(TILES_PER_BAND);
/// The bits of a word that stand for its band's lanes. The others are room for the windows at the band's ends.
const OWN_BITS: u64 = ((1 << LANES_PER_BAND) - 1) << 1;

/// One band of one strip.
#[derive(Clone, Copy)]
pub(super) struct Segment {
    band: usize,
    strip: usize,
}

impl Segment {
    /// The window whose upper margin is this bit of the segment's word.
    #[inline(always)]
    pub(super) fn place(self, bit: usize) -> Place {
        Place { strip: self.strip, top_lane: self.band * LANES_PER_BAND + bit - 1 }
    }

    /// The tiles that have any of these lanes.
    #[inline(always)]
    pub(super) fn tiles(self, lanes: u64) -> impl Iterator<Item = Point> {
        let mut lanes = lanes >> 1;
        std::iter::from_fn(move || {
            let row = (lanes != 0).then_some(lanes.trailing_zeros() as usize / LANES_PER_TILE)?;
            lanes &= u64::MAX << LANES_PER_TILE << (row * LANES_PER_TILE);
            Some(Point::new(self.strip as i64, (self.band * TILES_PER_BAND + row) as i64))
        })
    }
}

/// The bits of the upper margins of the fewest windows that cover these lanes.
#[inline(always)]
pub(super) fn cover(mut lanes: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let first = (lanes != 0).then_some(lanes.trailing_zeros() as usize)?;
        lanes &= u64::MAX << LANES_PER_TILE << first;
        Some(first - 1)
    })
}

pub(super) struct LaneSet {
    words: [[u64; STRIPS]; BANDS],
    /// For each band, a bit for each strip that has any.
    strips: [u64; BANDS],
    /// A bit for each band that may have any.
    bands: u8,
}

impl LaneSet {
    pub(super) const EMPTY: Self = Self { words: [[0; _]; _], strips: [0; _], bands: 0 };

    pub(super) fn is_empty(&self) -> bool {
        self.strips == [0; BANDS]
    }

    /// Adds lanes as they are. Any that are past the band's end are given back as part of this segment.
    #[inline(always)]
    pub(super) fn add(&mut self, Segment { band, strip }: Segment, lanes: u64) {
        self.words[band % BANDS][strip % STRIPS] |= lanes;
        self.strips[band % BANDS] |= u64::from(lanes != 0) << strip;
        self.bands |= 1 << band;
    }

    /// Adds the lanes that can see these changes: in the strip to the west, in the segment's own, and in that to the
    /// east.
    #[inline(always)]
    pub(super) fn add_around(&mut self, Segment { band, strip }: Segment, changes: [u64; 3]) {
        let near = |lanes: u64| lanes << 1 | lanes | lanes >> 1;
        let [west, own, east] = changes;
        let lanes = [(strip - 1, near(west)), (strip, near(own)), (strip + 1, near(east))];
        for (strip, lanes) in lanes {
            self.add(Segment { band, strip }, lanes & OWN_BITS);
        }
        if near(own) & !OWN_BITS != 0 {
            for (strip, lanes) in lanes {
                self.add(Segment { band: band.saturating_sub(1), strip }, (lanes & 1) << LANES_PER_BAND);
                self.add(Segment { band: band + 1, strip }, lanes >> LANES_PER_BAND & OWN_BITS);
            }
        }
    }

    /// The same, for changes in the lanes of a tile's window.
    #[inline(always)]
    pub(super) fn add_around_tile(&mut self, tile: Point, changes: [u64; 3]) {
        let (band, row) = (tile.y as usize / TILES_PER_BAND, tile.y as usize % TILES_PER_BAND);
        let shift = row * LANES_PER_TILE;
        self.add_around(Segment { band, strip: tile.x as usize }, changes.map(|lanes| lanes << shift));
    }

    /// Empties the set, a segment at a time.
    #[inline(always)]
    pub(super) fn drain(&mut self) -> Drain<'_> {
        Drain { set: self, band: 0, strips: 0 }
    }
}

pub(super) struct Drain<'a> {
    set: &'a mut LaneSet,
    band: usize,
    strips: u64,
}

impl Iterator for Drain<'_> {
    type Item = (Segment, u64);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        while self.strips == 0 {
            self.band = set_bits(self.set.bands).next()? % BANDS;
            self.set.bands ^= 1 << self.band;
            self.strips = std::mem::take(&mut self.set.strips[self.band]);
        }
        let (band, strip) = (self.band % BANDS, self.strips.trailing_zeros() as usize % STRIPS);
        self.strips &= self.strips - 1;
        Some((Segment { band, strip }, std::mem::take(&mut self.set.words[band][strip])))
    }
}
