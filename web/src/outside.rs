//! The one import.

#[cfg(target_family = "wasm")]
#[expect(unsafe_code, reason = "the page only reads these bytes")]
#[link(wasm_import_module = "page")]
unsafe extern "C" {
    safe fn hear(start: *const u8, length: usize);
}

/// So that the lints of the workspace run on this crate too.
#[cfg(not(target_family = "wasm"))]
fn hear(_: *const u8, _: usize) {}

/// Sends the page `{"progress": …}`, `{"result": …}` or `{"failure": …}`.
pub fn tell(kind: &str, content: impl Into<serde_json::Value>) {
    let text = serde_json::json!({kind: content.into()}).to_string();
    hear(text.as_ptr(), text.len());
}
