//! The spelling of a manifest in YAML.
//!
//! A manifest is written in a small subset that every YAML 1.1 and 1.2 parser reads alike, by a writer whose
//! bytes never change. Each line is screened before `serde_yaml` sees it, since that would expand aliases.

use std::fmt::Write;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_yaml::Value;

use crate::error::{BadYaml, OwnFault, PastLimit, Quoted, Result};
use crate::limits::MANIFEST_LINES;
use proof_manifest_dsl::text::is_deceptive;

/// The key whose text is written as a block.
const BLOCK_KEY: &str = "source";
const BLOCK_INDENT: &str = "    ";
const DEEPEST_INDENT: usize = 16;

pub fn write(document: &impl Serialize) -> Result<String> {
    let value = serde_yaml::to_value(document).map_err(OwnFault::Unwritable)?;
    let mut text = String::new();
    write_value(&mut text, &value, 0);
    Ok(text)
}

/// Writes from where the cursor stands, and ends the line. Further lines are indented.
fn write_value(out: &mut String, value: &Value, indent: usize) {
    let pad =
        |out: &mut String, position: usize| out.push_str(&" ".repeat(if position == 0 { 0 } else { indent }));
    match value {
        Value::Mapping(entries) => {
            for (position, (key, value)) in entries.iter().enumerate() {
                pad(out, position);
                write_scalar(out, key);
                match value {
                    Value::String(text) if key == BLOCK_KEY && fits_a_block(text) => write_block(out, text),
                    _ if fits_a_line(value) => {
                        out.push_str(": ");
                        write_scalar(out, value);
                        out.push('\n');
                    }
                    _ => {
                        let _ = write!(out, ":\n{}", " ".repeat(indent + 2));
                        write_value(out, value, indent + 2);
                    }
                }
            }
        }
        Value::Sequence(items) => {
            for (position, item) in items.iter().enumerate() {
                pad(out, position);
                out.push_str("- ");
                write_value(out, item, indent + 2);
            }
        }
        _ => {
            write_scalar(out, value);
            out.push('\n');
        }
    }
}

fn fits_a_line(value: &Value) -> bool {
    match value {
        Value::Mapping(entries) => entries.is_empty(),
        Value::Sequence(items) => items.iter().all(Value::is_number),
        _ => true,
    }
}

