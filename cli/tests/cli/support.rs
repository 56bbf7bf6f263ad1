//! A scratch folder to run the binary in, and a small contract to run it on.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use ssh_key::{HashAlg, LineEnding, PrivateKey};
use tempfile::TempDir;

pub const GRANT: &str = r#"/// A club draws on a grant.
contract grant
party funder "The Town"
party club
unit EUR
const award = 12 EUR
account club_bank: EUR
pool fund: EUR = 12 EUR capacity 12 EUR
/// Clause 1: the club gets no more than the award.
ceiling total: club_bank <= award
event draw(amount: EUR[1 .. 5]) by club {
  require amount <= fund
  move amount from fund to club_bank
}
"#;

/// One more event for [`GRANT`], which no run can get accepted.
pub const DEAD_EVENT: &str = "event never { require fund > 12 EUR }\n";

/// A contract that no prover can decide soon: its promise is false, but only once a random number generator that
/// visits every number has come to `unlucky`.
pub fn lottery(unlucky: u32) -> String {
    format!(
        "contract lottery party funder party club var x: int = 1
        invariant lucky: x != {unlucky}
        event spin by club {{
          let next = x * 1_103_515_245 + 12_345
          set x = next - 2_147_483_648 * round_down(next / 2_147_483_648)
        }}\n"
    )
}

/// For [`lottery`]: where the generator is after 20,000 events, and after 2^31 - 1.
pub const SOON: u32 = 1_820_071_137;
pub const NEVER: u32 = 1_798_410_728;

pub fn draw(amount: u32) -> String {
    format!("{{\"event\": \"draw\", \"by\": \"club\", \"args\": {{\"amount\": \"{amount}\"}}}}\n")
}

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The files in a folder of the project whose names end so, as paths from its root.
pub fn files_in(folder: &str, ending: &str) -> Vec<String> {
    let names = fs::read_dir(root().join(folder)).unwrap().map(|entry| entry.unwrap().file_name());
    let mut paths: Vec<String> = names.map(|name| format!("{folder}/{}", name.display())).collect();
    paths.retain(|path| path.ends_with(ending));
    paths.sort();
    assert!(!paths.is_empty(), "{folder} has no {ending}");
    paths
}

/// Replaces the first `old`, which must be there.
#[track_caller]
pub fn edited(text: &str, old: &str, new: &str) -> String {
    assert!(text.contains(old), "no `{old}` in\n{text}");
    text.replacen(old, new, 1)
}

pub fn as_windows_saves_it(text: &str) -> String {
    format!("\u{feff}{}", text.replace('\n', "\r\n"))
}

/// Whether a program is installed. If not, says what is skipped, unless `REQUIRE_TOOLS` makes that a failure.
pub fn has(program: &str, needed_for: &str) -> bool {
    let is_installed = std::env::split_paths(&std::env::var_os("PATH").unwrap())
        .any(|folder| folder.join(program).is_file());
    if !is_installed {
        assert!(std::env::var_os("REQUIRE_TOOLS").is_none(), "{program} is not installed");
        // Unlike `eprintln`, this is not captured.
        let _ = writeln!(std::io::stderr(), "skipped, as {program} is not installed: {needed_for}");
    }
    is_installed
}

/// It has a link `corpus` to the project's corpus.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        std::os::unix::fs::symlink(root().join("corpus"), folder.path("corpus")).unwrap();
        folder
    }

    /// With `grant.contract`, the log `empty`, a key named after each party, and the list `signers`.
    pub fn with_grant() -> Self {
        let folder = Self::new();
        folder.write("grant.contract", GRANT);
        folder.write("empty", "");
        folder
            .shell("for party in funder club; do manifest keygen --as $party -o $party; done > signers")
            .exits(0);
        folder
    }

    /// Like [`Folder::with_grant`], with the manifest `m0.yaml` that both parties have signed.
    pub fn with_signed_grant() -> Self {
        let folder = Self::with_grant();
        folder.run("genesis grant.contract -o m0.yaml --as funder --key funder").exits(0);
        folder.run("sign m0.yaml --as club --key club").exits(0);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn names(&self) -> Vec<String> {
        let names = fs::read_dir(self.0.path()).unwrap().map(|entry| entry.unwrap().file_name());
        let mut names: Vec<String> = names.map(|name| name.into_string().unwrap()).collect();
        names.sort();
        names
    }

    #[track_caller]
    pub fn run(&self, arguments: &str) -> Run {
        let run = self.shell(&format!("manifest {arguments}"));
        crate::saved_cases::save(self.0.path(), arguments, run.status, &run.stdout);
        run
    }

    /// Runs a script in which `manifest` is the binary under test.
    #[track_caller]
    pub fn shell(&self, script: &str) -> Run {
        let binaries = Path::new(env!("CARGO_BIN_EXE_manifest")).parent().unwrap();
        let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
        let mut command = Command::new("sh");
        command.args(["-c", script]).current_dir(self.0.path()).env("PATH", path).stdin(Stdio::null());
        let output = command.env_remove("CLICOLOR_FORCE").env_remove("SSH_AUTH_SOCK").output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|text| String::from_utf8_lossy(&text).into());
        let run = Run { script: script.into(), status: output.status.code(), stdout, stderr };
        assert!(!run.stderr.contains("a fault in manifest"), "{run}");
        run
    }

    /// Signs any bytes at all, as a party who does not use this tool could.
    pub fn sign_blindly(&self, name: &str, party: &str, key: &str, namespace: &str) {
        let key = PrivateKey::from_openssh(self.read(key)).unwrap();
        let signature = key.sign(namespace, HashAlg::Sha512, self.read(name).as_bytes()).unwrap();
        self.write(&format!("{name}.{party}.sig"), signature.to_pem(LineEnding::LF).unwrap());
    }

    /// Writes a manifest, with the trusted signatures of both parties of the grant.
    pub fn forge(&self, name: &str, text: &str) {
        self.write(name, text);
        for party in ["funder", "club"] {
            self.sign_blindly(name, party, party, "proof-manifest-v1");
        }
    }
}

pub struct Run {
    script: String,
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{self}");
        self
    }

    /// On either stream.
    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.stdout.contains(words) || self.stderr.contains(words), "no `{words}` in {self}");
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self}"))
    }
}

impl std::fmt::Display for Run {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "$ {}\n{}{}", self.script, self.stdout, self.stderr)
    }
}

/// The elements of a JSON array.
#[track_caller]
pub fn each(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().unwrap().iter()
}
