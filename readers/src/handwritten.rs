//! YAML that a person wrote. Comments are welcome there, but aliases and repeated keys are not.

use proof_manifest_dsl::show::count;
use serde::de::DeserializeOwned;

const MOST_BRACKETS: usize = 1_000;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BadYaml {
    #[error("line {line} has a YAML alias, which is not allowed")]
    Alias { line: usize },
    #[error("line {line} has a no-break space; use a plain one")]
    NoBreakSpace { line: usize },
    #[error("line {line} has a curly quote; use a straight one")]
    CurlyQuote { line: usize },
    #[error("line {line} is indented with a tab, which YAML does not allow; use spaces")]
    Tab { line: usize },
    #[error("it is past the limit of {} brackets", count(MOST_BRACKETS))]
    Brackets,
    #[error(transparent)]
    Unparsable(#[from] serde_yaml::Error),
}

/// `None` if it holds only comments.
pub fn parse<T: DeserializeOwned>(text: &str) -> Result<Option<T>, BadYaml> {
    for (line, whole) in (1..).zip(text.lines()) {
        let content =
            whole.split(" #").next().filter(|content| !content.trim_start().starts_with('#')).unwrap_or("");
        // Inside a word, as in a header such as `Buyer’s ref*`, they are text.
        let starts = content
            .split([':', ',', '[', '{'])
            .filter_map(|part| part.trim_start_matches([' ', '\t', '-', '?']).chars().next());
        return Err(
            match starts
                .chain(content.chars().filter(|each| *each == '\u{a0}'))
                .find(|each| "*“”‘’\u{a0}".contains(*each))
            {
                Some('*') => BadYaml::Alias { line },
                Some('\u{a0}') => BadYaml::NoBreakSpace { line },
                Some(_) => BadYaml::CurlyQuote { line },
                None if content.trim_start_matches(' ').starts_with('\t') && !content.trim().is_empty() => {
                    BadYaml::Tab { line }
                }
                None => continue,
            },
        );
    }
    if text.matches(['[', '{']).count() > MOST_BRACKETS {
        return Err(BadYaml::Brackets);
    }
    // Only a `Value` refuses a repeated key in a map, and only the text gives an error its line.
    match serde_yaml::from_str(text)? {
        serde_yaml::Value::Null => Ok(None),
        _ => Ok(Some(serde_yaml::from_str(text)?)),
    }
}
