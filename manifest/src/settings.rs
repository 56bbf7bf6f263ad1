//! YAML that a person wrote.

use serde::de::DeserializeOwned;
use serde_yaml::Value;

use crate::error::{Error, ErrorKind, Result};

/// Reads settings that a person wrote. Comments are welcome there, but aliases and repeated keys are not.
pub fn read<T: DeserializeOwned + Default>(text: &str) -> Result<T> {
    let malformed = |cause: &dyn std::fmt::Display| -> Error { ErrorKind::Malformed.because(cause) };
    for (number, line) in (1..).zip(text.lines()) {
        let content =
            line.split(" #").next().filter(|content| !content.trim_start().starts_with('#')).unwrap_or("");
        let cause = match content.chars().find(|each| "*“”‘’\u{a0}".contains(*each)) {
            Some('*') => "has a YAML alias, which is not allowed",
            Some('\u{a0}') => "has a no-break space; use a plain one",
            Some(_) => "has a curly quote; use a straight one",
            None if content.trim_start_matches(' ').starts_with('\t') && !content.trim().is_empty() => {
                "is indented with a tab, which YAML does not allow; use spaces"
            }
            None => continue,
        };
        return Err(malformed(&format!("line {number} {cause}")));
    }
    if text.matches(['[', '{']).count() > 1_000 {
        return Err(ErrorKind::Limit.because("it is past the limit of 1_000 brackets"));
    }
    // Only a `Value` refuses a repeated key in a map, and only the text gives an error its line.
    match serde_yaml::from_str::<Value>(text).map_err(|error| malformed(&error))? {
        Value::Null => Ok(T::default()),
        _ => serde_yaml::from_str(text).map_err(|error| malformed(&error)),
    }
}
