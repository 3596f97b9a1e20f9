//! The options that Vivify's own functions take by name: a table in Lua, and keywords in Python.

use crate::model::pattern::Pattern;
use crate::model::rule::Rule;
use crate::script::cell_list::CellList;
use crate::script::error::CallError;
use crate::script::value::{Arguments, Value};

pub(super) struct OptionTable<'a> {
    fields: &'a [(String, Value)],
    /// That of any cell lists.
    rule: Rule,
}

impl<'a> OptionTable<'a> {
    /// From a call's second argument. An option that isn't `known` is refused.
    pub(super) fn new(args: Arguments<'a>, known: &[&str], rule: Rule) -> Result<Self, CallError> {
        Ok(Self { fields: args.fields(1, known)?, rule })
    }

    /// The option as if it were the only argument.
    fn get(&self, name: &str) -> Option<Arguments<'a>> {
        let field = self.fields.iter().find(|field| field.0 == name && field.1 != Value::Nothing);
        field.map(|(_, value)| Arguments(std::slice::from_ref(value)))
    }

    /// If it is given and `read` can't read it, the error says that it must be `wanted`.
    pub(super) fn read<T>(
        &self,
        name: &str,
        wanted: &str,
        read: impl Fn(Arguments) -> Option<T>,
    ) -> Result<Option<T>, CallError> {
        self.get(name)
            .map(|value| read(value).ok_or_else(|| format!("{name} must be {wanted}").into()))
            .transpose()
    }

    pub(super) fn number<T: TryFrom<i64>>(&self, name: &str) -> Result<Option<T>, CallError> {
        self.read(name, "a whole number within its range", |value| value.int(0).ok()?.try_into().ok())
    }

    pub(super) fn text(&self, name: &str) -> Result<Option<String>, CallError> {
        self.read(name, "a name", |value| value.text(0).ok())
    }

    pub(super) fn flag_or(&self, name: &str, default: bool) -> bool {
        self.get(name).map_or(default, |value| value.flag_or(0, default))
    }

    pub(super) fn cells(&self, name: &str) -> Result<Option<Pattern>, CallError> {
        self.read(name, "a list of cells that this grid can have", |value| {
            CellList::argument(value, 0).ok()?.to_pattern(&self.rule).ok()
        })
    }
}
