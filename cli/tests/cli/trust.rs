//! Whose keys count, with OpenSSH as the judge.

use proof_manifest::{Manifest, Options};
use ssh_key::public::{KeyData, SkEcdsaSha2NistP256, SkEd25519};
use ssh_key::{Algorithm, HashAlg, LineEnding, PrivateKey, PublicKey, Signature, SshSig};

use crate::support::{Folder, has, root};

const VERIFY: &str = "manifest verify m0.yaml --signers signers";
const OPENSSH: &str =
    "ssh-keygen -Y verify -f signers -I club -n proof-manifest-v1 -s m0.yaml.club.sig < m0.yaml";
/// Summer time from March to October, with no need for a database.
const CENTRAL_EUROPE: &str = "CET-1CEST,M3.5.0,M10.5.0/3";

fn signed_grant() -> Option<Folder> {
    has("ssh-keygen", "trust as OpenSSH judges it").then(Folder::with_signed_grant)
}

/// `KEY` stands for the public key in the file `key`.
fn list(folder: &Folder, lines: &str, key: &str) {
    let key = folder.read(key).split_whitespace().take(2).collect::<Vec<_>>().join(" ");
    folder.write("signers", format!("{}\nfunder {}", lines.replace("KEY", &key), folder.read("funder.pub")));
}

/// Whether this tool trusts the club, and whether OpenSSH does.
fn verdicts(folder: &Folder, zone: &str, own_options: &str, its_options: &str) -> [bool; 2] {
    [(VERIFY, own_options), (OPENSSH, its_options)]
        .map(|(command, options)| folder.shell(&format!("TZ='{zone}' {command} {options}")).status == Some(0))
}

#[test]
fn a_line_is_trusted_just_if_openssh_trusts_it() {
    let Some(folder) = signed_grant() else { return };
    let long = format!("club,{} KEY", "x".repeat(1023));
    let lines = [
        "club KEY",
        " \tclub\t KEY a “comment”\r",
        "club\u{a0}KEY",
        "\u{a0}club KEY",
        "club KEY\u{a0}",
        "CLUB KEY",
        "#club KEY",
        "\"club\" KEY",
        "\"club\"KEY",
        "cl\"ub\" KEY",
        "\"club KEY",
        "\"\"club\"\" KEY",
        "\"a b,club\" KEY",
        "\"a\",club KEY",
        "a, club KEY",
        ",club, KEY",
        "club,!club KEY",
        "club,!c??? KEY",
        "club,!other KEY",
        "# note\rclub KEY",
        "club\0 KEY",
        "club KEY\0more",
        "club ssh-rsa KEY",
        "club KEY=",
        "KEY club",
        "junk\nclub KEY",
        "club ssh-ed25519 AAAA\nclub KEY",
        "club surprise KEY\nclub KEY",
        "club valid-before=\"20200101\" KEY\nclub KEY",
        &long,
    ];
    let options = [
        r#"namespaces="proof-manifest-v1""#,
        r#"NameSpaces="git,proof-*""#,
        r#"namespaces="*,!proof-*""#,
        r#"namespaces="""#,
        r#"namespaces="git, proof-manifest-v1""#,
        r#"namespaces="a \" b,proof-manifest-v?""#,
        "namespaces=proof-manifest-v1",
        r#"namespaces="*"x"#,
        r#"namespaces="*"#,
        r#"namespaces='*'"#,
        r#"namespaces = "*""#,
        r#"namespaces="*",namespaces="*""#,
        r#"namespaces="*","#,
        r#",namespaces="*""#,
        r#"namespaces="*",,valid-after="20200101""#,
        ",",
        "cert-authority",
        r#"namespaces="*" valid-after="20200101""#,
        r#"valid-after="20200101",valid-after="20200101""#,
        "no-touch-required",
        r#"valid-after="20200101",valid-before="29990101""#,
        r#"valid-after="29990101""#,
        r#"valid-after="19700101Z""#,
        r#"valid-after="19691231""#,
        "valid-before=29990101",
        "verify-required",
    ];
    let times = [
        "29991231",
        "29991231Z",
        "29991231z",
        "29991231UTC",
        "29991231ZZ",
        "299912312359",
        "29991231235961",
        "29991231235962",
        "2999123123",
        "2999121",
        "2999",
        "",
        "29990231",
        "29990232",
        "29991301",
        "29990100",
        "299912312400",
        "2999 1 1",
        "2999+1+1",
        "2999-12-31",
        "99991231",
        "99991231Z",
        "99991231235959Z",
        "20200101",
    ];
    let options =
        options.map(String::from).into_iter().chain(times.map(|time| format!("valid-before=\"{time}\"")));
    let mut trusted = [0, 0];
    for line in
        lines.map(String::from).into_iter().chain(options.map(|options| format!("club {options} KEY")))
    {
        list(&folder, &line, "club.pub");
        let [own, its] = verdicts(&folder, "WEST+11", "", "");
        assert_eq!(own, its, "{line:?}");
        trusted[usize::from(own)] += 1;
    }
    assert!(trusted.iter().all(|count| *count > 20), "{trusted:?}");
}

