//! Signing through `ssh-keygen`.

use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Stdio};

/// It gets the very bytes that were checked, and not the file's name. Its prompts and errors go to the user.
pub fn sign(key: &Path, namespace: &str, text: &str) -> io::Result<Vec<u8>> {
    let cannot_run = |error| {
        io::Error::other(format!("such a key signs through ssh-keygen, which cannot be run: {error}"))
    };
    let mut command = Command::new("ssh-keygen");
    command.args(["-q", "-Y", "sign", "-n", namespace, "-f"]).arg(key);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().map_err(cannot_run)?;
    // If it ends before it has read all, its status says so.
    let _ = child.stdin.take().map(|mut input| input.write_all(text.as_bytes()));
    let output = child.wait_with_output().map_err(cannot_run)?;
    if !output.status.success() {
        return Err(io::Error::other(
            "ssh-keygen did not sign with it; if it is a public key, its private half must be in your agent",
        ));
    }
    Ok(output.stdout)
}
