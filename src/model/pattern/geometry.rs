//! Points and rectangles of cells. x grows to the right and y downward.

use std::ops::{Add, Sub};

/// No cell lives further than this from the origin, along either axis.
pub(crate) const REACH: i64 = 1 << 62;

/// The position of a cell. y grows downward.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Point {
    /// The column.
    pub x: i64,
    /// The row.
    pub y: i64,
}

impl Point {
    /// The cell in column `x` and row `y`.
    pub const fn new(x: i64, y: i64) -> Self {
        Self { x, y }
    }

    /// The nearest point at which a cell can live.
    pub(crate) fn clamped(x: i128, y: i128) -> Self {
        let clamp = |value: i128| value.clamp(-REACH as i128, REACH as i128) as i64;
        Self::new(clamp(x), clamp(y))
    }
}

// Sums saturate, so one that overflows is out of reach rather than somewhere else.
impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x.saturating_add(other.x), self.y.saturating_add(other.y))
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x.saturating_sub(other.x), self.y.saturating_sub(other.y))
    }
}

/// A rectangle of at least one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rect {
    // All four edges are inside the rectangle.
    pub(crate) left: i64,
    pub(crate) top: i64,
    pub(crate) right: i64,
    pub(crate) bottom: i64,
}

impl Rect {
    /// Everywhere that a cell can live.
    pub(crate) const UNIVERSE: Self = Self { left: -REACH, top: -REACH, right: REACH, bottom: REACH };

    /// The rectangle with this top-left cell. It is `None` if a side is 0, or if it reaches over 2^62 from the origin.
    ///
    /// ```
    /// use vivify::{Point, Rect};
    ///
    /// let area = Rect::new(Point::new(-2, -2), 5, 5).unwrap();
    /// assert!(area.contains(Point::new(2, 2)) && !area.contains(Point::new(3, 0)));
    /// assert_eq!(Rect::new(Point::new(0, 0), 0, 5), None);
    /// ```
    pub fn new(corner: Point, width: u64, height: u64) -> Option<Self> {
        let area = Self::sized(corner, width, height);
        (width > 0 && height > 0 && Self::UNIVERSE.encloses(area)).then_some(area)
    }

    /// The top-left cell.
    pub fn corner(&self) -> Point {
        Point::new(self.left, self.top)
    }

    /// The number of columns.
    pub fn width(&self) -> u64 {
        self.right.abs_diff(self.left).saturating_add(1)
    }

    /// The number of rows.
    pub fn height(&self) -> u64 {
        self.bottom.abs_diff(self.top).saturating_add(1)
    }

    /// The rectangle with these two cells in opposite corners.
    pub(crate) fn spanning(a: Point, b: Point) -> Self {
        Self { left: a.x.min(b.x), top: a.y.min(b.y), right: a.x.max(b.x), bottom: a.y.max(b.y) }
    }

    pub(crate) fn sized(corner: Point, width: u64, height: u64) -> Self {
        Self {
            left: corner.x,
            top: corner.y,
            right: corner.x.saturating_add_unsigned(width.saturating_sub(1)),
            bottom: corner.y.saturating_add_unsigned(height.saturating_sub(1)),
        }
    }

    /// The smallest rectangle that holds all the points, if there are any.
    pub(crate) fn around(points: impl IntoIterator<Item = Point>) -> Option<Self> {
        points.into_iter().map(|point| Self::spanning(point, point)).reduce(Self::union)
    }

    pub(crate) fn far_corner(&self) -> Point {
        Point::new(self.right, self.bottom)
    }

    pub(crate) fn centre(&self) -> Point {
        self.corner() + Point::new((self.width() / 2) as i64, (self.height() / 2) as i64)
    }

    pub(crate) fn area(&self) -> u128 {
        u128::from(self.width()) * u128::from(self.height())
    }

    /// Whether the cell at `point` is one of its own.
    pub fn contains(&self, point: Point) -> bool {
        (self.left..=self.right).contains(&point.x) && (self.top..=self.bottom).contains(&point.y)
    }

    pub(crate) fn encloses(&self, other: Self) -> bool {
        self.contains(other.corner()) && self.contains(other.far_corner())
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    pub(crate) fn intersection(self, other: Self) -> Option<Self> {
        let (left, top) = (self.left.max(other.left), self.top.max(other.top));
        let (right, bottom) = (self.right.min(other.right), self.bottom.min(other.bottom));
        (left <= right && top <= bottom).then_some(Self { left, top, right, bottom })
    }

    pub(crate) fn moved(self, by: Point) -> Self {
        Self::spanning(self.corner() + by, self.far_corner() + by)
    }

    /// This rectangle with a margin on every side.
    pub(crate) fn padded(self, margin: i64) -> Self {
        let margin = Point::new(margin, margin);
        Self::spanning(self.corner() - margin, self.far_corner() + margin)
    }

    /// The squares of side 2^`level` that this rectangle touches, counted in squares.
    pub(crate) fn coarsened(self, level: u8) -> Self {
        let [left, top, right, bottom] =
            [self.left, self.top, self.right, self.bottom].map(|edge| edge >> level);
        Self { left, top, right, bottom }
    }

    /// Every cell, row by row.
    pub(crate) fn points(self) -> impl Iterator<Item = Point> {
        (self.top..=self.bottom).flat_map(move |y| (self.left..=self.right).map(move |x| Point::new(x, y)))
    }
}
