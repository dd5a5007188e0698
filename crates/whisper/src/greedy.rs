//! Greedy decoding of one window.

use rten_simd::SimdOp;
use rten_vecmath::MaxNum;

use crate::call::Call;
use crate::files::Suppression;
use crate::network::Decoding;
use crate::timestamps::Timestamps;
use crate::vocabulary::{LanguageToken, Token};
use crate::{Error, loops};

/// Why a window's text ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// The model gave the end token.
    Finished,
    Loop,
    /// The decoder has no room for another token.
    Full,
}

impl Call<'_> {
    /// Continues from a prompt that has been fed already, over `seconds` of audio.
    pub fn greedy(
        &self,
        mut decoding: Decoding,
        timestamps: Option<&Timestamps>,
        seconds: f64,
    ) -> Result<(Vec<Token>, Ending), Error> {
        let (mut tokens, mut text) = (Vec::new(), Vec::new());
        loop {
            if (self.cancelled)() {
                return Err(Error::Cancelled);
            }
            let token = self.choose(decoding.logits(), &tokens, timestamps)?;
            if token == self.model.vocabulary.end {
                return Ok((tokens, Ending::Finished));
            }
            tokens.push(token);
            if !timestamps.is_some_and(|timestamps| timestamps.is_timestamp(token)) {
                text.push(token);
            }
            if loops::is_stuck(&text, seconds) {
                return Ok((tokens, Ending::Loop));
            }
            if decoding.is_full() {
                return Ok((tokens, Ending::Full));
            }
            decoding.feed(token);
        }
    }

    fn choose(
        &self,
        mut logits: Vec<f32>,
        tokens: &[Token],
        times: Option<&Timestamps>,
    ) -> Result<Token, Error> {
        let Suppression { suppress_tokens, begin_suppress_tokens } = &self.model.suppression;
        let at_first = begin_suppress_tokens.iter().filter(|_| tokens.is_empty());
        for &token in suppress_tokens.iter().chain(at_first).flatten() {
            if let Some(logit) = logits.get_mut(token) {
                *logit = f32::NEG_INFINITY;
            }
        }
        if let Some(times) = times {
            times.constrain(&mut logits, tokens);
        }
        let best = MaxNum::new(&logits).dispatch();
        logits.iter().position(|&logit| logit == best).ok_or(Error::NotANumber)
    }
}

/// The language whose token the model expects straight after the start token.
pub fn detect_language<'a>(
    decoding: &Decoding,
    languages: &'a [LanguageToken],
) -> &'a LanguageToken {
    let logits = decoding.logits();
    let likeliest = languages.iter().max_by(|a, b| logits[a.token].total_cmp(&logits[b.token]));
    likeliest.expect("a vocabulary without languages is refused")
}
