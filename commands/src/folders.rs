//! The files that a `use` may read: those below the contract's folder, and below the folders of `--library`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use proof_manifest::Files;
use proof_manifest::limits::MANIFEST_BYTES;

use crate::desk::desk;
use crate::files;

static LIBRARIES: OnceLock<Vec<PathBuf>> = OnceLock::new();

pub fn name_libraries(folders: Vec<PathBuf>) {
    LIBRARIES.get_or_init(|| folders);
}

#[derive(Clone)]
pub struct Folders {
    /// A text that is in no file has none.
    own: Option<PathBuf>,
}

impl Folders {
    pub fn of(contract: Option<&Path>) -> Self {
        Self { own: contract.map(|path| Path::new(".").join(path.parent().unwrap_or(path))) }
    }

    /// The file that a `use` means, without any link in its path.
    pub fn find(&self, name: &str, path: &str) -> Result<PathBuf, String> {
        let libraries = LIBRARIES.get().into_iter().flatten();
        let own = self.own.iter().map(|folder| (folder, name));
        let mut found = BTreeSet::new();
        for (folder, relative) in own.chain(libraries.flat_map(|folder| [(folder, name), (folder, path)])) {
            let (Ok(file), Ok(root)) = (desk().canonical(&folder.join(relative)), desk().canonical(folder))
            else {
                continue;
            };
            if !file.starts_with(root) {
                return Err(format!("`{relative}` is a link that leads out of {}", folder.display()));
            }
            found.insert(file);
        }
        match (found.pop_first(), found.pop_first()) {
            (Some(only), None) if files::is_file(&only) => Ok(only),
            (Some(_), None) => Err(format!("`{name}` is no plain file")),
            (Some(one), Some(other)) => {
                Err(format!("`{name}` may mean {} or {}", one.display(), other.display()))
            }
            (None, _) => Err(format!(
                "there is no `{name}` below this contract's folder, nor below a folder of --library"
            )),
        }
    }
}

impl Files for Folders {
    fn read(&mut self, name: &str, path: &str) -> Result<Vec<u8>, String> {
        files::read(&self.find(name, path)?, MANIFEST_BYTES).map_err(|failure| failure.message)
    }
}
