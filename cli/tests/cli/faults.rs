//! Bad files and a hostile machine. Nothing is lost or half written.

use std::os::unix::fs::PermissionsExt;

use crate::support::{Folder, GRANT, each, edited, has};

#[test]
fn a_missing_binary_or_malformed_file_gets_one_line() {
    let folder = Folder::with_signed_grant();
    folder.write("binary", [0x7f, b'E', b'L', b'F', 0, 0xff, 0xfe]);
    folder.write("empty", "");
    folder.write("cut.yaml", &folder.read("m0.yaml")[..300]);
    let before = folder.names();
    for (arguments, status, cause) in [
        ("check missing", 2, "missing: No such file"),
        ("genesis corpus", 2, "corpus: Is a directory"),
        ("genesis binary", 1, "binary: line 1 is not UTF-8"),
        ("genesis m0.yaml", 2, "it is a manifest"),
        ("genesis grant.contract --as club --key missing", 2, "missing: No such file"),
        ("genesis grant.contract -o nowhere/m.yaml", 2, "nowhere/m.yaml: No such file"),
        ("verify binary --proofs-only", 2, "binary: line 1 is not UTF-8"),
        ("verify empty --proofs-only", 2, "it is empty"),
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

#[test]
fn a_signature_is_never_replaced_by_one_from_another_key() {
    let folder = Folder::with_signed_grant();
    let before = folder.shell("cp m0.yaml.club.sig kept; cksum kept m0*").stdout;
    for arguments in [
        "sign m0.yaml --as club --key funder",
        "genesis grant.contract -o m0.yaml --as club --key funder",
        "genesis grant.contract -o m0.yaml --as club --key new --create-key",
        "render m0.yaml -o kept",
    ] {
        folder.run(arguments).exits(2).says("signature").says("never overwritten");
    }
    assert_eq!(folder.shell("cksum kept m0*").stdout, before);
}

#[test]
fn of_signers_at_once_just_one_succeeds() {
    let folder = Folder::with_signed_grant();
    folder.shell("for key in 1 2 3 4 5 6; do manifest keygen --as club -o $key; done").exits(0);
    for start in ["rm m0.yaml.club.sig", ": > m0.yaml.club.sig"].repeat(4) {
        let sign = "manifest sign m0.yaml --as club --key $key > /dev/null && echo $key";
        let winner =
            folder.shell(&format!("{start}; for key in 1 2 3 4 5 6; do ({sign}) & done; wait")).stdout;
        assert_eq!(winner.lines().count(), 1, "{winner}");
        folder.run(&format!("sign m0.yaml --as club --key {}", winner.trim())).exits(0).says("unchanged");
    }
}

#[test]
fn output_to_a_descriptor_adds_to_what_its_file_holds() {
    let folder = Folder::with_signed_grant();
    folder.shell("ln -s /dev/stdout out; ln -s out far; ln -s /dev/fd folder").exits(0);
    for output in ["/dev/stdout >>", "/dev/stderr 2>>", "/dev/fd/5 5>>", "far >>", "folder/1 >>"] {
        folder.write("notes", "earlier\n");
        folder.run(&format!("genesis grant.contract -o {output} notes")).exits(0);
        let notes = folder.read("notes");
        assert!(
            notes.starts_with("earlier\n") && notes.contains(&folder.read("m0.yaml")),
            "{output}: {notes}"
        );
    }
    folder.run("genesis grant.contract -o /dev/stdout > notes").exits(0);
    assert!(folder.read("notes").contains(&folder.read("m0.yaml")));
    folder.run("genesis grant.contract -o /dev/stdin < grant.contract").exits(2);
    assert_eq!(folder.read("grant.contract"), GRANT);
    folder.run("genesis grant.contract -o out --as club --key club").exits(2).says("it is no file");
}

#[test]
fn files_differ_in_more_than_letter_case() {
    let folder = Folder::new();
    let source = "contract a party club event pay by club {} event Pay by club {}";
    let count = |pattern: &str| {
        folder.shell(&format!("ls {pattern} | tr A-Z a-z | sort -u | wc -l")).stdout.trim().to_owned()
    };
    ["a.contract", "A.contract", "a-2.contract"].iter().for_each(|name| folder.write(name, source));
    folder.run("check a.contract A.contract a-2.contract --traces runs").exits(0);
    assert_eq!(count("runs"), "6");

    folder
        .shell("manifest keygen --as club -o one > signers; manifest keygen --as Club -o two >> signers")
        .exits(0);
    // One version cannot have both parties, but both sign the amendment that puts one in the other's place.
    folder.write("next.contract", source.replace("club", "Club"));
    folder.write("log", "");
    folder.run("genesis a.contract -o first --as club --key one").exits(0);
    let changes = folder.run("diff a.contract next.contract --format json").json();
    let regressions = each(&changes["changes"]).filter(|change| change["kind"] == "regression");
    let accept: String = regressions.map(|change| format!(" --accept {}", change["id"])).collect();
    for signer in ["Club --key two", "club --key one"] {
        folder
            .run(&format!("amend next.contract --previous first --log log -o m --as {signer}{accept}"))
            .exits(0);
    }
    assert_eq!(count("m.*.sig"), "2");
    folder.run("verify first m --signers signers").exits(0);
    folder.shell("mv m.club~*.sig m.club.sig; manifest verify first m --signers signers").exits(0);
}

#[test]
fn fmt_keeps_the_owner_and_leaves_a_read_only_file_alone() {
    let (folder, untidy) = (Folder::new(), "contract   a party b");
    folder.write("a.contract", untidy);
    folder.shell("chmod 444 a.contract; manifest fmt a.contract").exits(2).says("it is read-only");
    assert_eq!(folder.read("a.contract"), untidy);
    // Only root can give a file away.
    folder.shell("chmod 640 a.contract; chown 12345:54321 a.contract");
    let owner = || folder.shell("ls -n a.contract | cut -d ' ' -f 1-4").stdout;
    let before = owner();
    folder.run("fmt a.contract").exits(0).says("formatted");
    assert_eq!(owner(), before);
}

/// `strace` sends the signal at the very moment that a file is staged.
#[test]
fn ctrl_c_leaves_no_temporary_file_and_no_half_of_a_key() {
    if !has("strace", "Ctrl-C in the middle of a write") {
        return;
    }
    for (signal, write) in [("INT", 1), ("INT", 2), ("TERM", 1)] {
        let folder = Folder::new();
        let inject = format!("-e trace=fdatasync -e inject=fdatasync:signal={signal}:when={write}");
        let run = folder.shell(&format!("exec strace -f {inject} manifest keygen --as club -o key"));
        assert_eq!((run.status, folder.names().join(" ")), (None, "corpus key key.pub".into()), "{run}");
    }
}

#[test]
fn a_rename_is_followed_by_a_sync_of_the_folder() {
    if !has("strace", "the order of a write's steps") {
        return;
    }
    let folder = Folder::with_grant();
    for _new_and_then_old in 0..2 {
        let calls = folder.shell("strace -f -y -e trace=/rename,/link,fsync manifest render grant.contract -o page && echo old > page").exits(0).stderr;
        let (_, after) = calls.rsplit_once("page\"").unwrap();
        let here = format!("<{}>", folder.path("").canonicalize().unwrap().display());
        assert!(after.lines().any(|call| call.contains("fsync(") && call.contains(&here)), "{calls}");
    }
}

/// The workbench is held against these too, on its smaller stack.
#[test]
fn the_deepest_sources_seal_and_verify() {
    for source in proof_manifest_testkit::deepest_sources() {
        let folder = Folder::new();
        folder.write("deep.contract", source);
        let report = folder.run("check deep.contract --budget 2_000_000 --format json").json();
        let open = crate::support::each(&report["obligations"]).filter(|each| each["verdict"] != "PROVEN");
        let allowed =
            String::from_iter(open.map(|each| format!(" --allow {}", each["id"].as_str().unwrap())));
        folder.run(&format!("genesis deep.contract --budget 2_000_000 -o m.yaml{allowed}")).exits(0);
        folder.run(&format!("verify m.yaml --proofs-only{allowed}")).exits(0);
    }
}
