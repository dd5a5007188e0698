//! Audio files in a tar archive, which can be read only from its start.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock, Weak};

use asrmark_audio::Store;
use asrmark_formats::MAX_FILE_BYTES;
use bytes::Bytes;
use flate2::bufread::MultiGzDecoder;

use crate::EmbeddedAudio;

/// Speech shrinks by half at most. Beyond 1 GiB, an archive may grow by this factor.
const MOST_EXPANSION: u64 = 20;

/// By file name, the offset in the store and the length.
type Places = HashMap<String, (u64, usize)>;

/// Unpacked once, when the first member is asked for, into a temporary file.
#[derive(Debug)]
struct Archive {
    path: PathBuf,
    /// By file name. One that is gone has been left out of the corpus, and is not kept.
    members: OnceLock<HashMap<String, Weak<Member>>>,
    store: Store,
    unpacked: OnceLock<Result<Places, String>>,
}

#[derive(Debug)]
struct Member {
    archive: Arc<Archive>,
    name: String,
}

/// The files of these `names`, in whichever of the archive's folders they are.
pub(super) fn members(path: &Path, names: &[&str]) -> Vec<Arc<dyn EmbeddedAudio>> {
    let archive = Arc::new(Archive {
        path: path.into(),
        members: OnceLock::new(),
        store: Store::default(),
        unpacked: OnceLock::new(),
    });
    let member = |name: &&str| Arc::new(Member { archive: archive.clone(), name: (*name).into() });
    let members = Vec::from_iter(names.iter().map(member));
    archive
        .members
        .get_or_init(|| members.iter().map(|it| (it.name.clone(), Arc::downgrade(it))).collect());
    members.into_iter().map(|member| member as _).collect()
}

impl Archive {
    fn unpack(&self) -> io::Result<Places> {
        let file = File::open(&self.path)?;
        let limit = MAX_FILE_BYTES.max(file.metadata()?.len() * MOST_EXPANSION);
        let mut file = BufReader::with_capacity(1 << 16, file);
        let bytes: Box<dyn Read> = match file.fill_buf()?.starts_with(b"\x1f\x8b") {
            true => Box::new(MultiGzDecoder::new(file)),
            false => Box::new(file),
        };
        let damaged = |error| {
            io::Error::other(format!("the archive is cut or damaged ({error}); download it again"))
        };
        let (mut archive, mut found, mut bytes) =
            (tar::Archive::new(bytes.take(limit)), HashMap::new(), Vec::new());
        for entry in archive.entries()? {
            let mut entry = entry.map_err(damaged)?;
            if entry.size() > MAX_FILE_BYTES || entry.raw_file_position() + entry.size() > limit {
                return Err(io::Error::other(
                    "the archive expands past the limit of 1 GiB a file, or 20 times its size; unpack it first",
                ));
            }
            let name = entry.path()?.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let member = self.members.get().and_then(|members| members.get(&name));
            if member.is_none_or(|member| member.strong_count() == 0) {
                continue;
            }
            bytes.clear();
            if entry.read_to_end(&mut bytes).map_err(damaged)? as u64 != entry.size() {
                return Err(damaged(io::ErrorKind::UnexpectedEof.into()));
            }
            let offset = self.store.append(&bytes).map_err(io::Error::other)?;
            if found.insert(name.clone(), (offset, bytes.len())).is_some() {
                return Err(io::Error::other(format!(
                    "the archive holds {name} twice; unpack it first"
                )));
            }
        }
        // The checksum is at the very end.
        io::copy(&mut archive.into_inner(), &mut io::sink()).map_err(damaged)?;
        Ok(found)
    }
}

impl EmbeddedAudio for Member {
    fn bytes(&self) -> io::Result<Bytes> {
        let unpack = || self.archive.unpack().map_err(|error| error.to_string());
        let unpacked = self.archive.unpacked.get_or_init(unpack).as_ref();
        let found = unpacked.map_err(|cause| io::Error::other(cause.clone()))?.get(&self.name);
        let &(offset, length) =
            found.ok_or_else(|| io::Error::other(format!("the archive has no {}", self.name)))?;
        let mut bytes = vec![0; length];
        self.archive.store.read(offset, &mut bytes).map_err(io::Error::other)?;
        Ok(bytes.into())
    }
}