/// YAML 1.1 ends a line at some of these, and forbids the others.
fn needs_escape(character: char) -> bool {
    is_deceptive(character)
        || matches!(character, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

fn fits_a_block(text: &str) -> bool {
    !text.is_empty() && !text.contains(|each| needs_escape(each) && !matches!(each, '\n' | '\t'))
}

fn write_block(out: &mut String, text: &str) {
    out.push_str(if text.ends_with('\n') { ": |2+\n" } else { ": |2-\n" });
    for line in text.split_terminator('\n') {
        out.extend([if line.is_empty() { "" } else { BLOCK_INDENT }, line, "\n"]);
    }
}

fn write_scalar(out: &mut String, value: &Value) {
    let _ = match value {
        Value::String(text) if is_plain(text) => out.write_str(text),
        Value::String(text) if text.contains('"') && !text.contains(needs_escape) => {
            write!(out, "'{}'", text.replace('\'', "''"))
        }
        Value::String(text) => {
            out.push('"');
            for each in text.chars() {
                match each {
                    '"' | '\\' => out.extend(['\\', each]),
                    '\n' => out.push_str("\\n"),
                    _ if needs_escape(each) => out.push_str(&format!("\\u{:04x}", u32::from(each))),
                    _ => out.push(each),
                }
            }
            out.write_char('"')
        }
        Value::Bool(truth) => write!(out, "{truth}"),
        Value::Number(number) => write!(out, "{number}"),
        Value::Sequence(items) => {
            write!(
                out,
                "[{}]",
                items.iter().flat_map(Value::as_u64).map(|n| n.to_string()).collect::<Vec<_>>().join(", ")
            )
        }
        Value::Mapping(_) => out.write_str("{}"),
        Value::Null | Value::Tagged(_) => out.write_str("null"),
    };
}

fn is_plain(text: &str) -> bool {
    const KEYWORDS: [&str; 12] =
        ["y", "n", "yes", "no", "on", "off", "true", "false", "null", "inf", "infinity", "nan"];
    text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.bytes().all(is_word_byte)
        && !is_exponent(text)
        && !KEYWORDS.iter().any(|keyword| keyword.eq_ignore_ascii_case(text))
}

/// Some readers take `e5` for a number.
fn is_exponent(text: &str) -> bool {
    let digits = text.strip_prefix(['e', 'E']).map(|rest| rest.strip_prefix('-').unwrap_or(rest));
    digits.is_some_and(|digits| {
        !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'_')
    })
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_./-".contains(&byte)
}

/// Reads a file in its one spelling, so that it holds nothing which the result lacks.
pub fn read<T: DeserializeOwned + Serialize>(text: &str) -> Result<T> {
    let value = parse(text)?;
    let spelt = write(&value)?;
    if spelt == text {
        return Ok(value);
    }
    if text.trim_end().lines().map(str::trim_end).eq(spelt.trim_end().lines().map(str::trim_end)) {
        return Err(BadYaml::WhiteSpace.into());
    }
    let (number, [found, spelt]) = first_difference(text, &spelt);
    Err(BadYaml::OtherSpelling { line: number, found, spelt }.into())
}

/// The number of the first line that differs, and what each text has there.
pub fn first_difference(one: &str, other: &str) -> (usize, [Quoted; 2]) {
    let position = one.lines().zip(other.lines()).take_while(|(one, other)| one == other).count();
    let quoted = |text: &str| Quoted(text.lines().nth(position).map(|line| line.trim_start().into()));
    (position + 1, [one, other].map(quoted))
}

pub(crate) fn parse<T: DeserializeOwned>(text: &str) -> Result<T> {
    let (mut in_block, mut lines) = (false, 0);
    for (number, line) in (1..).zip(text.split('\n')) {
        if line.contains(|each| needs_escape(each) && each != '\t') {
            return Err(BadYaml::Deceptive { line: number, text: line.into() }.into());
        }
        if in_block && (line.is_empty() || line.starts_with(BLOCK_INDENT)) {
            continue;
        }
        in_block = matches!(line, "  source: |2+" | "  source: |2-");
        if !in_block {
            screen(line).map_err(|what| BadYaml::ForeignForm {
                line: number,
                form: what,
                text: line.into(),
            })?;
        }
        lines += 1;
        if lines > MANIFEST_LINES {
            return Err(PastLimit::ManifestLines.into());
        }
    }
    serde_yaml::from_str(text).map_err(|error| BadYaml::Unparsable(error).into())
}

/// A line is an indent, at most one `- ` and one key, and one value that ends with it.
fn screen(line: &str) -> Result<(), &'static str> {
    let content = line.trim_start_matches(' ');
    if line.len() - content.len() > DEEPEST_INDENT {
        return Err("deep nesting");
    }
    let content = content.strip_prefix("- ").unwrap_or(content);
    let value = match content.split_once(':') {
        Some((key, value))
            if key.bytes().all(is_word_byte) && (value.is_empty() || value.starts_with(' ')) =>
        {
            value.trim_start_matches(' ')
        }
        _ => content,
    };
    let rest = match value.as_bytes() {
        b"{}" => "",
        [b'"', ..] => after_double_quoted(value).ok_or("a string that does not end")?,
        [b'\'', .., b'\''] if !value[1..value.len() - 1].replace("''", "").contains('\'') => "",
        [b'[', inside @ .., b']']
            if inside.iter().all(|byte| byte.is_ascii_digit() || b", ".contains(byte)) =>
        {
            ""
        }
        _ => value.trim_start_matches(|each| u8::try_from(each).is_ok_and(is_word_byte)),
    };
    match rest.trim_start().chars().next() {
        None => Ok(()),
        Some('&' | '*') => Err("a YAML anchor or alias"),
        Some('!') => Err("a YAML tag"),
        Some('#') => Err("a comment"),
        Some(_) => Err("a form of YAML"),
    }
}

fn after_double_quoted(value: &str) -> Option<&str> {
    let mut bytes = value.bytes().enumerate().skip(1);
    loop {
        match bytes.next()? {
            (_, b'\\') => drop(bytes.next()),
            (end, b'"') => return Some(&value[end + 1..]),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn every_string_reads_back() {
        let strings = [
            "",
            "NO",
            "10_000",
            "2027-01-01",
            "a: b",
            "- x",
            "#",
            "*a",
            "it's",
            "\"it's\"",
            "\\",
            " a ",
            "\u{1b}[0m",
            "å",
            "a\n\n",
            "\n  a\n\tb\n   ",
            "a\rb",
            "a\u{2028}b",
            "\u{202e}",
            "1e3",
            "~",
            "|",
            "\t",
        ];
        for string in strings {
            let inner = BTreeMap::from(["a", BLOCK_KEY, "z"].map(|key| (key.to_owned(), string.to_owned())));
            let document = BTreeMap::from([("top".to_owned(), inner)]);
            let text = write(&document).unwrap();
            assert_eq!(
                read::<BTreeMap<String, BTreeMap<String, String>>>(&text).unwrap(),
                document,
                "{text}"
            );
            assert!(read::<Value>(&text).unwrap()["top"]["a"].is_string(), "{text}");
        }
    }

    #[test]
    fn what_yaml_1_1_would_convert_is_quoted() {
        assert_eq!(
            write(&["NO", "off", "10_000", "e5", "SEK"]).unwrap(),
            "- \"NO\"\n- \"off\"\n- \"10_000\"\n- \"e5\"\n- SEK\n"
        );
        let others =
            "E-5 e+5 e1_0 1e3 0x1F 0o17 0b1 017 1:30 .5 .inf -.INF .NaN Infinity 2027-01-01 ~ Null Y << =";
        for text in others.split(' ') {
            assert_eq!(write(&text).unwrap(), format!("\"{text}\"\n"));
        }
    }
}
