//! What passes between a script and the API, in either language.

use super::error::CallError;
use crate::model::pattern::{Point, Rect};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Value {
    Nothing,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(String),
    /// A list of whole numbers, such as a cell list or a rectangle. An empty list is always one of these.
    Ints(Vec<i64>),
    List(Vec<Value>),
    Record(Vec<(String, Value)>),
    /// Several results: that many values in Lua, and a list in Python.
    Several(Vec<Value>),
}

impl Value {
    /// A list, as `Ints` if it can be one.
    pub(super) fn list(items: Vec<Self>) -> Self {
        match items.iter().map(Self::whole_number).collect() {
            Some(numbers) => Self::Ints(numbers),
            None => Self::List(items),
        }
    }

    /// Whatever can be written as JSON.
    pub(super) fn of(thing: &impl serde::Serialize) -> Self {
        serde_json::to_value(thing).map_or(Self::Nothing, Self::from)
    }

    fn whole_number(&self) -> Option<i64> {
        match *self {
            Self::Int(number) => Some(number),
            Self::Float(number) if number.fract() == 0.0 && number.abs() < i64::MAX as f64 => {
                Some(number as i64)
            }
            _ => None,
        }
    }
}

impl From<serde_json::Value> for Value {
    fn from(json: serde_json::Value) -> Self {
        use serde_json::Value as Json;
        match json {
            Json::Null => Self::Nothing,
            Json::Bool(value) => Self::Bool(value),
            Json::Number(number) => match number.as_i64() {
                Some(whole) => Self::Int(whole),
                None => Self::Float(number.as_f64().unwrap_or(f64::NAN)),
            },
            Json::String(text) => Self::Text(text),
            Json::Array(items) => Self::list(items.into_iter().map(Self::from).collect()),
            Json::Object(fields) => {
                Self::Record(fields.into_iter().map(|(name, value)| (name, value.into())).collect())
            }
        }
    }
}

impl serde::Serialize for Value {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Nothing => out.serialize_none(),
            Self::Bool(value) => value.serialize(out),
            Self::Int(number) => number.serialize(out),
            Self::Float(number) => number.serialize(out),
            Self::Text(text) => text.serialize(out),
            Self::Ints(numbers) => numbers.serialize(out),
            Self::List(items) | Self::Several(items) => items.serialize(out),
            Self::Record(fields) => out.collect_map(fields.iter().map(|(name, value)| (name, value))),
        }
    }
}

impl From<()> for Value {
    fn from((): ()) -> Self {
        Self::Nothing
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl From<i64> for Value {
    fn from(number: i64) -> Self {
        Self::Int(number)
    }
}

impl From<usize> for Value {
    fn from(number: usize) -> Self {
        Self::Int(number as i64)
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

/// Golly's rectangle: x, y, width and height, or an empty list.
impl From<Option<Rect>> for Value {
    fn from(area: Option<Rect>) -> Self {
        let side = |cells: u64| i64::try_from(cells).unwrap_or(i64::MAX);
        Self::Ints(
            area.map_or_else(Vec::new, |it| vec![it.left, it.top, side(it.width()), side(it.height())]),
        )
    }
}

/// A call's arguments, counted from 0. They are read as leniently as Lua reads them: a string of digits is a number,
/// and a number is a string.
#[derive(Clone, Copy)]
pub(super) struct Arguments<'a>(pub(super) &'a [Value]);

impl<'a> Arguments<'a> {
    fn get(self, at: usize) -> &'a Value {
        self.0.get(at).unwrap_or(&Value::Nothing)
    }

    pub(super) fn has(self, at: usize) -> bool {
        !matches!(self.get(at), Value::Nothing)
    }

    fn wrong(at: usize, wanted: &str) -> CallError {
        CallError::Refused(format!("argument {} must be {wanted}", at + 1))
    }

    pub(super) fn int(self, at: usize) -> Result<i64, CallError> {
        let number = match self.get(at) {
            Value::Bool(value) => Some(i64::from(*value)),
            Value::Text(text) => text.trim().parse().ok(),
            other => other.whole_number(),
        };
        number.ok_or_else(|| Self::wrong(at, "a whole number"))
    }

    pub(super) fn int_or(self, at: usize, default: i64) -> Result<i64, CallError> {
        if self.has(at) { self.int(at) } else { Ok(default) }
    }

    /// Two arguments, x and y.
    pub(super) fn point(self, at: usize) -> Result<Point, CallError> {
        Ok(Point::new(self.int(at)?, self.int(at + 1)?))
    }

    /// One of two things, which Golly numbers 0 and 1.
    pub(super) fn either<T: Copy>(self, at: usize, choices: [T; 2]) -> Result<T, CallError> {
        Ok(choices[usize::from(self.int(at)? != 0)])
    }

    pub(super) fn flag_or(self, at: usize, default: bool) -> bool {
        match self.get(at) {
            Value::Nothing => default,
            Value::Bool(false) | Value::Int(0) => false,
            _ => true,
        }
    }

    pub(super) fn text(self, at: usize) -> Result<String, CallError> {
        match self.get(at) {
            Value::Text(text) => Ok(text.clone()),
            Value::Int(number) => Ok(number.to_string()),
            Value::Float(number) => Ok(format!("{number:?}")),
            _ => Err(Self::wrong(at, "a string")),
        }
    }

    pub(super) fn text_or(self, at: usize, default: &str) -> Result<String, CallError> {
        if self.has(at) { self.text(at) } else { Ok(default.into()) }
    }

    pub(super) fn ints(self, at: usize) -> Result<&'a [i64], CallError> {
        match self.get(at) {
            Value::Ints(numbers) => Ok(numbers),
            // Scripts keep fields of their own in a list, which may have no cells.
            Value::Record(_) => Ok(&[]),
            _ => Err(Self::wrong(at, "a list of whole numbers")),
        }
    }

    /// A rectangle, or `None` for an empty list.
    pub(super) fn rect(self, at: usize) -> Result<Option<Rect>, CallError> {
        let area = match *self.ints(at)? {
            [] => return Ok(None),
            [x, y, width @ (1..), height @ (1..)] => Rect::new(Point::new(x, y), width as u64, height as u64),
            _ => return Err(Self::wrong(at, "a rectangle: x, y, and a width and height of at least 1")),
        };
        area.map(Some).ok_or_else(|| Self::wrong(at, "within 2^62 of the origin"))
    }

    /// The fields of a table or a dictionary of options. A field that isn't `known` is refused.
    pub(super) fn fields(self, at: usize, known: &[&str]) -> Result<&'a [(String, Value)], CallError> {
        let fields = match self.get(at) {
            Value::Nothing => &[][..],
            Value::Ints(numbers) if numbers.is_empty() => &[],
            Value::Record(fields) => fields,
            _ => return Err(Self::wrong(at, "a table of options")),
        };
        match fields.iter().find(|(name, _)| !known.contains(&name.as_str())) {
            Some((name, _)) => Err(format!("there is no option “{name}”, only {}", known.join(", ")).into()),
            None => Ok(fields),
        }
    }
}
