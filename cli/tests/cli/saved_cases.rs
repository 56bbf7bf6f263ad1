//! With `VERIFY_CASES=DIR`, each plain `verify` of these tests is saved there, for the workbench to be held against.

use std::fs;
use std::path::Path;

use proof_manifest::sha256;
use serde_json::json;

/// A larger file is there to try a limit.
const MOST_BYTES: u64 = 2 << 20;

pub fn save(folder: &Path, arguments: &str, status: Option<i32>, stdout: &str) {
    let is_plain = arguments.chars().all(|each| each.is_ascii_alphanumeric() || " ._/-".contains(each))
        && !arguments.contains(" /")
        && !arguments.contains("--help");
    let Some(cases) =
        std::env::var_os("VERIFY_CASES").filter(|_| arguments.starts_with("verify ") && is_plain)
    else {
        return;
    };
    let words = Vec::from_iter(arguments.split_whitespace());
    let mut files = Vec::new();
    for word in &words {
        let parent = Path::new(word).parent().unwrap_or(Path::new(""));
        for entry in fs::read_dir(folder.join(parent)).into_iter().flatten().flatten() {
            let name = parent.join(entry.file_name()).to_string_lossy().into_owned();
            if name.starts_with(word)
                || name.ends_with(".ids")
                || (name.ends_with(".contract") && words.contains(&"--contract"))
            {
                // A page has no links, pipes or folders.
                if !entry.metadata().is_ok_and(|found| found.is_file() && found.len() < MOST_BYTES)
                    && name != "corpus"
                {
                    return;
                }
                files.extend(fs::read(entry.path()).ok().map(|bytes| (name, bytes)));
            }
        }
    }
    files.sort();
    files.dedup();
    let case = json!({"words": words, "status": status, "stdout": stdout, "files": Vec::from_iter(files.iter().map(|(name, _)| name))}).to_string();
    let own = Path::new(&cases)
        .join(sha256(files.iter().fold(case.clone(), |all, (_, bytes)| all + &sha256(bytes))));
    fs::create_dir_all(&own).unwrap();
    (0..)
        .zip(&files)
        .for_each(|(position, (_, bytes))| fs::write(own.join(format!("{position}")), bytes).unwrap());
    fs::write(own.join("case.json"), case).unwrap();
}
