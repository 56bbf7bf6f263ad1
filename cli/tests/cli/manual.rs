//! The commands in the manual, with the output that it shows.

use crate::support::{Folder, edited, has, root};

/// Each fenced block of a page, as the words after its fence and its text.
fn blocks(page: &str) -> Vec<(String, String)> {
    let text = std::fs::read_to_string(root().join(page)).unwrap();
    let fenced = text.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap());
    fenced.map(|(heading, text)| (heading.into(), text.into())).collect()
}

/// A line `…` in `shown` stands for any lines.
#[track_caller]
fn assert_shows(output: &str, shown: &str) {
    let mut parts = shown.split("…\n");
    let start = output.strip_prefix(parts.next().unwrap());
    let rest =
        parts.fold(
            start,
            |rest, part| if part.is_empty() { rest.and(Some("")) } else { Some(rest?.split_once(part)?.1) },
        );
    assert_eq!(rest, Some(""), "the manual shows\n{shown}\nbut the output is\n{output}");
}

fn status_of(command: &str) -> i32 {
    i32::from(command.ends_with("# exits 1"))
}

/// Saves each block that names a file, applies each `diff`, and runs each command. Returns how many commands ran.
fn follow(folder: &Folder, page: &str) -> usize {
    let mut commands = 0;
    for (heading, text) in blocks(page) {
        match heading.split(' ').collect::<Vec<_>>()[..] {
            ["diff", name] => {
                let lines = |sign| {
                    text.split_inclusive('\n').filter_map(|line| line.strip_prefix(sign)).collect::<String>()
                };
                folder.write(name, edited(&folder.read(name), &lines('-'), &lines('+')));
            }
            [_, name] => folder.write(name, text),
            ["console"] => {
                for (command, shown) in text.split("$ ").skip(1).map(|each| each.split_once('\n').unwrap()) {
                    assert_shows(&folder.shell(command).exits(status_of(command)).stdout, shown);
                    commands += 1;
                }
            }
            ["sh"] => {
                for command in text.lines() {
                    folder.shell(command).exits(status_of(command));
                    commands += 1;
                }
            }
            _ => {}
        }
    }
    commands
}

#[test]
fn the_tutorial_ends_in_a_signed_amendment() {
    assert!(follow(&Folder::new(), "docs/tutorial.md") > 10);
}

#[test]
fn the_pages_on_logs_and_reports_show_real_output() {
    for page in ["docs/logs.md", "docs/mappings.md", "docs/status.md", "docs/reports.md"] {
        assert!(follow(&Folder::new(), page) > 0, "{page}");
    }
}

#[test]
fn the_signing_ceremony_works_as_it_is_written() {
    if !has("ssh-keygen", "the commands of the signing ceremony") {
        return;
    }
    let folder = Folder::new();
    folder.shell("cp corpus/it_support.contract .; manifest keygen --as supplier -o supplier.key > allowed_signers").exits(0);
    assert!(follow(&folder, "docs/signing.md") > 5);
}

#[test]
fn the_readme_shows_what_its_first_command_prints() {
    let (folder, blocks) = (Folder::new(), blocks("README.md"));
    let command = blocks[0].1.lines().next().unwrap().strip_prefix("cargo run --release -- ").unwrap();
    assert_shows(&folder.run(command).exits(0).stdout, &format!("{}…\n", blocks[1].1));
    folder.run(command).exits(0).says("unchanged: school_availability.manifest.yaml\nunchanged: ");
}
