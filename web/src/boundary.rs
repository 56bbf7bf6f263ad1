//! The two exports. The page writes into a buffer that this side owns, so no pointer is ever followed here.

#![expect(unsafe_code, reason = "an export keeps its name")]

use std::sync::Mutex;

use proof_manifest_commands::failure::{Done, Failure};
use serde::Deserialize;
use serde_json::Value;

use crate::desk::{self, Setting};
use crate::jobs::Job;
use crate::outside::tell;

static REQUEST: Mutex<Vec<u8>> = Mutex::new(Vec::new());

#[derive(Deserialize)]
struct Request {
    job: Job,
    /// The name and length of each.
    files: Vec<(String, usize)>,
    setting: Setting,
}

/// Makes room for a request, and says where.
#[unsafe(no_mangle)]
extern "C" fn reserve(length: usize) -> *mut u8 {
    let mut request = REQUEST.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    *request = vec![0; length];
    request.as_mut_ptr()
}

#[unsafe(no_mangle)]
extern "C" fn run() {
    std::panic::set_hook(Box::new(|fault| {
        tell(
            "failure",
            format!("this is a fault in the workbench, and says nothing about your files: {fault}"),
        );
    }));
    let bytes = std::mem::take(&mut *REQUEST.lock().unwrap_or_else(|poisoned| poisoned.into_inner()));
    match answer(&bytes) {
        Ok(result) => tell("result", result),
        Err(failure) => tell("failure", desk::plain(&failure.shown())),
    }
}

fn answer(bytes: &[u8]) -> Done<Value> {
    let (head, mut rest) =
        bytes.split_at(bytes.iter().position(|byte| *byte == b'\n').map_or(bytes.len(), |end| end + 1));
    let Request { job, files, setting } = serde_json::from_slice(head).map_err(Failure::new)?;
    let files = files.into_iter().map(|(name, length)| Some((name, rest.split_off(..length)?.into())));
    desk::lay_out(
        files.collect::<Option<_>>().ok_or_else(|| Failure::new("the request is cut short"))?,
        setting,
    );
    job.run()
}
