//! What tells one kind of file, and one version of it, from another.

/// The version that is written.
pub const FORMAT: u32 = 2;

/// How a manifest of any version starts.
pub const FIRST_LINE: &str = "proof-manifest:";

/// Keeps a signature that was made for something else from counting here.
pub const NAMESPACE: &str = "proof-manifest-v1";

/// Whether these bytes are meant as a manifest, and not as a contract.
pub fn looks_like_a_manifest(bytes: &[u8]) -> bool {
    bytes.split(|byte| *byte == b'\n').take(20).any(|line| {
        line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).starts_with(FIRST_LINE.as_bytes())
    })
}

/// A manifest that does not state its version where it should is read as the latest, which then names the fault.
pub fn version_of(text: &str) -> u32 {
    text.lines().find_map(|line| line.strip_prefix("  format: ")?.trim_end().parse().ok()).unwrap_or(FORMAT)
}

/// Where a source stands in its file. The default is a file of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Margin {
    /// The lines above it.
    pub lines: usize,
    /// The indent of each of its lines.
    pub columns: usize,
    /// Whether it is one quoted string, so that all of it is on one line.
    pub is_quoted: bool,
}

impl Margin {
    /// That of the source in a manifest of any version.
    pub fn within(manifest: &str) -> Self {
        let mut lines = manifest.lines().enumerate();
        match lines.find_map(|(above, line)| Some((above, line.strip_prefix("  source: ")?))) {
            Some((above, value)) if value.starts_with('|') => {
                Self { lines: above + 1, columns: 4, is_quoted: false }
            }
            found => Self { lines: found.map_or(0, |(above, _)| above), columns: 0, is_quoted: true },
        }
    }

    /// A line and a column of the source, as those of the file.
    pub fn place(self, (line, column): (usize, usize)) -> (usize, usize) {
        if self.is_quoted { (self.lines + 1, 1) } else { (self.lines + line, self.columns + column) }
    }
}
