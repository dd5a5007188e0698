//! A transcript's text, with the places where more than one reading is right.

/// The most readings that one place may have.
pub const MAX_READINGS: usize = 1000;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Wording {
    Plain(String),
    /// Stretches in order, each with one or more readings. An empty reading makes its stretch optional.
    Choices(Vec<Vec<String>>),
}

impl Default for Wording {
    fn default() -> Self {
        Self::Plain(String::new())
    }
}

impl Wording {
    pub(crate) fn is_empty(&self) -> bool {
        matches!(self, Self::Plain(text) if text.is_empty())
    }

    /// How many readings it has beyond the first at each place.
    pub(crate) fn alternatives(&self) -> usize {
        match self {
            Self::Plain(_) => 0,
            Self::Choices(stretches) => stretches.iter().map(|readings| readings.len() - 1).sum(),
        }
    }

    pub(crate) fn push_words(&mut self, words: &str) {
        match self {
            Self::Plain(text) => append(text, words),
            Self::Choices(stretches) => match stretches.last_mut().map(Vec::as_mut_slice) {
                Some([only]) => append(only, words),
                _ => stretches.push(vec![words.to_owned()]),
            },
        }
    }

    pub(crate) fn push_readings(&mut self, readings: Vec<String>) {
        match (&mut *self, &readings[..]) {
            (_, []) => {}
            (_, [only]) => self.push_words(only),
            (Self::Choices(stretches), _) => stretches.push(readings),
            (Self::Plain(text), _) if text.is_empty() => *self = Self::Choices(vec![readings]),
            (Self::Plain(text), _) => {
                *self = Self::Choices(vec![vec![std::mem::take(text)], readings])
            }
        }
    }

    /// Every way to read the whole, unless there are over [`MAX_READINGS`].
    pub(crate) fn into_readings(self) -> Option<Vec<String>> {
        let stretches = match self {
            Self::Plain(text) => return Some(vec![text]),
            Self::Choices(stretches) => stretches,
        };
        stretches.iter().try_fold(vec![String::new()], |starts, stretch| {
            let extend = |start: &String| {
                let joined = |reading: &String| {
                    let mut whole = start.clone();
                    append(&mut whole, reading);
                    whole
                };
                stretch.iter().map(joined).collect::<Vec<_>>()
            };
            (starts.len() * stretch.len() <= MAX_READINGS)
                .then(|| starts.iter().flat_map(extend).collect())
        })
    }
}

/// Adds words to a text, with one space between.
pub(crate) fn append(text: &mut String, words: &str) {
    if !text.is_empty() && !words.is_empty() {
        text.push(' ');
    }
    text.push_str(words);
}
