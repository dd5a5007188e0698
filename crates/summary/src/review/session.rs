//! A review in progress: the next items, the decisions, and where the estimate stands.

use asrmark_journal::review::{self as log, Decision, Lock, Log, Record};
use asrmark_text::languages::LANGUAGE_TAG;
use asrmark_text::rules::Rules;
use foldhash::HashSet;
use sha2::{Digest, Sha256};

use super::answers::{Answers, Counted};
use super::draft;
use super::items::{self, Items, Stretch};
use super::model::*;
use super::population::{Observed, Population};
use super::sample::{Known, Sample};
use crate::{Error, Item, Measured, Options, System, Transcripts, from_transcripts};

/// Every method that takes `&mut self` first reads what other processes have added.
pub struct Review {
    log: Log,
    items: Items,
    rules: Rules,
    population: Population,
    contends: Vec<bool>,
    seed: u64,
    counted: Counted,
    /// With the corrections that it was counted under.
    known: Option<(Vec<Decision>, Known)>,
    /// The doubted items that had no answer when they were last looked for.
    doubted: Option<Vec<usize>>,
}

impl Review {
    /// The first time, this fixes the run's items and writes them down.
    pub fn open(mut run: Measured, rules: &Rules, seed: u64) -> Result<Self, Error> {
        let (transcripts, contends) = run.for_review();
        if transcripts.systems.iter().all(|system| system.texts.iter().all(Option::is_none)) {
            return Err(Error::NothingToReview(run.source));
        }
        let mut log = run.review;
        let mut lock = log.lock()?;
        if log.contents.plan.is_none() {
            let recordings = items::plan(&transcripts);
            log.append(&mut lock, &[Record::Plan { format: log::FORMAT, recordings }])?;
        }
        drop(lock);
        let plan = log.contents.plan.as_deref().unwrap_or_default();
        let items = Items::of(plan, &transcripts, rules, &Options::default());
        if items.stretches.iter().all(Option::is_none) {
            return Err(Error::ReviewOfOtherAudio(log.path().into()));
        }
        let population = items.population(items.counter.units.ranked_by);
        let (rules, counted) = (rules.clone(), Counted::new());
        Ok(Self {
            log,
            items,
            rules,
            population,
            contends,
            seed,
            counted,
            known: None,
            doubted: None,
        })
    }

    /// Up to `count` items: those that wait for an answer, then new draws, then doubted references.
    #[allow(clippy::should_implement_trait)]
    pub fn next(&mut self, count: usize) -> Result<Vec<Clip>, Error> {
        let mut lock = self.catch_up()?;
        let mut chosen = Vec::from_iter(self.answers().waiting().take(count));
        let mut draws = Vec::new();
        if chosen.len() < count {
            let mut urn = self.sample().urn();
            while chosen.len() < count {
                let number = self.log.contents.draws.len() + draws.len();
                let uniform =
                    (self.random(&number.to_string()) >> 11) as f64 / (1_u64 << 53) as f64;
                let Some((item, chance)) = urn.draw(uniform) else { break };
                draws.push(Record::Draw { item, chance });
                chosen.extend(self.items.estimated(item).map(|_| item));
            }
        }
        self.log.append(&mut lock, &draws)?;
        drop(lock);
        chosen.extend(self.doubted(count - chosen.len())?);
        Ok(chosen.into_iter().filter_map(|item| self.clip(item)).collect())
    }

    /// Up to `count` stretches of reference that the engines doubt, likeliest first.
    pub fn suspects(&mut self, count: usize) -> Result<Vec<Clip>, Error> {
        self.catch_up()?;
        Ok(self.doubted(count)?.into_iter().filter_map(|item| self.clip(item)).collect())
    }

    /// `None` unless that item was drawn, or is of a reference.
    pub fn item(&self, id: &str) -> Option<Clip> {
        self.clip(self.number(id)?)
    }

    pub fn answer(&self, id: &str) -> Option<Answer> {
        let text = self.answers().by_item.get(&self.number(id)?)?.text.clone();
        Some(text.map_or(Answer::CannotTell, Answer::Text))
    }

