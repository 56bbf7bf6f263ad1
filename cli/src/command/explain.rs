//! `manifest explain`.

use clap::Args;
use proof_manifest::internal::LINTS;

use crate::failure::{Failure, Outcome, Status};
use crate::terminal::{self, BAD, GOOD, STRONG, styled};

/// A section for each code, with a `wrong` and a `right` example. One that is no whole contract follows `shared`.
const EXPLANATIONS: &str = include_str!("explanations.md");
const WIDTH: usize = 100;

/// Explain an error or a lint, with a wrong and a right example
#[derive(Args)]
#[command(after_help = "Example:\n  manifest explain E0302")]
pub struct Explain {
    /// A code, or a lint's name [default: list them all]
    code: Option<String>,
}

struct Explanation {
    code: &'static str,
    title: &'static str,
    text: &'static str,
}

fn explanations() -> impl Iterator<Item = Explanation> {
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
    fn lint_name(&self) -> Option<&'static str> {
        LINTS.iter().find(|lint| lint.code.text == self.code).map(|lint| lint.name)
    }

    fn heading(&self) -> String {
        let name = self.lint_name().map(|name| format!(" ({name})")).unwrap_or_default();
        format!("{}  {}{name}\n", styled(STRONG, self.code), self.title)
    }

    fn example(&self, tag: &str) -> String {
        let is_whole = fenced(self.text, tag).any(|line| line.starts_with("contract "));
        let shared = fenced(EXPLANATIONS, "shared").chain([""]).filter(|_| !is_whole);
        shared
            .chain(fenced(self.text, tag))
            .map(|line| format!("    {line}").trim_end().to_owned() + "\n")
            .collect()
    }

    fn in_full(&self) -> String {
        let prose = textwrap::fill(self.text.split("```").next().unwrap_or_default().trim(), WIDTH);
        let (wrong, right) = (styled(BAD, "Wrong:"), styled(GOOD, "Right:"));
        format!(
            "{}\n{prose}\n\n{wrong}\n\n{}\n{right}\n\n{}",
            self.heading(),
            self.example("wrong"),
            self.example("right")
        )
    }
}

impl Explain {
    pub fn run(self) -> Outcome {
        let Some(asked) = self.code else {
            terminal::print(&explanations().map(|each| each.heading()).collect::<String>());
            return Ok(Status::AllIsWell);
        };
        let found = explanations()
            .find(|each| each.code.eq_ignore_ascii_case(&asked) || each.lint_name() == Some(&asked))
            .ok_or_else(|| {
                Failure::new(format!("`{asked}` is no code or lint; `manifest explain` lists them"))
            })?;
        terminal::print(&found.in_full());
        Ok(Status::AllIsWell)
    }
}
