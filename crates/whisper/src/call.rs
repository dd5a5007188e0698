//! Transcribing one recording, window by window.

use std::mem::replace;
use std::ops::Range;

use asrmark_audio::{is_silent, seconds};
use asrmark_types::Word;

use crate::greedy::{Ending, detect_language};
use crate::mel::{SAMPLE_RATE, WINDOW_SAMPLES};
use crate::network::Decoding;
use crate::timestamps::{Segment, Timestamps};
use crate::vocabulary::{LanguageToken, Token};
use crate::{Cancelled, Error, Transcript, Whisper, windows};

/// No speech this short fills the decoder, so cutting it up would find no more words.
const SHORTEST_TO_HALVE_S: f64 = 10.0;

/// A transcription under way.
pub struct Call<'a> {
    pub model: &'a Whisper,
    pub language: Option<&'a LanguageToken>,
    pub cancelled: Cancelled<'a>,
    pub transcript: Transcript,
}

impl Call<'_> {
    pub fn transcribe(&mut self, samples: &[i16]) -> Result<(), Error> {
        if samples.len() <= WINDOW_SAMPLES {
            self.without_times(0, samples)?;
            self.transcript.segments.clear();
            return Ok(());
        }
        let mut windows = placed(0, windows::split(samples)).filter(|(_, it)| !is_silent(it));
        windows.try_for_each(|(start, window)| self.with_times(start, window))
    }

    /// `start` is the window's first sample in the recording, here and below.
    fn without_times(&mut self, start: usize, window: &[i16]) -> Result<(), Error> {
        let Some(tokens) = self.decode(window, None)? else {
            let mut halves = placed(start, windows::halve(window));
            return halves.try_for_each(|(start, half)| self.without_times(start, half));
        };
        self.write(&tokens, start..start + window.len());
        Ok(())
    }

    /// Whisper tends to skip a second speaker, or to stop early. Its timestamps show where
    /// it did, and those stretches get a window to themselves.
    fn with_times(&mut self, start: usize, window: &[i16]) -> Result<(), Error> {
        let timestamps = Timestamps::new(&self.model.vocabulary);
        let Some(tokens) = self.decode(window, Some(&timestamps))? else {
            let mut halves = placed(start, windows::halve(window));
            return halves.try_for_each(|(start, half)| self.with_times(start, half));
        };
        let mut covered = 0;
        for Segment { samples, tokens } in timestamps.segments(&tokens, window.len()) {
            self.fill_gap(start + covered, &window[covered..samples.start])?;
            self.write(tokens, start + samples.start..start + samples.end);
            covered = samples.end;
        }
        self.fill_gap(start + covered, &window[covered..])
    }

    fn fill_gap(&mut self, start: usize, gap: &[i16]) -> Result<(), Error> {
        if windows::holds_speech(gap) {
            self.without_times(start, gap)?;
        }
        Ok(())
    }

    /// `None` if the text broke off and left speech untranscribed, so that the window should be halved.
    /// Scripts that take several tokens a letter can fill the decoder.
    fn decode(
        &mut self,
        window: &[i16],
        timestamps: Option<&Timestamps>,
    ) -> Result<Option<Vec<Token>>, Error> {
        let Whisper { front_end, encoder, decoder, vocabulary, .. } = self.model;
        let seconds = window.len() as f64 / SAMPLE_RATE as f64;
        let audio = encoder.encode(&front_end.spectrogram(window), self.cancelled)?;
        let mut decoding = decoder.start(&audio);
        self.prompt(&mut decoding);
        if timestamps.is_none() {
            decoding.feed(vocabulary.no_timestamps);
        }
        let (tokens, ending) = self.greedy(decoding, timestamps, seconds)?;
        self.transcript.windows += 1;
        self.transcript.tokens += tokens.len();
        self.transcript.loops_stopped += usize::from(ending == Ending::Loop);
        // A short recording's loop is the model's answer; in a long one it would cost other speech.
        let broke_off = ending == Ending::Full || (ending == Ending::Loop && timestamps.is_some());
        Ok((!broke_off || seconds <= SHORTEST_TO_HALVE_S).then_some(tokens))
    }

    fn prompt(&mut self, decoding: &mut Decoding) {
        let vocabulary = &self.model.vocabulary;
        decoding.feed(vocabulary.start);
        if self.model.is_multilingual {
            let detect = || detect_language(decoding, &vocabulary.languages);
            let language = self.language.get_or_insert_with(detect);
            decoding.feed(language.token);
            decoding.feed(vocabulary.transcribe);
        }
    }

    fn write(&mut self, tokens: &[Token], samples: Range<usize>) {
        let text = self.model.vocabulary.text(tokens);
        self.transcript.text += &text;
        let [start_s, end_s] = [samples.start, samples.end].map(|at| Some(seconds(at as u64)));
        let segment = Word {
            text: text.trim().to_owned(),
            start_s,
            end_s,
            is_segment: true,
            ..Word::default()
        };
        self.transcript.segments.extend(Some(segment).filter(|it| !it.text.is_empty()));
    }
}

/// Windows that follow each other from the sample `start`, each with its own start.
fn placed<'a>(
    start: usize,
    windows: impl IntoIterator<Item = &'a [i16]>,
) -> impl Iterator<Item = (usize, &'a [i16])> {
    windows
        .into_iter()
        .scan(start, |next, window| Some((replace(next, *next + window.len()), window)))
}