    /// Takes all the answers or none, and returns once they are on disk.
    pub fn decide(&mut self, answers: &[(String, Answer)]) -> Result<(), Error> {
        let mut lock = self.catch_up()?;
        let (earlier, mut records) = (self.answers(), Vec::new());
        for (id, answer) in answers {
            let item = self.number(id).ok_or_else(|| Error::UnknownItem(id.clone()))?;
            let stretch = self.items.stretches[item].as_ref().expect("an id names a stretch");
            let decision = Decision {
                item,
                recording: self.recording(stretch).id.clone(),
                text: self.text_of(answer, stretch)?,
                was: self.items.reference(stretch).map(Into::into),
            };
            if earlier.by_item.get(&item) != Some(&&decision) {
                records.push(Record::Decision(decision));
            }
        }
        Ok(self.log.append(&mut lock, &records)?)
    }

    /// Takes back the latest answer, and gives its item.
    pub fn undo(&mut self) -> Result<Option<Clip>, Error> {
        let mut lock = self.catch_up()?;
        let Some(&Decision { item, .. }) = self.log.contents.decisions.last() else {
            return Ok(None);
        };
        self.log.append(&mut lock, &[Record::Undo])?;
        self.doubted.take_if(|doubted| item >= self.items.drawable && !doubted.contains(&item));
        Ok(self.clip(item))
    }

    pub fn progress(&mut self) -> Result<Progress, Error> {
        self.catch_up()?;
        let (done, sample) = (self.answers().summary(&self.counted), self.sample());
        let order = sample.order();
        let rate = |&engine: &usize| EstimatedRate {
            name: self.items.transcripts.systems[engine].name.clone(),
            rate: sample.rate(engine),
            ci95: sample.rate_interval(engine),
        };
        let texts = sample.winner().map(|best| &self.items.transcripts.systems[best].texts);
        let gaps = texts.map(|texts| texts.iter().filter(|text| text.is_none()).count());
        Ok(Progress {
            items: done.items,
            words: done.words,
            audio_s: done.audio_s,
            cannot_tell: done.cannot_tell,
            total_items: done.total_items,
            decided: gaps == Some(0),
            gaps_of_best: gaps.unwrap_or(0),
            items_remaining: sample.remaining().filter(|_| done.total_items > 0),
            metric: self.items.counter.units.ranked_by,
            engines: order.iter().map(rate).collect(),
            gap: order.first_chunk().and_then(|&[one, other]| sample.gap(one, other)),
            gap_ci95: order
                .first_chunk()
                .and_then(|&[one, other]| Some(sample.paired(one, other)?.ci95)),
        })
    }

    /// Every reference with its corrections, and all else that a person has checked.
    pub fn checked(&mut self) -> Result<Vec<Checked>, Error> {
        self.catch_up()?;
        Ok(self.answers().checked())
    }

    fn catch_up(&mut self) -> Result<Lock, Error> {
        let lock = self.log.lock()?;
        let answers = Answers::of(&self.items, &self.log.contents);
        answers.count(&mut self.counted);
        // With nothing to draw there is no estimate for the references to be part of.
        let is_needed = self.items.drawable > 0;
        let corrections = answers.by_item.values().filter(|it| is_needed && it.was.is_some());
        let corrections = Vec::from_iter(corrections.map(|&decision| decision.clone()));
        if self.known.as_ref().is_none_or(|(under, _)| *under != corrections) {
            let counts = if is_needed { answers.count_references() } else { Vec::new() };
            let metric = self.items.counter.units.ranked_by;
            let recordings = Vec::from_iter(counts.iter().map(|it| Observed::of(it, metric)));
            self.known = Some((corrections, Known::of(&self.population, &recordings)));
        }
        Ok(lock)
    }

