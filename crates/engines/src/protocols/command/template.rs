//! A command line with places for the audio and the language.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use asrmark_types::LanguageChoice;

use crate::net::values_of;
use crate::{EngineSpec, SpecError};

pub(super) struct Template {
    program: PathBuf,
    arguments: Vec<String>,
    environment: Vec<(String, String)>,
    folder: Option<PathBuf>,
    output: Option<String>,
}

impl Template {
    pub fn new(spec: &EngineSpec) -> Result<Self, SpecError> {
        let mut words = asrmark_os::split_words(&spec.target)
            .filter(|words| !words.is_empty())
            .ok_or_else(|| spec.error("the command has an unclosed quote"))?;
        if let Some(sign) = words
            .iter()
            .find(|word| ["|", ">", "<", "&&", "2>&1", "2>/dev/null"].contains(&word.as_str()))
            && !spec.target.contains(&format!("'{sign}'"))
        {
            return Err(spec.error(format!(
                "no shell reads the command, so {sign} would be an argument; use a script, or write '{sign}' in quotes"
            )));
        }
        if spec.mentions("{key}") {
            return Err(spec.error("a key on a command line is there for all to read; let the program take it from its variable"));
        }
        add_options(spec, &mut words);
        let folder = spec.option("cwd").map(PathBuf::from);
        if let Some(folder) = folder.as_ref().filter(|folder| !folder.is_dir()) {
            return Err(spec.error(format!("cwd={} is no folder", folder.display())));
        }
        let name = words.remove(0);
        let program = find_program(&name, folder.as_deref()).ok_or_else(|| {
            spec.error(format!(
                "cannot find a program {name:?} that may be run; give its path, or add it to PATH"
            ))
        })?;
        let environment =
            spec.options_under("env.").map(|(k, v)| (k.to_owned(), v.to_owned())).collect();
        let output = spec.option("output").map(str::to_owned);
        Ok(Template { program, arguments: words, environment, folder, output })
    }

    /// The command for one recording, and the file that `output=` names. The audio file lies in a
    /// folder of its own.
    pub fn fill(
        &self,
        audio: &Path,
        language: Option<&str>,
    ) -> io::Result<(Command, Option<PathBuf>)> {
        let scratch = audio.parent().unwrap_or(audio);
        let fill = |word: &String| {
            word.replace("{audio}", &audio.to_string_lossy())
                .replace("{dir}", &scratch.to_string_lossy())
                .replace("{language}", language.unwrap_or(LanguageChoice::DETECT))
        };
        let names_audio = self.arguments.iter().any(|word| word.contains("{audio}"));
        let stdin = if names_audio { Stdio::null() } else { File::open(audio)?.into() };
        let mut command = Command::new(&self.program);
        command.args(self.arguments.iter().map(fill));
        // Python would otherwise print Russian or Persian in the locale's encoding, or fail to.
        command.env("PYTHONIOENCODING", "utf-8").envs(self.environment.clone());
        command.stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::piped());
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        // A relative name lies beside the audio, so that no call can read an earlier one's answer.
        Ok((command, self.output.as_ref().map(|output| scratch.join(fill(output)))))
    }
}

/// An extra option takes the place of `{name}`, or else follows the command as `--name value`.
fn add_options(spec: &EngineSpec, words: &mut Vec<String>) {
    for (name, value) in spec.extra_options() {
        let placeholder = format!("{{{name}}}");
        if spec.target.contains(&placeholder) {
            words.iter_mut().for_each(|word| *word = word.replace(&placeholder, value));
        } else if !name.starts_with("env.") {
            words.extend(
                values_of(value).into_iter().flat_map(|value| [format!("--{name}"), value]),
            );
        }
    }
}

fn find_program(name: &str, folder: Option<&Path>) -> Option<PathBuf> {
    if name.contains(std::path::is_separator) {
        asrmark_os::find_program(name, [folder.unwrap_or(Path::new("."))])
    } else {
        asrmark_os::find_program(name, asrmark_os::search_path())
    }
}
