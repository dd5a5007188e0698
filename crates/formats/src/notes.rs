use std::fmt::Display;
use std::path::Path;

/// What was decided about files while reading them, with the files of one decision on one line.
#[derive(Default)]
pub(crate) struct Notes(Vec<(String, Vec<String>)>);

impl Notes {
    pub(crate) fn add(&mut self, path: &Path, decision: impl Display) {
        let (path, decision) = (path.display().to_string(), decision.to_string());
        match self.0.iter_mut().find(|(known, _)| *known == decision) {
            Some((_, paths)) if paths.contains(&path) => {}
            Some((_, paths)) => paths.push(path),
            None => self.0.push((decision, vec![path])),
        }
    }

    pub(crate) fn into_lines(self) -> Vec<String> {
        self.0
            .into_iter()
            .map(|(decision, paths)| match &paths[..] {
                [first, others @ ..] if others.len() > 2 => {
                    format!("{first} and {} other files: {decision}", others.len())
                }
                few => format!("{}: {decision}", few.join(", ")),
            })
            .collect()
    }
}