    fn answers(&self) -> Answers<'_> {
        Answers::of(&self.items, &self.log.contents)
    }

    fn sample(&self) -> Sample<'_> {
        let (_, known) = self.known.as_ref().expect("catching up counts the references");
        let metric = self.items.counter.units.ranked_by;
        self.answers().sample((&self.population, known), &self.contends, &self.counted, metric)
    }

    fn recording(&self, stretch: &Stretch) -> &Item {
        &self.items.transcripts.items[stretch.recording]
    }

    fn random(&self, of: &str) -> u64 {
        let hash = Sha256::digest(format!("{} {of}", self.seed));
        u64::from_le_bytes(*hash.first_chunk().expect("a hash has 32 bytes"))
    }

    /// The audio's part keeps another run's ids from being taken.
    fn id(&self, item: usize) -> Option<String> {
        let audio = items::audio_of(self.recording(self.items.stretches.get(item)?.as_ref()?));
        Some(format!("i{item}-{audio:.4}"))
    }

    fn number(&self, id: &str) -> Option<usize> {
        let item = id.get(1..)?.split('-').next()?.parse().ok()?;
        (self.log.contents.takes_decision(item) && self.id(item)?.eq_ignore_ascii_case(id))
            .then_some(item)
    }

    /// A marker for "unintelligible", with no word beside it, says that the person cannot tell.
    fn text_of(&self, answer: &Answer, stretch: &Stretch) -> Result<Option<String>, Error> {
        let Answer::Text(text) = answer else { return Ok(None) };
        if text.len() > asrmark_text::compare::MAX_TEXT_BYTES {
            let id = self.recording(stretch).id.clone();
            return Err(Error::TextTooLong { side: "the answers".into(), id });
        }
        let (text, rules) = (text.trim(), self.items.counter.rules.of(stretch.recording));
        let is_marker =
            rules.unintelligible(text).next().is_some() && rules.normalize(text).is_empty();
        Ok((!is_marker)
            .then(|| if text.eq_ignore_ascii_case("[silence]") { "" } else { text }.into()))
    }

    fn clip(&self, item: usize) -> Option<Clip> {
        let (id, stretch) = (self.id(item)?, self.items.stretches[item].as_ref()?);
        let (counter, reference) = (&self.items.counter, self.items.reference(stretch));
        let (rules, mut comparer) = (counter.rules.of(stretch.recording), counter.comparer());
        let are_same = |one: &str, other: &str| {
            counter.distance(&mut comparer, &rules.normalize(one), &rules.normalize(other)).0 == 0
        };
        // Shuffled, so that no engine is the one that breaks every tie.
        let mut heard = Vec::from_iter(self.items.heard(stretch).flatten());
        heard.sort_by_cached_key(|text| Sha256::digest(format!("{id} {text}")));
        let mut parts = draft::parts(reference, &heard, are_same);
        for part in &mut parts {
            part.readings[1..]
                .sort_by_cached_key(|reading| self.random(&format!("{id} {reading}")));
        }
        let draft = String::from_iter(parts.iter().map(|part| &*part.readings[0]));
        let tag = self.recording(stretch).tags.get(LANGUAGE_TAG).and_then(|it| it.as_str());
        Some(Clip {
            id,
            recording: self.recording(stretch).id.clone(),
            start_s: stretch.range_s[0],
            end_s: stretch.range_s[1],
            language: rules.language().or(tag).map(Into::into),
            suspect: reference.is_some(),
            draft: draft.trim().into(),
            parts,
        })
    }

    fn doubted(&mut self, count: usize) -> Result<Vec<usize>, Error> {
        if count == 0 {
            return Ok(Vec::new());
        }
        let answered = HashSet::from_iter(self.answers().by_item.into_keys());
        let is_open = |item: &usize| !answered.contains(item);
        // A list holds only the likeliest, so more may follow those that are done.
        if self.doubted.as_ref().is_none_or(|all| !all.is_empty() && !all.iter().any(is_open)) {
            self.doubted = Some(self.find_doubted(is_open)?);
        }
        Ok(self.doubted.iter().flatten().copied().filter(is_open).take(count).collect())
    }

    fn find_doubted(&self, is_open: impl Fn(&usize) -> bool) -> Result<Vec<usize>, Error> {
        let all = &self.items.transcripts;
        let system = |it: &System| System { name: it.name.clone(), ..System::default() };
        let systems = all.systems.iter().map(system).collect();
        let mut parts = Transcripts { language: all.language, systems, ..Transcripts::default() };
        for item in (self.items.drawable..self.items.stretches.len()).filter(is_open) {
            let Some(stretch) = &self.items.stretches[item] else { continue };
            let Some(text) = self.items.reference(stretch) else { continue };
            let tags = self.recording(stretch).tags.clone();
            parts.items.push(Item {
                id: item.to_string(),
                text: text.into(),
                tags,
                ..Item::default()
            });
            for (system, heard) in parts.systems.iter_mut().zip(self.items.heard(stretch)) {
                system.texts.push(heard.map(Into::into));
            }
        }
        let found = from_transcripts(parts, &self.rules, &Options::default())?.summary;
        let mut seen = HashSet::default();
        let items = found.suspect_references.into_iter().flatten();
        Ok(items.filter_map(|it| it.recording.parse().ok()).filter(|&it| seen.insert(it)).collect())
    }
}
