//! Between Lua's values and the API's.

use lua_types::{LuaError, LuaTable, LuaValue};
use lua_vm::api;
use lua_vm::state::LuaState;

use crate::script::value::Value;

/// A table of options may hold a list of lists, and nothing is deeper than that.
const DEEPEST: u8 = 3;

#[inline]
pub(super) fn read(value: &LuaValue) -> Value {
    match value {
        LuaValue::Int(number) => Value::Int(*number),
        other => read_within(other, DEEPEST),
    }
}

fn read_within(value: &LuaValue, depth: u8) -> Value {
    match value {
        LuaValue::Nil => Value::Nothing,
        LuaValue::Bool(value) => Value::Bool(*value),
        LuaValue::Int(number) => Value::Int(*number),
        LuaValue::Float(number) => Value::Float(*number),
        LuaValue::Str(text) => Value::Text(String::from_utf8_lossy(text.as_bytes()).into_owned()),
        LuaValue::Table(table) if depth > 0 => read_table(table, depth - 1),
        // No function takes one of these, so each refuses it by its own words.
        _ => Value::Several(Vec::new()),
    }
}

fn read_table(table: &LuaTable, depth: u8) -> Value {
    let length = table.getn() as i64;
    if length == 0 {
        let mut fields = Vec::new();
        table.for_each_entry(|key, value| {
            if let (LuaValue::Str(name), false) = (key, matches!(value, LuaValue::Nil)) {
                fields
                    .push((String::from_utf8_lossy(name.as_bytes()).into_owned(), read_within(value, depth)));
            }
        });
        return if fields.is_empty() { Value::Ints(Vec::new()) } else { Value::Record(fields) };
    }
    let integer = |at| if let LuaValue::Int(number) = table.get_int(at) { Some(number) } else { None };
    match (1..=length).map(integer).collect() {
        Some(numbers) => Value::Ints(numbers),
        // A table can claim any length with few entries, so the list ends at the first hole.
        None => {
            let mut items = Vec::new();
            for at in 1..=length {
                items.push(read_within(&table.get_int(at), depth));
                if items.last() == Some(&Value::Nothing) {
                    break;
                }
            }
            Value::list(items)
        }
    }
}

/// Pushes a result, and tells how many of Lua's values it is.
pub(super) fn push(state: &mut LuaState, value: Value) -> Result<usize, LuaError> {
    match value {
        Value::Nothing => api::push_nil(state),
        Value::Bool(value) => api::push_boolean(state, value),
        Value::Int(number) => api::push_integer(state, number),
        Value::Float(number) => api::push_number(state, number),
        Value::Text(text) => drop(api::push_lstring(state, text.as_bytes())?),
        Value::Ints(numbers) => {
            if let Some(too_large) = state.sandbox_reserve(numbers.len() * size_of::<LuaValue>()) {
                return Err(too_large);
            }
            api::create_table(state, numbers.len() as i32, 0)?;
            let top = api::get_top(state);
            if let LuaValue::Table(table) = api::positive_index_value(state, top) {
                for (at, number) in (1..).zip(numbers) {
                    table.try_raw_set_int(at, LuaValue::Int(number))?;
                }
            }
        }
        Value::List(items) => {
            api::create_table(state, items.len() as i32, 0)?;
            for (at, item) in (1..).zip(items) {
                push(state, item)?;
                api::raw_set_i(state, -2, at)?;
            }
        }
        Value::Record(fields) => {
            api::create_table(state, 0, 0)?;
            for (name, field) in fields {
                push(state, field)?;
                api::set_field(state, -2, name.as_bytes())?;
            }
        }
        Value::Several(values) => return values.into_iter().map(|value| push(state, value)).sum(),
    }
    Ok(1)
}
