//! Keys, signatures and trust.

use std::os::unix::fs::PermissionsExt;

use serde_json::json;
use ssh_key::public::{Ed25519PublicKey, KeyData};
use ssh_key::{Algorithm, HashAlg, LineEnding, PublicKey, Signature, SshSig};

use crate::support::{Folder, as_windows_saves_it, edited, has};

const VERIFY: &str = "verify m0.yaml --signers signers";

/// Whether the proofs check, every party has signed, and their keys are trusted.
#[track_caller]
fn answers(folder: &Folder, status: i32) -> serde_json::Value {
    let verified = folder.run(&format!("{VERIFY} --format json")).exits(status).json();
    json!([verified["proofs"], verified["signed"], verified["trusted"]])
}

#[test]
fn the_three_questions_are_answered_apart() {
    let folder = Folder::with_grant();
    folder.run("genesis grant.contract -o m0.yaml --as funder --key funder").exits(0);
    assert_eq!(answers(&folder, 1), json!([true, false, false]));
    folder.run(VERIFY).says("the signature of club is missing");
    folder.run("verify m0.yaml --proofs-only").exits(0).says("not checked");

    folder
        .shell("manifest keygen --as club -o stranger && manifest sign m0.yaml --as club --key stranger")
        .exits(0);
    assert_eq!(answers(&folder, 1), json!([true, true, false]));
    folder.run(VERIFY).says("is not trusted for club");

    folder.shell("rm m0.yaml.club.sig; manifest sign m0.yaml --as club --key club").exits(0);
    assert_eq!(answers(&folder, 0), json!([true, true, true]));
}

#[test]
fn a_digit_that_no_proof_rests_on_still_breaks_the_signatures() {
    let folder = Folder::with_signed_grant();
    folder.write("m0.yaml", edited(&folder.read("m0.yaml"), "depth: 10000", "depth: 10001"));
    assert_eq!(answers(&folder, 1), json!([true, false, false]));
}

#[test]
fn one_key_never_counts_for_two_parties() {
    let folder = Folder::with_signed_grant();
    folder.write("signers", format!("funder,club {}", folder.read("funder.pub")));
    folder.shell("rm m0.yaml.club.sig; manifest sign m0.yaml --as club --key funder").exits(0);
    folder.run(VERIFY).exits(1).says("one key never counts for two parties");
}

#[test]
fn a_weak_key_does_not_count_even_if_it_is_trusted() {
    let folder = Folder::with_signed_grant();
    // Under the identity point, this one signature fits every message.
    let identity = std::array::from_fn(|position| u8::from(position == 0));
    let key = KeyData::Ed25519(Ed25519PublicKey(identity));
    let proof = Signature::new(Algorithm::Ed25519, [identity, [0; 32]].concat()).unwrap();
    let signature = SshSig::new(key.clone(), "proof-manifest-v1", HashAlg::Sha512, proof).unwrap();
    folder.write("m0.yaml.club.sig", signature.to_pem(LineEnding::LF).unwrap());
    folder.write(
        "signers",
        format!("{}club {}", folder.read("signers"), PublicKey::from(key).to_openssh().unwrap()),
    );
    folder.run(VERIFY).exits(1).says("weak key");
}

#[test]
fn a_signature_for_another_namespace_does_not_count() {
    let folder = Folder::with_signed_grant();
    folder.sign_blindly("m0.yaml", "club", "club", "git");
    folder.run(VERIFY).exits(1).says("the namespace `git`");
}

#[test]
fn only_a_line_that_names_the_party_gives_trust() {
    let folder = Folder::with_signed_grant();
    for (start, status) in [
        ("club", 0),
        ("\"other,club\"", 0),
        ("club namespaces=\"git,proof-*\"", 0),
        ("club valid-after=\"20200101\"", 0),
        ("*", 1),
        ("clu?", 1),
        ("Club", 1),
        ("club,!c*", 1),
        ("club cert-authority", 1),
        ("club namespaces=\"git\"", 1),
        ("club valid-before=\"20200101\"", 1),
        ("# club", 1),
        ("“club”", 1),
        ("club surprise", 1),
    ] {
        folder.write(
            "signers",
            format!("funder {}{start}\t{}", folder.read("funder.pub"), folder.read("club.pub")),
        );
        assert_eq!(folder.run(VERIFY).status, Some(status), "{start}");
    }
}