#[test]
fn a_time_without_z_is_local_as_in_openssh() {
    let Some(folder) = signed_grant() else { return };
    for (zone, day) in [
        ("UTC0", "20300115"),
        ("EAST-12", "20300115"),
        ("WEST+9:30", "20300115"),
        (CENTRAL_EUROPE, "20300715"),
    ] {
        for option in ["valid-before", "valid-after"] {
            list(&folder, &format!("club {option}=\"{day}1300\" KEY"), "club.pub");
            let found =
                ["0059Z", "0101Z", "1130Z", "1200Z", "120001Z", "1301Z", "2231Z", "1300"].map(|time| {
                    let [own, its] = verdicts(
                        &folder,
                        zone,
                        &format!("--verify-time {day}{time}"),
                        &format!("-O verify-time={day}{time}"),
                    );
                    assert_eq!(own, its, "{zone} {option} {time}");
                    own
                });
            assert!(found.contains(&true) && found.contains(&false), "{zone} {option}");
        }
    }
}

#[test]
fn a_retired_key_counts_as_of_the_readers_time_and_the_output_says_so() {
    let folder = Folder::with_signed_grant();
    list(&folder, "club valid-before=\"20200101Z\" KEY", "club.pub");
    folder.shell(VERIFY).exits(1).says("until 2020-01-01T00:00:00Z").says("--verify-time");
    let (earlier, shown) = ("--signers signers --verify-time 20190601Z", "2019-06-01T00:00:00Z");
    folder.run(&format!("verify m0.yaml {earlier}")).exits(0).says(shown);
    assert_eq!(folder.run(&format!("verify m0.yaml {earlier} --format json")).json()["verify_time"], shown);
    folder.run(&format!("render m0.yaml {earlier} -o page")).exits(0);
    assert!(folder.read("page").contains(shown));
    folder.run(&format!("verify m0.yaml {earlier} --revoked club.pub")).exits(1).says("it is revoked");
    folder.run("verify m0.yaml --proofs-only --revoked club.pub").exits(2);
}

#[test]
fn a_revocation_list_is_read_as_openssh_reads_it() {
    let Some(folder) = signed_grant() else { return };
    folder.run("keygen --as other -o other").exits(0);
    for (script, is_trusted) in [
        (": > revoked", true),
        ("cp other.pub revoked", true),
        ("(echo '# old keys'; echo; cat other.pub club.pub) > revoked", false),
        ("echo club $(cat other.pub) > revoked", false),
        ("ssh-keygen -k -f revoked other.pub", true),
        ("ssh-keygen -k -f revoked other.pub club.pub", false),
        ("echo sha1: $(cat club.pub) > spec; ssh-keygen -k -f revoked spec", false),
        ("echo sha256: $(cat club.pub) > spec; ssh-keygen -k -f revoked spec", false),
        ("echo serial: 1-9 > spec; ssh-keygen -k -f revoked -s other.pub spec", true),
        ("ssh-keygen -k -f whole other.pub; head -c 70 whole > revoked", false),
        ("cp club.pub c.pub; ssh-keygen -s other -I club c.pub; cp c-cert.pub revoked", false),
    ] {
        folder.shell(&format!("rm -f revoked; {script}")).exits(0);
        assert_eq!(verdicts(&folder, "UTC0", "--revoked revoked", "-r revoked"), [is_trusted; 2], "{script}");
    }
    folder.shell(&format!("{VERIFY} --revoked other.pub")).exits(0).says("revocation list");
    folder.shell(&format!("{VERIFY} --revoked missing")).exits(2);
}

#[test]
fn each_type_of_key_signs_and_verifies() {
    let Some(folder) = signed_grant() else { return };
    for kind in ["ecdsa -b 256", "ecdsa -b 384", "ecdsa -b 521", "rsa -b 2048"] {
        folder
            .shell(&format!("rm -f key key.pub m0.yaml.club.sig; ssh-keygen -q -N '' -f key -t {kind}"))
            .exits(0);
        list(&folder, "club KEY", "key.pub");
        folder.run("sign m0.yaml --as club --key key").exits(0).says("wrote");
        folder.run("sign m0.yaml --as club --key key").exits(0).says("unchanged");
        assert_eq!(verdicts(&folder, "UTC0", "", ""), [true; 2], "{kind}");
        folder.shell("ssh-keygen -Y sign -n proof-manifest-v1 -f key < signers > m0.yaml.club.sig").exits(0);
        folder.shell(VERIFY).exits(1).says("does not fit");
    }
    folder.shell("rm m0.yaml.club.sig; ssh-keygen -q -N '' -f short -t rsa -b 2047").exits(0);
    folder.run("sign m0.yaml --as club --key short").exits(2).says("weak key");
    assert!(!folder.path("m0.yaml.club.sig").exists());
}

