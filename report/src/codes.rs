//! What each code of an error or a lint means.

use proof_manifest::authoring::LINTS;

use crate::style::{BAD, GOOD, STRONG, styled};

/// A section for each code, with a `wrong` and a `right` example. One that is no whole contract follows `shared`.
const EXPLANATIONS: &str = include_str!("explanations.md");
const WIDTH: usize = 100;

pub struct Explanation {
    pub code: &'static str,
    pub title: &'static str,
    text: &'static str,
}

pub fn explanations() -> impl Iterator<Item = Explanation> {
    EXPLANATIONS.split("\n## ").skip(1).filter_map(|section| {
        let (heading, text) = section.split_once('\n')?;
        heading.split_once(' ').map(|(code, title)| Explanation { code, title: title.trim(), text })
    })
}

fn fenced(text: &'static str, tag: &str) -> impl Iterator<Item = &'static str> {
    text.lines()
        .skip_while(move |line| line.strip_prefix("```") != Some(tag))
        .skip(1)
        .take_while(|line| *line != "```")
}

impl Explanation {
    pub fn lint_name(&self) -> Option<&'static str> {
        LINTS.iter().find(|lint| lint.code.text == self.code).map(|lint| lint.name)
    }

    pub fn heading(&self) -> String {
        let name = self.lint_name().map(|name| format!(" ({name})")).unwrap_or_default();
        format!("{}  {}{name}\n", styled(STRONG, self.code), self.title)
    }

    pub fn example(&self, tag: &str) -> String {
        let is_whole =
            fenced(self.text, tag).any(|line| line.starts_with("contract ") || line.starts_with("library "));
        let shared = fenced(EXPLANATIONS, "shared").chain([""]).filter(|_| !is_whole);
        shared
            .chain(fenced(self.text, tag))
            .map(|line| format!("    {line}").trim_end().to_owned() + "\n")
            .collect()
    }

    pub fn prose(&self) -> &'static str {
        self.text.split("```").next().unwrap_or_default().trim()
    }

    pub fn in_full(&self) -> String {
        let prose = textwrap::fill(self.prose(), WIDTH);
        let (wrong, right) = (styled(BAD, "Wrong:"), styled(GOOD, "Right:"));
        format!(
            "{}\n{prose}\n\n{wrong}\n\n{}\n{right}\n\n{}",
            self.heading(),
            self.example("wrong"),
            self.example("right")
        )
    }
}
