//! A public key, and whether it made a signature.

use ed25519_dalek::VerifyingKey;
use proof_manifest_dsl::text;
use rsa::pkcs1v15;
use rsa::signature::Verifier;
use ssh_key::encoding::Uint;
use ssh_key::public::{KeyData, RsaPublicKey};
use ssh_key::sha2::{Sha256, Sha512};
use ssh_key::{Algorithm, HashAlg, PrivateKey, SshSig};

use super::pasted::tidied;
use crate::error::{BadKey, BadSignature};
use crate::format::NAMESPACE;
use crate::limits::{self, MOST_RSA_BITS};

const LEAST_RSA_BITS: usize = 2048;

/// The public half of an OpenSSH key of any type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SshPublicKey(pub(super) KeyData);

impl SshPublicKey {
    /// Reads a `.pub` file, or the public half of a private key, which needs no passphrase.
    pub fn from_openssh(bytes: &[u8]) -> Result<Self, BadKey> {
        let text = tidied(&text::decode(bytes, limits::SMALL_FILE_BYTES)?);
        let key = if text.starts_with("-----") {
            PrivateKey::from_openssh(text)
                .map(|key| Self(key.public_key().key_data().clone()))
                .map_err(BadKey::Damaged)
        } else {
            Self::starting(&text)
        };
        key.map_err(|cause| BadKey::NoKey(cause.into()))
    }

    /// The key that a signature names, whatever it is a signature of.
    pub fn named_by(signature: &[u8]) -> Option<Self> {
        read_signature(signature).ok().map(|signature| Self(signature.public_key().clone()))
    }

    /// Checks that this very key made the signature, of this manifest, and that such a signature can count.
    pub fn verify(&self, manifest: &str, signature: &[u8]) -> Result<(), BadSignature> {
        let signer = Self::that_signed(manifest, signature)?;
        if signer == *self {
            Ok(())
        } else {
            Err(BadSignature::OtherKey { fingerprint: signer.fingerprint() })
        }
    }

    /// As `ssh-keygen -l` shows it.
    pub fn fingerprint(&self) -> String {
        self.0.fingerprint(HashAlg::Sha256).to_string()
    }

    /// Whether it is a plain Ed25519 key, the one type of [`SecretKey`](super::SecretKey).
    pub fn is_ed25519(&self) -> bool {
        self.0.is_ed25519()
    }

    /// `TYPE BASE64`, and anything after it.
    pub(super) fn starting(text: &str) -> Result<Self, BadKey> {
        let mut words = text.split([' ', '\t']).filter(|word| !word.is_empty());
        let (name, data) = words.next().zip(words.next()).ok_or(BadKey::Incomplete)?;
        // OpenSSH takes the name of a signature's algorithm for that of its key.
        let name = match name {
            "rsa-sha2-256" | "rsa-sha2-512" => "ssh-rsa",
            "webauthn-sk-ecdsa-sha2-nistp256@openssh.com" => "sk-ecdsa-sha2-nistp256@openssh.com",
            other => other,
        };
        let data = data.split(['\r', '\n']).next().unwrap_or_default();
        if !name.is_ascii() || !data.is_ascii() {
            return Err(BadKey::NotAscii);
        }
        match ssh_key::Certificate::from_openssh(&format!("{name} {data}")) {
            Ok(certificate) => Ok(Self(KeyData::Certificate(Box::new(certificate)))),
            Err(_) => ssh_key::PublicKey::from_openssh(&format!("{name} {data}"))
                .map(|key| Self(key.key_data().clone()))
                .map_err(BadKey::Damaged),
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

    pub(super) fn that_signed(manifest: &str, signature: &[u8]) -> Result<Self, BadSignature> {
        Self::that_made(&read_signature(signature)?, NAMESPACE, manifest)
    }

    pub(super) fn that_made(
        signature: &SshSig,
        namespace: &'static str,
        text: &str,
    ) -> Result<Self, BadSignature> {
        if signature.namespace() != namespace {
            return Err(BadSignature::OtherNamespace {
                found: signature.namespace().into(),
                wanted: namespace,
            });
        }
        let key = Self(signature.public_key().clone());
        key.refuse_unfit()?;
        let (proof, algorithm) = (signature.signature(), signature.algorithm());
        let signed = SshSig::signed_data(namespace, signature.hash_alg(), text.as_bytes())?;
        let fits = match (&key.0, &algorithm) {
            (KeyData::Rsa(rsa), Algorithm::Rsa { hash: Some(hash) }) => {
                verify_rsa(rsa, *hash, &signed, proof.as_bytes())
            }
            (other, _) if !other.is_rsa() && other.algorithm() == algorithm => {
                other.verify(&signed, proof).ok()
            }
            _ => return Err(BadSignature::OtherAlgorithm(algorithm)),
        };
        fits.map(|()| key).ok_or(if namespace == NAMESPACE {
            BadSignature::Mismatch
        } else {
            BadSignature::OtherLine
        })
    }

    fn refuse_unfit(&self) -> Result<(), BadSignature> {
        let is_weak = match &self.0 {
            KeyData::Ed25519(_) | KeyData::SkEd25519(_) => {
                VerifyingKey::try_from(self.material()).map_or(true, |key| key.is_weak())
            }
            // OpenSSH refuses a compressed point, which would also be a second spelling of one key.
            KeyData::Ecdsa(_) | KeyData::SkEcdsaSha2NistP256(_) if self.material().first() != Some(&4) => {
                return Err(BadSignature::DamagedKey);
            }
            KeyData::Ecdsa(_) | KeyData::SkEcdsaSha2NistP256(_) => false,
            KeyData::Rsa(_) if self.material().len() * 8 > MOST_RSA_BITS => {
                return Err(BadSignature::LongKey);
            }
            KeyData::Rsa(_) => {
                let modulus = self.material();
                modulus.len() * 8
                    < LEAST_RSA_BITS + modulus.first().map_or(0, |top| top.leading_zeros() as usize)
            }
            KeyData::Dsa(_) => true,
            KeyData::Certificate(_) => {
                return Err(BadSignature::Certificate);
            }
            other => return Err(BadSignature::UnknownKeyType(other.algorithm())),
        };
        if is_weak { Err(BadSignature::WeakKey) } else { Ok(()) }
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

pub(super) fn read_signature(bytes: &[u8]) -> Result<SshSig, BadSignature> {
    let text = tidied(&text::decode(bytes, limits::SMALL_FILE_BYTES)?);
    SshSig::from_pem(&text).map_err(|error| match &*text {
        "" => BadSignature::Empty,
        cut if cut.starts_with("-----BEGIN SSH SIGNATURE")
            && !cut.contains("-----END SSH SIGNATURE-----") =>
        {
            BadSignature::CutShort
        }
        _ => BadSignature::Damaged(error),
    })
}
