//! One transcript of an answer that has one for each audio channel.

use std::collections::{BTreeMap, HashMap};

use asrmark_types::{Transcript, Word};

use crate::words::joined;

/// How far apart two channels may place the same word.
const SAME_TIME_S: f64 = 0.25;

/// The channels' words in order of time, as a reference has them, each channel being a speaker.
/// Mono audio is often stored as stereo, so a channel that repeats another is left out.
pub(crate) fn merged(channels: Vec<Transcript>) -> Transcript {
    let mut kept: Vec<(usize, Transcript)> = Vec::new();
    for (number, channel) in channels.into_iter().enumerate() {
        let is_silent = channel.text.is_empty() && channel.words.is_empty();
        if !is_silent && !kept.iter().any(|(_, other)| repeats(&channel, other)) {
            kept.push((number, channel));
        }
    }
    if kept.len() < 2 {
        return kept.pop().map(|(_, only)| only).unwrap_or_default();
    }
    let mut channel_of = HashMap::new();
    let are_told_apart = kept.iter().all(|(number, channel)| {
        let mut speakers = channel.words.iter().map(|word| word.speaker.clone());
        speakers.all(|it| it.is_some() && channel_of.entry(it).or_insert(*number) == number)
    });
    for (number, channel) in kept.iter_mut().filter(|_| !are_told_apart) {
        for word in &mut channel.words {
            let own = word.speaker.take().map(|name| format!(", {name}")).unwrap_or_default();
            word.speaker = Some(format!("channel {number}{own}"));
        }
    }
    let mut whole = joined(kept.into_iter().map(|(_, channel)| channel).collect());
    if whole.words.is_empty() || whole.words.iter().any(|word| time_of(word).is_none()) {
        return whole;
    }
    whole.words.sort_by(|a, b| time_of(a).unwrap_or(0.0).total_cmp(&time_of(b).unwrap_or(0.0)));
    Transcript::of_words(whole.words)
}

/// The items of a list by the channel that each names, in the order of those names.
pub(crate) fn split<T, K: Ord>(items: &[T], channel: impl Fn(&T) -> K) -> Vec<Vec<&T>> {
    let mut channels = BTreeMap::<K, Vec<&T>>::new();
    items.iter().for_each(|item| channels.entry(channel(item)).or_default().push(item));
    channels.into_values().collect()
}

fn time_of(word: &Word) -> Option<f64> {
    word.start_s.or(word.end_s)
}

/// Whether most of each channel's words stand in the other at the same time.
fn repeats(channel: &Transcript, other: &Transcript) -> bool {
    if channel.words.iter().all(|word| time_of(word).is_none()) {
        return channel.text == other.text;
    }
    let is_in_other = |word: &&Word| {
        let around = |leeway_s: f64| time_of(word).map(|time_s| time_s + leeway_s);
        let first = other.words.partition_point(|it| time_of(it) < around(-SAME_TIME_S));
        let near = other.words[first..].iter().take_while(|it| time_of(it) <= around(SAME_TIME_S));
        near.take(8).any(|it| it.text == word.text)
    };
    channel.words.iter().filter(is_in_other).count() * 2
        > channel.words.len().max(other.words.len())
}