/// Such a key takes too long to make for each run. It signed a frozen manifest.
#[test]
fn an_rsa_key_of_more_than_8192_bits_counts() {
    let read = |path: &str| std::fs::read(root().join(path)).unwrap();
    let manifest = Manifest::verify(read("corpus/sealed/escrow.manifest.yaml"), &Options::default()).unwrap();
    let key = proof_manifest::PublicKey::from_openssh(read("cli/tests/cli/fixtures/long_rsa.pub")).unwrap();
    key.verify(&manifest, &read("cli/tests/cli/fixtures/long_rsa.sig")).unwrap();
}

/// Signs for the club as a security key does that holds the secret of `key`, and lists it.
fn sign_as_a_security_key(folder: &Folder, key: &str, signed_flags: u8, stated_flags: u8) {
    let secret = PrivateKey::from_openssh(folder.read(key)).unwrap();
    let public = match secret.public_key().key_data() {
        KeyData::Ed25519(point) => KeyData::SkEd25519(SkEd25519::new(*point, "ssh:")),
        KeyData::Ecdsa(ssh_key::public::EcdsaPublicKey::NistP256(point)) => {
            KeyData::SkEcdsaSha2NistP256(SkEcdsaSha2NistP256::new(*point, "ssh:"))
        }
        other => panic!("{other:?}"),
    };
    let data =
        SshSig::signed_data("proof-manifest-v1", HashAlg::Sha512, folder.read("m0.yaml").as_bytes()).unwrap();
    let message =
        [&HashAlg::Sha256.digest(b"ssh:")[..], &[signed_flags, 0, 0, 0, 7], &HashAlg::Sha256.digest(&data)]
            .concat();
    let proof: Signature = signature::Signer::sign(&secret, &message);
    let algorithm: Algorithm = public.algorithm();
    let proof = Signature::new(algorithm, [proof.as_bytes(), &[stated_flags, 0, 0, 0, 7]].concat()).unwrap();
    let signature = SshSig::new(public.clone(), "proof-manifest-v1", HashAlg::Sha512, proof).unwrap();
    folder.write("m0.yaml.club.sig", signature.to_pem(LineEnding::LF).unwrap());
    folder.write("token.pub", PublicKey::from(public).to_openssh().unwrap());
    list(folder, "club KEY", "token.pub");
}

#[test]
fn a_security_key_counts_as_in_openssh() {
    let Some(folder) = signed_grant() else { return };
    folder.shell("ssh-keygen -q -N '' -f curve -t ecdsa").exits(0);
    for key in ["club", "curve"] {
        for (signed, stated) in [(1, 1), (5, 5), (0, 0), (0, 1)] {
            sign_as_a_security_key(&folder, key, signed, stated);
            assert_eq!(verdicts(&folder, "UTC0", "", ""), [signed == stated; 2], "{key} {signed} {stated}");
        }
    }
    sign_as_a_security_key(&folder, "funder", 1, 1);
    folder.shell(VERIFY).exits(1).says("one key never counts for two parties");
}

#[test]
fn a_key_in_an_agent_signs_after_the_same_checks() {
    if !has("ssh-agent", "signing with a key in an agent") {
        return;
    }
    let folder = Folder::with_grant();
    // The agent ends by itself once its command has.
    let with_agent = |command: &str| {
        folder.shell(&format!(
            "rm -f socket; ssh-agent -a \"$PWD/socket\" sh -c 'ssh-add -q hidden/*; manifest {command}'"
        ))
    };
    folder.shell("mkdir hidden; mv club funder hidden").exits(0);
    let genesis = "genesis grant.contract -o m0.yaml --as funder --key funder.pub";
    folder.run(genesis).exits(2).says("must be in your agent");
    assert!(!folder.path("m0.yaml").exists());
    with_agent(genesis).exits(0);
    folder.write("forged.yaml", folder.read("m0.yaml").replace("award = 12", "award = 11"));
    with_agent("sign forged.yaml --as club --key club.pub").exits(1);
    assert!(!folder.path("forged.yaml.club.sig").exists());
    with_agent("sign m0.yaml --as club --key club.pub").exits(0);
    folder.shell(VERIFY).exits(0);
}

#[test]
fn a_slip_in_the_list_or_a_signature_is_named() {
    let folder = Folder::with_signed_grant();
    for (line, cause) in [
        ("Club KEY", "line 1 of the signers lists it for `Club`, in other letter case"),
        ("# note\rclub KEY", "goes on after a CR"),
        ("* KEY", "the pattern `*`"),
        ("“club” KEY", "curly quote"),
        ("club namespaces=git KEY", "needs straight double quotes"),
        ("club ssh-ed25519 AAAA", "has a damaged key"),
    ] {
        list(&folder, line, "club.pub");
        folder.shell(VERIFY).exits(1).says(cause);
    }
    folder.write("m0.yaml.club.sig", &folder.read("m0.yaml.club.sig")[..120]);
    folder.shell(VERIFY).exits(1).says("the signature of club is cut short");
    folder.write("m0.yaml.club.sig", "\n");
    folder.shell(VERIFY).exits(1).says("the signature of club is an empty file");
    folder.run("sign m0.yaml --as club --key club").exits(0).says("wrote");
}