#[test]
fn files_that_went_through_windows_and_mail_still_verify() {
    let folder = Folder::with_signed_grant();
    for name in ["m0.yaml", "m0.yaml.funder.sig", "signers", "grant.contract", "club"] {
        folder.write(name, as_windows_saves_it(&folder.read(name)));
    }
    folder.run("sign m0.yaml --as club --key club").exits(0).says("unchanged");
    folder.write("m0.yaml.club.sig", folder.read("m0.yaml.club.sig").replace('\n', "  \n\n"));
    folder.run(&format!("{VERIFY} --contract grant.contract")).exits(0);
    folder.run("genesis grant.contract -o m0.yaml").exits(0).says("unchanged");
}

#[test]
fn white_space_that_an_editor_changed_is_named() {
    let folder = Folder::with_signed_grant();
    let sealed = folder.read("m0.yaml");
    for saved in [sealed.trim_end().to_owned(), format!("{sealed}\n")] {
        folder.write("m0.yaml", saved);
        folder.run("verify m0.yaml --proofs-only").exits(1).says("white space was added or lost");
    }
}

#[test]
fn a_party_is_the_same_in_either_normal_form() {
    let folder = Folder::new();
    folder.write("a.contract", "contract a party k\u{f6}pare");
    let decomposed = "ko\u{308}pare";
    folder.run(&format!("genesis a.contract --as {decomposed} --key key --create-key")).exits(0);
    folder.write("signers", format!("{decomposed} {}", folder.read("key.pub")));
    folder.run("verify a.manifest.yaml --signers signers").exits(0);
}

#[test]
fn a_signer_list_in_utf16_gets_its_cause() {
    let folder = Folder::with_signed_grant();
    let text = format!("\u{feff}{}", folder.read("signers"));
    folder.write("signers", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>());
    folder.run(VERIFY).exits(2).says("signers: it is saved as UTF-16");
}

#[test]
fn the_manifest_is_tied_to_the_contract_in_hand() {
    let folder = Folder::with_signed_grant();
    folder.write("other.contract", edited(&folder.read("grant.contract"), "1 .. 5", "1 .. 6"));
    folder
        .run(&format!("{VERIFY} --contract other.contract"))
        .exits(1)
        .says("it is not the contract that m0.yaml seals");
}

#[test]
fn a_private_key_is_kept_private() {
    let folder = Folder::new();
    let printed = folder.run("keygen --as buyer -o key").exits(0).stdout;
    assert_eq!(format!("{} buyer\n", printed.trim_end()), format!("buyer {}", folder.read("key.pub")));
    assert_eq!(folder.path("key").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    folder.run("keygen --as '*' -o other").exits(2).says("cannot be a party's name");
}

#[test]
fn only_a_party_signs_and_only_with_the_secret_of_a_key() {
    let folder = Folder::with_signed_grant();
    folder.run("sign m0.yaml --as bank --key club").exits(2).says("it has club and funder");
    folder
        .shell("rm club m0.yaml.club.sig; manifest sign m0.yaml --as club --key club.pub")
        .exits(2)
        .says("ssh-keygen");
}

#[test]
fn openssh_and_manifest_accept_each_others_keys_and_signatures() {
    if !has("ssh-keygen", "signatures to and from OpenSSH") {
        return;
    }
    let folder = Folder::with_signed_grant();
    let check = "ssh-keygen -Y verify -f signers -I club -n proof-manifest-v1 -s m0.yaml.club.sig < m0.yaml";
    folder.shell(check).exits(0);
    folder
        .shell(
            "ssh-keygen -Y sign -n proof-manifest-v1 -O hashalg=sha256 -f club < m0.yaml > m0.yaml.club.sig",
        )
        .exits(0);
    folder.run(VERIFY).exits(0);

    folder.shell("rm m0.yaml.club.sig; ssh-keygen -q -t ed25519 -a 1 -N 'open sesame' -f locked && echo club $(cat locked.pub) >> signers").exits(0);
    let sign = "manifest sign m0.yaml --as club --key locked";
    folder.shell(sign).exits(2).says("it needs a passphrase");
    folder.shell(&format!("echo wrong | {sign}")).exits(2).says("the passphrase is wrong");
    folder.shell(&format!("echo open sesame | {sign}")).exits(0).says("wrote");
    folder.shell(check).exits(0);
    folder.run(VERIFY).exits(0);
}
