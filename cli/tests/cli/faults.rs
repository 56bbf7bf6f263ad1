//! Bad files and a hostile machine. Nothing is lost or half written.

use std::os::unix::fs::PermissionsExt;

use crate::support::{Folder, GRANT, edited};

#[test]
fn a_missing_binary_or_malformed_file_gets_one_line() {
    let folder = Folder::with_signed_grant();
    folder.write("binary", [0x7f, b'E', b'L', b'F', 0, 0xff, 0xfe]);
    folder.write("empty", "");
    folder.write("cut.yaml", &folder.read("m0.yaml")[..300]);
    let before = folder.names();
    for (arguments, status, cause) in [
        ("check missing", 2, "missing: No such file"),
        ("check corpus", 2, "corpus: Is a directory"),
        ("genesis binary", 1, "binary: line 1 is not UTF-8"),
        ("genesis m0.yaml", 2, "it is a manifest"),
        ("genesis grant.contract --as club --key missing", 2, "missing: No such file"),
        ("genesis grant.contract -o nowhere/m.yaml", 2, "nowhere/m.yaml: No such file"),
        ("verify binary --proofs-only", 2, "binary: line 1 is not UTF-8"),
        ("verify empty --proofs-only", 2, "it is no manifest"),
        ("verify grant.contract --proofs-only", 2, "it is no manifest"),
        ("verify m0.yaml --signers grant.contract", 2, "grant.contract: line 1"),
        ("render cut.yaml", 1, "cut.yaml: "),
        ("replay grant.contract binary", 2, "binary: line 1"),
    ] {
        let run = folder.run(arguments).exits(status).says(cause);
        assert_eq!(run.stderr.lines().count(), 1, "{run}");
    }
    assert_eq!(folder.names(), before);
}

#[test]
fn sealing_again_changes_nothing() {
    let folder = Folder::with_grant();
    let genesis = "manifest genesis grant.contract --as club --key new.key --create-key > /dev/null && cksum grant.* new.*";
    assert_eq!(folder.shell(genesis).exits(0).stdout, folder.shell(genesis).exits(0).stdout);
}

#[test]
fn nothing_precious_is_overwritten() {
    let folder = Folder::with_signed_grant();
    folder.write("other.contract", edited(GRANT, "1 .. 5", "1 .. 6"));
    folder.write("log", "");
    let before = folder.shell("ln -s m0.yaml link; cksum club* grant.contract log m0*").stdout;
    for (arguments, what) in [
        ("genesis other.contract -o m0.yaml", "signed"),
        ("genesis other.contract -o link", "signed"),
        ("genesis other.contract -o club", "a key"),
        ("genesis other.contract -o grant.contract", "a contract"),
        ("render m0.yaml -o club.pub", "a key"),
        ("render m0.yaml -o m0.yaml.club.sig", "a signature"),
        ("render m0.yaml --log log -o log", "an input"),
        ("keygen --as club -o club", "a key"),
    ] {
        folder.run(arguments).exits(2).says(what).says("never overwritten");
    }
    assert_eq!(folder.shell("cksum club* grant.contract log m0*").stdout, before);
}

/// A limit on the size of files fails a write in its middle, or with its signal kills the writer there.
#[test]
fn a_full_disk_or_a_kill_leaves_the_old_file_whole() {
    let folder = Folder::with_grant();
    folder.write("m.yaml", "old");
    let (before, genesis) =
        (folder.names(), "ulimit -c 0; ulimit -f 1; exec manifest genesis grant.contract -o m.yaml");
    folder.shell(&format!("trap '' XFSZ; {genesis}")).exits(2).says("m.yaml: File too large");
    assert_eq!((folder.read("m.yaml"), folder.names()), ("old".into(), before));
    assert_eq!(folder.shell(genesis).status, None);
    assert_eq!(folder.read("m.yaml"), "old");
    folder.run("genesis grant.contract -o m.yaml").exits(0);
}

#[cfg(target_os = "linux")]
#[test]
fn output_that_cannot_be_written_is_a_failure() {
    Folder::with_grant()
        .run("check grant.contract > /dev/full")
        .exits(2)
        .says("standard output: No space left");
}

#[test]
fn a_read_only_folder_is_left_alone() {
    let folder = Folder::with_grant();
    std::fs::create_dir(folder.path("locked")).unwrap();
    std::fs::set_permissions(folder.path("locked"), PermissionsExt::from_mode(0o555)).unwrap();
    // Root writes anywhere, unless it gives up that right.
    let script = "[ $(id -u) = 0 ] && as='setpriv --bounding-set -dac_override'; $as manifest genesis grant.contract -o locked/m.yaml";
    folder.shell(script).exits(2).says("locked/m.yaml: Permission denied");
    assert_eq!(folder.shell("ls -A locked").stdout, "");
}

#[test]
fn a_closed_pipe_does_not_stop_the_work() {
    let folder = Folder::with_grant();
    // The pipe's only reader has gone before the binary starts.
    let script =
        "mkfifo pipe; true < pipe & exec 3> pipe; wait; manifest genesis grant.contract -o m.yaml >&3 2>&3";
    folder.shell(script).exits(0);
    folder.run("verify m.yaml --proofs-only").exits(0);
}

#[test]
fn runs_at_once_leave_one_key_and_a_signature_that_fits_it() {
    let folder = Folder::with_signed_grant();
    let genesis = "manifest genesis grant.contract -o m.yaml --as club --key new --create-key";
    folder.shell(&format!("for run in 1 2 3 4 5 6; do {genesis} & done; wait"));
    folder.write("signers", format!("funder {}club {}", folder.read("funder.pub"), folder.read("new.pub")));
    folder
        .shell("manifest sign m.yaml --as funder --key funder && manifest verify m.yaml --signers signers")
        .exits(0);
    assert!(folder.names().iter().all(|name| !name.ends_with(".tmp")));
}
