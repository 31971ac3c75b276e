//! Files with several hard links. A rename would part such a file from its other names, so it is written over.

use std::collections::BTreeSet;
use std::fs::{File, Metadata};
use std::io::{self, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

/// A device and an inode.
pub type Identity = (u64, u64);

/// What all the names of a file share, if it has more than one.
#[cfg(unix)]
pub fn identity(file: &Metadata) -> Option<Identity> {
    use std::os::unix::fs::MetadataExt;
    (file.nlink() > 1).then(|| (file.dev(), file.ino()))
}

#[cfg(not(unix))]
pub fn identity(_: &Metadata) -> Option<Identity> {
    None
}

/// Gives the file at `path` the contents of `new`, unless this run has done so under another name. Until that
/// is on the disk, a whole copy of the old contents lies beside it, and is put back if writing fails.
pub(super) fn overwrite(path: &Path, identity: Identity, new: &mut File) -> io::Result<()> {
    static WRITTEN: Mutex<BTreeSet<Identity>> = Mutex::new(BTreeSet::new());
    if !WRITTEN.lock().unwrap_or_else(PoisonError::into_inner).insert(identity) {
        return Ok(());
    }
    let mut file = File::options().read(true).write(true).open(path)?;
    let (folder, name) =
        (path.parent().unwrap_or(path), path.file_name().unwrap_or_default().to_string_lossy());
    let prefix = format!("{}.", &name[..name.floor_char_boundary(200)]);
    let mut old = tempfile::Builder::new().prefix(&prefix).suffix(".likeso-old").tempfile_in(folder)?;
    copy(&mut file, old.as_file_mut())?;
    let Err(error) = copy(new, &mut file) else { return Ok(()) };
    if copy(old.as_file_mut(), &mut file).is_ok() {
        return Err(error);
    }
    old.disable_cleanup(true);
    Err(io::Error::other(format!("{error}; its old contents are in {}", old.path().display())))
}

fn copy(from: &mut File, to: &mut File) -> io::Result<()> {
    from.seek(SeekFrom::Start(0))?;
    to.seek(SeekFrom::Start(0))?;
    let length = io::copy(from, to)?;
    to.set_len(length)?;
    to.sync_all()
}
