//! What the editor asks. Its offsets count UTF-16 units, as JavaScript's do.

use std::path::Path;

use proof_manifest::authoring::{self, Buffer, Offered};
use proof_manifest::limits::SOURCE_BYTES;
use proof_manifest::{Contract, Options, Span, Verdict, prove};
use proof_manifest_commands::annotations::Annotations;
use proof_manifest_commands::arguments::show_progress;
use proof_manifest_commands::failure::{About, Done, Failure};
use proof_manifest_commands::files;
use proof_manifest_commands::folders::Folders;
use proof_manifest_commands::remedies::FLAGS;
use proof_manifest_report::checked::Checked;
use proof_manifest_report::html;
use serde_json::{Value, json};

const MOST_COUNTEREXAMPLES: usize = 20;

/// For each byte of a text, and for its end, the units before it.
struct Units(Vec<usize>);

impl Units {
    fn of(text: &str) -> Self {
        let (mut before, mut count) = (Vec::with_capacity(text.len() + 1), 0);
        for letter in text.chars() {
            before.extend(std::iter::repeat_n(count, letter.len_utf8()));
            count += letter.len_utf16();
        }
        before.push(count);
        Self(before)
    }

    fn range(&self, span: Span) -> [usize; 2] {
        [span.start, span.end].map(|offset| self.0[offset.min(self.0.len() - 1)])
    }

    fn problems(&self, annotations: &Annotations) -> Value {
        let each = annotations.problems.iter().map(|each| {
            let fix = each.fix.as_ref().map(|(title, edit)| json!({"title": title, "range": self.range(edit.span), "text": edit.text}));
            json!({"range": self.range(each.blamed.span), "text": each.blamed.text, "code": each.code, "is_error": each.is_error, "fix": fix})
        });
        each.collect()
    }
}

fn buffer(file: &Path) -> Done<Buffer> {
    let text =
        String::from_utf8(files::read(file, SOURCE_BYTES)?).map_err(|error| Failure::at(file, error))?;
    Ok(authoring::buffer(&text, &Options::default(), Folders::of(Some(file))))
}

/// Its colours and its static errors.
pub fn read(file: &Path) -> Done<Value> {
    let buffer = buffer(file)?;
    let units = Units::of(&buffer.source);
    let colours = Vec::from_iter(
        authoring::word_classes(&buffer.source).into_iter().map(|(span, class)| (units.range(span), class)),
    );
    Ok(json!({"colours": colours, "problems": units.problems(&Annotations::of_diagnostics(buffer.errors()))}))
}

pub fn complete(file: &Path, at: usize) -> Done<Value> {
    let buffer = buffer(file)?;
    let offset = Units::of(&buffer.source).0.partition_point(|before| *before < at).min(buffer.source.len());
    let each = buffer.completions(offset).into_iter().map(|each| {
        json!({"label": each.label, "detail": each.detail.unwrap_or_default(), "type": if matches!(each.kind, Offered::Keyword) { "keyword" } else { "variable" }})
    });
    Ok(each.collect())
}

/// All that `check` finds.
pub fn judge(file: &Path) -> Done<Value> {
    let (source, mut options) = (buffer(file)?.source, Options::default());
    options.watch = options.watch.heard_by(show_progress);
    let contract = Contract::parse_with(&source, &options, &mut Folders::of(Some(file))).about(file)?;
    let checked = Checked::of(file.display(), prove(&contract, &options).about(file)?, &options, &FLAGS)
        .with_advice(&FLAGS);
    let alone = Annotations::of_clauses(&source, Some(file), &options).about(file)?;
    let is_blocked =
        checked.is_blocked(&options) || alone.rulings.iter().any(|each| each.verdict >= Verdict::Unknown);
    let (annotations, units) = (alone.and(Annotations::of(&checked, &options)), Units::of(&source));
    let verdicts = annotations.by_promise().into_iter().map(|(span, each)| {
        json!({"range": units.range(span), "reads": each.reads, "is_good": each.reads == "PROVEN", "is_bad": each.verdict >= Verdict::Unknown})
    });
    let runs = checked.report.iter().flat_map(|report| {
        let broken = report.obligations().iter().filter(|each| each.has_counterexample());
        broken.take(MOST_COUNTEREXAMPLES).map(|each| json!({"id": each.id, "log": report.log_of(each)}))
    });
    Ok(json!({
        "is_blocked": is_blocked,
        "problems": units.problems(&annotations),
        "verdicts": verdicts.collect::<Value>(),
        "counterexamples": runs.collect::<Value>(),
        "html": checked.report.as_ref().map(html::report::verdicts),
    }))
}
