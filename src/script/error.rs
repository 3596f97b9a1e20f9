//! How a call fails, and how a script ends.

use crate::analysis::AnalysisError;
use crate::engine::Stop;
use crate::formats::{ReadError, WriteError};
use crate::model::rule::RuleError;

/// What Lua's error says when a script exits or is stopped. Scripts look for these very words.
pub(super) const ABORT: &str = "GOLLY: ABORT SCRIPT";

/// Why a call to the API gave no result. Each becomes an error that the script can catch.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(crate) enum CallError {
    #[error("{0}")]
    Refused(String),
    /// The script called `exit`.
    #[error("the script has ended itself")]
    Exit,
    /// The user pressed Escape, or cancelled a dialog.
    #[error("the script was stopped")]
    Stopped,
}

impl From<&str> for CallError {
    fn from(cause: &str) -> Self {
        Self::Refused(cause.into())
    }
}

impl From<String> for CallError {
    fn from(cause: String) -> Self {
        Self::Refused(cause)
    }
}

impl From<Stop> for CallError {
    fn from(stop: Stop) -> Self {
        if stop == Stop::Cancelled { Self::Stopped } else { stop.to_string().into() }
    }
}

impl From<AnalysisError> for CallError {
    fn from(error: AnalysisError) -> Self {
        match error {
            AnalysisError::Stopped(stop) => stop.into(),
            other => other.to_string().into(),
        }
    }
}

impl From<ReadError> for CallError {
    fn from(error: ReadError) -> Self {
        error.to_string().into()
    }
}

impl From<WriteError> for CallError {
    fn from(error: WriteError) -> Self {
        error.to_string().into()
    }
}

impl From<RuleError> for CallError {
    fn from(error: RuleError) -> Self {
        error.to_string().into()
    }
}

/// However a script ends, what it has done so far stands.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Ending {
    /// It ran to its end, or called `exit`.
    Finished,
    Stopped,
    Failed(Failure),
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub(crate) struct Failure {
    /// It starts with the file and the line, if those are known.
    pub(crate) message: String,
    /// The calls that led there, on several lines. It may be empty.
    pub(crate) traceback: String,
}

impl Ending {
    pub(super) fn failed(message: impl ToString) -> Self {
        Self::Failed(Failure { message: message.to_string(), traceback: String::new() })
    }

    pub(super) fn out_of_memory(most_bytes: usize) -> Self {
        let limit = crate::support::text::in_bytes(most_bytes as u64);
        Self::failed(format!("the script needs more than the {limit} of memory that Lua may have"))
    }
}

impl Failure {
    /// From an error's text, which may end in Lua's traceback.
    pub(super) fn from_lua(text: &str) -> Self {
        let (message, traceback) = text.split_at(text.find("stack traceback:").unwrap_or(text.len()));
        Self { message: message.trim().into(), traceback: traceback.trim_end().into() }
    }

    /// Whether the message has a line's number between colons, as Lua's own errors do.
    pub(super) fn names_a_line(&self) -> bool {
        let parts: Vec<_> = self.message.split(':').collect();
        parts.windows(3).any(|three| three[1].parse::<u32>().is_ok() && three[2].starts_with(' '))
    }
}
