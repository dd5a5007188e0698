//! The interpreter that runs a host: the user's own, or one in an environment that `uv` makes.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, io, thread};

use asrmark_audio::sha256_hex;
use asrmark_os::{INSTALL_UV, VENV_PYTHON};

use super::process::Process;
use crate::protocol::Target;
use crate::{EngineSpec, SpecError};

/// The versions for which every runtime has wheels. `uv` fetches one if the machine has none.
const PYTHON: &str = ">=3.10,<3.14";
/// Written last, so that an installation that was cut short is made again.
const READY: &str = "asrmark-packages.txt";
const POLL: Duration = Duration::from_millis(50);

/// A cached environment. Its folder is named after what it holds, and is never updated, so that a
/// run resumes with the versions that it began with.
pub struct Environment {
    folder: PathBuf,
    packages: Vec<String>,
    /// A function's file that lists its own dependencies.
    script: Option<PathBuf>,
}

pub(super) fn interpreter(spec: &EngineSpec) -> Result<PathBuf, SpecError> {
    let Some(environment) = Environment::of(spec)? else {
        return Ok(spec.option("python").unwrap_or_default().into());
    };
    if !environment.is_ready() {
        uv().map_err(|problem| spec.error(problem))?;
    }
    Ok(environment.folder.join(VENV_PYTHON))
}

fn uv() -> Result<PathBuf, String> {
    // The installer's own folder is on the path only in the next shell.
    let installed = env::home_dir().map(|home| home.join(".local/bin"));
    let folders = asrmark_os::search_path().into_iter().chain(installed);
    asrmark_os::find_program("uv", folders.filter(|folder| folder.is_absolute())).ok_or_else(|| {
        format!(
            "uv is needed to install its packages. Install uv with `{INSTALL_UV}`, or give \
             python=PATH, an interpreter that has them"
        )
    })
}

/// The lines from `# /// script` to `# ///`, where PEP 723 has a file list its dependencies.
fn script_block(source: &str) -> Option<String> {
    let lines = source.lines().skip_while(|line| !line.ends_with("# /// script"));
    Some(String::from_iter(lines.take_while(|line| *line != "# ///"))).filter(|it| !it.is_empty())
}

impl Environment {
    /// `None` for an engine that has no host, or its own `python=`.
    pub fn of(spec: &EngineSpec) -> Result<Option<Self>, SpecError> {
        let Some(runtime) = &spec.kind.runtime else { return Ok(None) };
        let file = spec.function_file().map(|file| {
            let read = fs::read(file).and_then(|source| Ok((std::path::absolute(file)?, source)));
            read.map_err(|error| spec.error(format!("cannot read {file}: {error}")))
        });
        let script = file.transpose()?.and_then(|(file, source)| {
            Some((file, script_block(&String::from_utf8_lossy(&source))?))
        });
        match (spec.option("python"), spec.option("packages")) {
            (Some(_), None) => return Ok(None),
            (Some(_), Some(_)) => {
                return Err(spec.error("nothing is installed into python=; leave out packages="));
            }
            (None, _) => {}
        }
        let for_cuda = runtime.packages_for_cuda.filter(|_| asrmark_os::has_nvidia_driver());
        let own = for_cuda.unwrap_or(runtime.packages).iter().map(|&package| package.to_owned());
        let plugin = (spec.kind.target == Target::Plugin).then_some(&spec.target);
        let given = spec.option("packages").unwrap_or_default();
        let given = serde_json::from_str(given)
            .unwrap_or_else(|_| Vec::from_iter(given.split_whitespace().map(str::to_owned)));
        let packages: Vec<_> =
            own.chain(plugin.map(|name| format!("livekit-plugins-{name}"))).chain(given).collect();

        let (script, block) = script.unzip();
        let hash = sha256_hex(format!("{packages:?}{block:?}").as_bytes());
        let cache = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|it| it.is_absolute());
        let cache = cache.or_else(|| Some(env::home_dir()?.join(".cache")));
        let cache = cache.ok_or_else(|| spec.error("there is no cache; set XDG_CACHE_HOME"))?;
        let folder = cache.join(format!("asrmark/runtimes/{}-{}", spec.kind, &hash[..8]));
        Ok(Some(Environment { folder, packages, script }))
    }

    pub fn is_ready(&self) -> bool {
        // The interpreter is a link, and what it points to may have been removed.
        self.folder.join(READY).exists() && self.folder.join(VENV_PYTHON).exists()
    }

    /// What the user is told before [`Environment::make`].
    pub fn announcement(&self) -> String {
        let folder = self.folder.display();
        if self.is_ready() {
            return format!("using the environment that uv made in {folder}");
        }
        let own = self.script.iter().map(|file| format!("what {} lists", file.display()));
        let packages = Vec::from_iter(self.packages.iter().cloned().chain(own)).join(" and ");
        format!("uv is installing {packages} into {folder}, once")
    }

    /// Makes the environment unless it is there. Fails as soon as `cancelled` is true.
    pub fn make(&self, cancelled: &dyn Fn() -> bool) -> Result<(), String> {
        if self.is_ready() {
            return Ok(());
        }
        let uv = uv()?;
        let made = self.lock(cancelled).and_then(|_lock| self.install(&uv, cancelled));
        made.map_err(|error| format!("cannot make {}: {error}", self.folder.display()))
    }

    /// Runs that start together, as shards do, make it once.
    fn lock(&self, cancelled: &dyn Fn() -> bool) -> io::Result<File> {
        fs::create_dir_all(self.cache())?;
        let file = File::create(self.folder.with_extension("lock"))?;
        while matches!(asrmark_os::try_lock_file(&file), Err(TryLockError::WouldBlock)) {
            pause(cancelled)?;
        }
        Ok(file)
    }

    fn cache(&self) -> &Path {
        self.folder.parent().unwrap_or(&self.folder)
    }

    fn install(&self, uv: &Path, cancelled: &dyn Fn() -> bool) -> io::Result<()> {
        if self.is_ready() {
            return Ok(());
        }
        if self.folder.exists() {
            fs::remove_dir_all(&self.folder)?;
        }
        let [mut create, mut install] = [uv, uv].map(Command::new);
        create.args(["venv", "--no-project", "--python", PYTHON]).arg(&self.folder);

        install.args(["pip", "install", "--python"]).arg(&self.folder);
        install.args(self.script.iter().flat_map(|script| [Path::new("-r"), script]));
        install.arg("--").args(&self.packages);
        for mut command in [create, install] {
            // Away from the working folder, whose project's settings are not meant for this.
            command.current_dir(self.cache()).stdin(Stdio::null());
            let process = Process::spawn(command)?;
            let mut status = None;
            while status.is_none() {
                status = process.status();
                pause(cancelled)?;
            }
            if !status.is_some_and(|status| status.success()) {
                return Err(io::Error::other(process.output.explain("uv failed")));
            }
        }
        fs::write(self.folder.join(READY), self.packages.join("\n"))
    }
}

fn pause(cancelled: &dyn Fn() -> bool) -> io::Result<()> {
    thread::sleep(POLL);
    if cancelled() { Err(io::ErrorKind::Interrupted.into()) } else { Ok(()) }
}
