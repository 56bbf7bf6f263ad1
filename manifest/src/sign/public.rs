//! A public key, and whether it made a signature.

use ed25519_dalek::VerifyingKey;
use rsa::pkcs1v15;
use rsa::signature::Verifier;
use ssh_key::encoding::Uint;
use ssh_key::public::{KeyData, RsaPublicKey};
use ssh_key::sha2::{Sha256, Sha512};
use ssh_key::{Algorithm, HashAlg, PrivateKey, SshSig};

use super::{NAMESPACE, tidied};
use crate::error::{ErrorKind, Result};
use crate::manifest::Manifest;
use crate::{limits, text};

const LEAST_RSA_BITS: usize = 2048;
/// As in OpenSSH.
const MOST_RSA_BITS: usize = 16_384;

/// The public half of an OpenSSH key of any type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PublicKey(pub(super) KeyData);

impl PublicKey {
    /// Reads a `.pub` file, or the public half of a private key, which needs no passphrase.
    pub fn from_openssh(bytes: impl AsRef<[u8]>) -> Result<Self> {
        let text = tidied(&text::decode(bytes.as_ref(), limits::SMALL_FILE_BYTES)?);
        let key = if text.starts_with("-----") {
            let private = PrivateKey::from_openssh(text);
            private.map(|key| Self(key.public_key().key_data().clone())).map_err(|error| error.to_string())
        } else {
            Self::starting(&text)
        };
        key.map_err(|cause| {
            ErrorKind::Malformed.because(format!("it is no key in OpenSSH's format ({cause})"))
        })
    }

    /// The key that a signature names, whatever it is a signature of.
    pub fn named_by(signature: &[u8]) -> Option<Self> {
        read_signature(signature).ok().map(|signature| Self(signature.public_key().clone()))
    }

    /// Checks that this very key made the signature, of this manifest, and that such a signature can count.
    pub fn verify(&self, manifest: &Manifest, signature: &[u8]) -> Result<()> {
        let cause = match Self::that_signed(manifest, signature) {
            Ok(signer) if signer == *self => return Ok(()),
            Ok(signer) => format!("was made with another key, {}", signer.fingerprint()),
            Err(cause) => cause,
        };
        Err(ErrorKind::Unverified.because(format!("the signature {cause}")))
    }

    /// As `ssh-keygen -l` shows it.
    pub fn fingerprint(&self) -> String {
        self.0.fingerprint(HashAlg::Sha256).to_string()
    }

    /// Whether it is a plain Ed25519 key, the one type of [`SigningKey`](crate::SigningKey).
    pub fn is_ed25519(&self) -> bool {
        self.0.is_ed25519()
    }

    /// `TYPE BASE64`, and anything after it.
    pub(super) fn starting(text: &str) -> Result<Self, String> {
        let mut words = text.split([' ', '\t']).filter(|word| !word.is_empty());
        let (name, data) = words.next().zip(words.next()).ok_or("it needs a type and a key")?;
        // OpenSSH takes the name of a signature's algorithm for that of its key.
        let name = match name {
            "rsa-sha2-256" | "rsa-sha2-512" => "ssh-rsa",
            "webauthn-sk-ecdsa-sha2-nistp256@openssh.com" => "sk-ecdsa-sha2-nistp256@openssh.com",
            other => other,
        };
        let data = data.split(['\r', '\n']).next().unwrap_or_default();
        if !name.is_ascii() || !data.is_ascii() {
            return Err("it has a character outside ASCII".into());
        }
        match ssh_key::Certificate::from_openssh(&format!("{name} {data}")) {
            Ok(certificate) => Ok(Self(KeyData::Certificate(Box::new(certificate)))),
            Err(_) => ssh_key::PublicKey::from_openssh(&format!("{name} {data}"))
                .map(|key| Self(key.key_data().clone()))
                .map_err(|error| error.to_string()),
        }
    }

    /// The same for all keys that one secret signs for, whatever type, application or exponent they state.
    pub(super) fn material(&self) -> &[u8] {
        match &self.0 {
            KeyData::Ed25519(key) => &key.0,
            KeyData::SkEd25519(key) => &key.public_key().0,
            KeyData::Ecdsa(key) => key.as_sec1_bytes(),
            KeyData::SkEcdsaSha2NistP256(key) => key.ec_point().as_bytes(),
            KeyData::Rsa(key) => key.n().as_bytes(),
            _ => &[],
        }
    }

