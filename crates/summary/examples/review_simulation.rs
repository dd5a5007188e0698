//! Prints the tables of `docs/review.md`, for the sets of transcripts in the folders named.

#[path = "../tests/simulation/study.rs"]
mod study;

use std::path::Path;

use study::Study;

const REVIEWS: u64 = 200;
const MOST_WORDS: f64 = 2000.0;
const MOST_ITEMS: usize = 300;
const PLANTINGS: u64 = 10;

fn main() {
    println!(
        "| set | engines | items | words | rates covered | gaps covered | saving | within the set | over whole calls \
         | decided | after items | wrong winner | with equals | planted in first ten |\n|{}",
        "---|".repeat(14)
    );
    let percent = |share: f64| format!("{:.1}%", 100.0 * share);
    for folder in std::env::args().skip(1) {
        let (name, set) = (Path::new(&folder).file_name().unwrap(), study::read(folder.as_ref()));
        if set.systems.len() < 2 {
            continue;
        }
        let study = Study::of(&set);
        let review = study.at_budget(MOST_WORDS.min(0.3 * study.words()), REVIEWS);
        let stopped = study.until_decided(MOST_ITEMS, REVIEWS);
        let has_words = set.systems.len() > 2 && study.report.summary.ranked_by.key() == "wer";
        let planted = (0..PLANTINGS).map(|seed| study::planted_in_first_ten(&set, seed));
        let cells = [
            Some(set.systems.len().to_string()),
            Some(format!("{:.0}", review.items)),
            Some(format!("{:.0}", review.words)),
            Some(percent(review.rates_covered)),
            Some(percent(review.gaps_covered)),
            Some(format!("{:.1}x", study.savings(&review)[0])),
            Some(format!("{:.1}x", study.savings(&review)[1])),
            study.saving_over_calls(&review).map(|saving| format!("{saving:.1}x")),
            Some(percent(stopped.decided)),
            stopped.median_items.map(|items| items.to_string()),
            Some(percent(stopped.wrong)),
            Some(percent(study.of_equals().until_decided(MOST_ITEMS, REVIEWS).wrong)),
            has_words.then(|| format!("{:.1}", planted.sum::<usize>() as f64 / PLANTINGS as f64)),
        ];
        let cells = cells.map(|cell| cell.unwrap_or("–".into()));
        println!("| {} | {} |", name.display(), cells.join(" | "));
    }
}
