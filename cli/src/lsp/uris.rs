//! Editors send URIs with brackets and other characters that RFC 3986 wants escaped, and know a document only by
//! their own spelling. So a URI is escaped on its way in, and spelt as it came on its way out.

use std::collections::BTreeMap;

use lsp_types::Uri;
use serde_json::Value;

/// The editor's spellings, by the escaped ones.
#[derive(Default)]
pub struct Spellings(BTreeMap<String, String>);

impl Spellings {
    pub fn escape(&mut self, parameters: &mut Value) {
        let Some(Value::String(uri)) = parameters.pointer_mut("/textDocument/uri") else { return };
        if uri.parse::<Uri>().is_ok() {
            self.0.remove(uri);
            return;
        }
        let is_kept = |byte: u8| byte.is_ascii_alphanumeric() || b"-._~:/@!$&'()*+,;=".contains(&byte);
        let spelt = |byte: u8| if is_kept(byte) { char::from(byte).into() } else { format!("%{byte:02X}") };
        let escaped: String = uri.bytes().map(spelt).collect();
        self.0.insert(escaped.clone(), std::mem::replace(uri, escaped));
    }

    /// A URI stands under the key `uri`, and as a key in the `changes` of an edit.
    pub fn restore(&self, value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| self.restore(item)),
            Value::Object(members) => {
                let restored = |uri: String| self.0.get(&uri).cloned().unwrap_or(uri);
                for (key, member) in members {
                    match (&**key, member) {
                        ("uri", Value::String(uri)) => *uri = restored(std::mem::take(uri)),
                        ("changes", Value::Object(edits)) => {
                            *edits = std::mem::take(edits)
                                .into_iter()
                                .map(|(uri, each)| (restored(uri), each))
                                .collect()
                        }
                        (_, member) => self.restore(member),
                    }
                }
            }
            _ => {}
        }
    }
}