    /// The cause goes on from the words `the signature`.
    pub(super) fn that_signed(manifest: &Manifest, signature: &[u8]) -> Result<Self, String> {
        let signature = read_signature(signature)?;
        if signature.namespace() != NAMESPACE {
            let namespace = text::excerpt(signature.namespace());
            return Err(format!("was made for the namespace `{namespace}`, not `{NAMESPACE}`"));
        }
        let key = Self(signature.public_key().clone());
        key.refuse_unfit()?;
        let (proof, algorithm) = (signature.signature(), signature.algorithm());
        let signed = SshSig::signed_data(NAMESPACE, signature.hash_alg(), manifest.text().as_bytes())
            .map_err(|error| format!("cannot be read ({error})"))?;
        let fits = match (&key.0, &algorithm) {
            (KeyData::Rsa(rsa), Algorithm::Rsa { hash: Some(hash) }) => {
                verify_rsa(rsa, *hash, &signed, proof.as_bytes())
            }
            (other, _) if !other.is_rsa() && other.algorithm() == algorithm => {
                other.verify(&signed, proof).ok()
            }
            _ => return Err(format!("has the algorithm {algorithm}, which does not count for its key")),
        };
        fits.map(|()| key).ok_or_else(|| "does not fit this manifest: one of them has changed".into())
    }

    fn refuse_unfit(&self) -> Result<(), String> {
        let is_weak = match &self.0 {
            KeyData::Ed25519(_) | KeyData::SkEd25519(_) => {
                VerifyingKey::try_from(self.material()).map_or(true, |key| key.is_weak())
            }
            // OpenSSH refuses a compressed point, which would also be a second spelling of one key.
            KeyData::Ecdsa(_) | KeyData::SkEcdsaSha2NistP256(_) if self.material().first() != Some(&4) => {
                return Err("was made with a damaged key".into());
            }
            KeyData::Ecdsa(_) | KeyData::SkEcdsaSha2NistP256(_) => false,
            KeyData::Rsa(_) if self.material().len() * 8 > MOST_RSA_BITS => {
                return Err(format!("was made with an RSA key past the limit of {MOST_RSA_BITS} bits"));
            }
            KeyData::Rsa(_) => {
                let modulus = self.material();
                modulus.len() * 8
                    < LEAST_RSA_BITS + modulus.first().map_or(0, |top| top.leading_zeros() as usize)
            }
            KeyData::Dsa(_) => true,
            KeyData::Certificate(_) => {
                return Err("was made with a certificate; sign with the key itself".into());
            }
            other => return Err(format!("was made with a key of the unknown type {}", other.algorithm())),
        };
        if is_weak { Err("was made with a weak key".into()) } else { Ok(()) }
    }
}

/// `ssh-key`'s own check stops at half of the length that OpenSSH takes.
fn verify_rsa(key: &RsaPublicKey, hash: HashAlg, signed: &[u8], proof: &[u8]) -> Option<()> {
    let key = rsa::PublicKey::new_with_size_limits(
        Uint::from(key.n()),
        Uint::from(key.e()),
        LEAST_RSA_BITS..=MOST_RSA_BITS,
    )
    .ok()?;
    let proof = pkcs1v15::Signature::from_bytes_with_max_len(proof, MOST_RSA_BITS / 8).ok()?;
    match hash {
        HashAlg::Sha256 => pkcs1v15::VerifyingKey::<Sha256>::new(key).verify(signed, &proof).ok(),
        _ => pkcs1v15::VerifyingKey::<Sha512>::new(key).verify(signed, &proof).ok(),
    }
}

fn read_signature(bytes: &[u8]) -> Result<SshSig, String> {
    let text =
        text::decode(bytes, limits::SMALL_FILE_BYTES).map_err(|error| format!("cannot be read ({error})"))?;
    let text = tidied(&text);
    SshSig::from_pem(&text).map_err(|error| match &*text {
        "" => "is an empty file; its party must sign again".into(),
        cut if cut.starts_with("-----BEGIN SSH SIGNATURE")
            && !cut.contains("-----END SSH SIGNATURE-----") =>
        {
            "is cut short; ask for it again".into()
        }
        _ => format!("cannot be read ({error})"),
    })
}
