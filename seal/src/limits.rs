//! How large a stranger's file may be. Each limit is far above real use, and `docs/limits.md` lists them.

pub const MANIFEST_BYTES: usize = 128 << 20;
/// The lines of a manifest outside its source.
pub const MANIFEST_LINES: usize = 2_000_000;
/// The steps of a manifest's certificates, together.
pub const CERTIFICATE_BYTES: usize = 8 << 20;
pub const LOG_LINE_BYTES: usize = 16 << 20;
/// Of a number in a log.
pub const LOG_DIGITS: usize = 1_000;
/// Of a number in an opening, which may have grown during a run.
pub const OPENING_DIGITS: usize = 20_000;
/// The entries of accounts and pools whose exposure is worked out.
pub const EXPOSED_ENTRIES: usize = 500;
/// The lines that may stand above a spreadsheet's header.
pub const TITLE_LINES: usize = 50;
/// Of a profile, a key, a signature or a list of signers.
pub const SMALL_FILE_BYTES: usize = 1 << 20;
/// Of a log that an amendment opens from, and of the private file of its ids. A replay takes a log of any length.
pub const OPENING_LOG_BYTES: usize = 512 << 20;
/// As in OpenSSH.
pub const MOST_RSA_BITS: usize = 16_384;
/// Of a workbook or an e-invoice.
pub const DOCUMENT_BYTES: usize = 64 << 20;
/// Of a workbook's parts together, and of the text of its cells.
pub const UNPACKED_BYTES: usize = 128 << 20;
/// Of a workbook, with the empty ones before its last.
pub const CELLS: usize = 3_000_000;
/// Of an e-invoice.
pub const XML_ELEMENTS: usize = 1_000_000;
pub const XML_DEPTH: usize = 64;
