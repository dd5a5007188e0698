//! The aligner against a plain dynamic program.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::alignment::Mistake;
use crate::column::Kernel;
use crate::trace::Pair;
use crate::{Aligner, Alignment, EditKind, Run, Symbol, checkpoints, long, threads};

/// Every cell of the distance table, by row.
fn table(reference: &[Symbol], hypothesis: &[Symbol]) -> Vec<Vec<u32>> {
    let mut rows = vec![(0..=hypothesis.len() as u32).collect::<Vec<_>>()];
    for (index, said) in reference.iter().enumerate() {
        let (above, mut row) = (&rows[index], vec![index as u32 + 1]);
        for (column, heard) in hypothesis.iter().enumerate() {
            let diagonal = above[column] + u32::from(said != heard);
            row.push(diagonal.min(above[column + 1] + 1).min(row[column] + 1));
        }
        rows.push(row);
    }
    rows
}

/// The mistakes, last first, with ties settled as `trace` and `long` say.
fn expected(pair: &Pair, is_whole_pair: bool) -> Vec<Mistake> {
    let pair = pair.trimmed();
    let cells = table(pair.reference, pair.hypothesis);
    let (mut row, mut column) = (pair.reference.len(), pair.hypothesis.len());
    let distance = cells[row][column];
    if !pair.is_traced_whole(if is_whole_pair { pair.longest() } else { distance as usize }) {
        let reversed = |symbols: &[Symbol]| symbols.iter().rev().copied().collect::<Vec<_>>();
        let middle = column / 2;
        let after = table(&reversed(pair.reference), &reversed(&pair.hypothesis[middle..]));
        let through =
            |&at: &usize| cells[at][middle] + after[row - at][column - middle] == distance;
        let (first, second) = pair.split_at((0..=row).find(through).unwrap(), middle);
        return [expected(&second, false), expected(&first, false)].concat();
    }
    let mut mistakes = Vec::new();
    while row + column > 0 {
        let costs_one_more = |r: usize, c: usize| cells[row][column] == cells[r][c] + 1;
        let kind = if row > 0 && costs_one_more(row - 1, column) {
            EditKind::Delete
        } else if row > 0 && column > 0 && costs_one_more(row - 1, column - 1) {
            EditKind::Substitute
        } else if column > 0 && costs_one_more(row, column - 1) {
            EditKind::Insert
        } else {
            EditKind::Equal
        };
        row -= usize::from(kind != EditKind::Insert);
        column -= usize::from(kind != EditKind::Delete);
        mistakes
            .extend((kind != EditKind::Equal).then_some(Mistake { kind, at: pair.offset + row }));
    }
    assert_eq!(mistakes.len(), distance as usize);
    mistakes
}

fn align<'a>(aligner: &'a mut Aligner, said: &[Symbol], heard: &[Symbol]) -> Alignment<'a> {
    aligner.align(|reference, hypothesis| (*reference, *hypothesis) = (said.into(), heard.into()))
}

fn check(aligner: &mut Aligner, reference: &[Symbol], hypothesis: &[Symbol]) {
    let pair = Pair::new(reference, hypothesis);
    let expected = expected(&pair, true);
    let shape = (reference.len(), hypothesis.len(), expected.len());
    for kernel in Kernel::available() {
        let found = long::align(&pair.trimmed(), kernel);
        assert!(found == expected, "{} lanes differ on {shape:?}", kernel.lanes);
        let any = |most| checkpoints::align(&pair.trimmed(), kernel, most);
        let found = any(usize::MAX).unwrap();
        assert_eq!(found.len(), expected.len(), "{shape:?}");
        check_runs(&Vec::from_iter(Alignment::new(&found, shape.0).runs()), reference, hypothesis);
        assert!(expected.len().checked_sub(1).is_none_or(|fewer| any(fewer).is_none()));
    }
    let runs: Vec<Run> = align(aligner, reference, hypothesis).runs().collect();
    assert!(
        runs.iter().cloned().eq(Alignment::new(&expected, reference.len()).runs()),
        "{shape:?}"
    );
    check_runs(&runs, reference, hypothesis);
}

fn check_runs(runs: &[Run], reference: &[Symbol], hypothesis: &[Symbol]) {
    let mut end = (0, 0);
    for run in runs {
        assert_eq!((run.reference.start, run.hypothesis.start), end);
        end = (run.reference.end, run.hypothesis.end);
        let mut symbols =
            reference[run.reference.clone()].iter().zip(&hypothesis[run.hypothesis.clone()]);
        assert!(symbols.all(|(said, heard)| (said == heard) == (run.kind == EditKind::Equal)));
    }
    assert_eq!(end, (reference.len(), hypothesis.len()));
    assert!(runs.windows(2).all(|pair| pair[0].kind != pair[1].kind));
}

/// Low symbols are common and high ones rare, as words are.
fn text(random: &mut ChaCha8Rng, length: usize, alphabet: Symbol) -> Vec<Symbol> {
    (0..length).map(|_| f64::from(alphabet + 1).powf(random.random()) as Symbol - 1).collect()
}

/// A copy with single errors at about this rate, and `gaps` long stretches dropped or added.
fn misheard(random: &mut ChaCha8Rng, said: &[Symbol], rate: f64, gaps: usize) -> Vec<Symbol> {
    let alphabet = said.iter().max().map_or(1, |largest| largest + 2);
    let mut heard = Vec::new();
    for &symbol in said {
        let length = random.random_range(0..3);
        heard.extend(if random.random_bool(rate) {
            text(random, length, alphabet)
        } else {
            vec![symbol]
        });
    }
    for _ in 0..gaps {
        let (at, length) = (random.random_range(0..=heard.len()), random.random_range(0..700));
        if random.random() {
            heard.splice(at..at, text(random, length, alphabet));
        } else {
            heard.drain(at..heard.len().min(at + length));
        }
    }
    heard
}

#[test]
fn every_tiny_pair() {
    let texts: Vec<Vec<Symbol>> = (0..=4)
        .flat_map(|length| (0..3u32.pow(length)).map(move |n| (length, n)))
        .map(|(length, n)| (0..length).map(|digit| n / 3u32.pow(digit) % 3).collect())
        .collect();
    let mut aligner = Aligner::default();
    for reference in &texts {
        texts.iter().for_each(|hypothesis| check(&mut aligner, reference, hypothesis));
    }
}

#[test]
fn lengths_at_every_block_and_vector_edge() {
    let (mut random, mut aligner) = (ChaCha8Rng::seed_from_u64(1), Aligner::default());
    for length in (1..=17).flat_map(|blocks| blocks * 64 - 1..=blocks * 64 + 1) {
        for (alphabet, rate) in [(2, 0.3), (30, 0.05), (5000, 0.2), (30, 1.0)] {
            // Unlike ends keep trimming from moving the edge.
            let mut reference = text(&mut random, length, alphabet);
            let hypothesis = misheard(&mut random, &reference, rate, 0);
            (reference[0], reference[length - 1]) = (0x10FFFF, 9999);
            check(&mut aligner, &reference, &hypothesis);
        }
    }
}

#[test]
fn paths_along_the_edge_of_the_band() {
    let (mut random, mut aligner) = (ChaCha8Rng::seed_from_u64(2), Aligner::default());
    let shared = text(&mut random, 700, 5000);
    for shift in (1..=6).flat_map(|halves| halves * 32 - 1..=halves * 32 + 1) {
        let (early, late) =
            ([vec![7777; shift], shared.clone()], [shared.clone(), vec![8888; shift]]);
        check(&mut aligner, &early.concat(), &late.concat());
        check(&mut aligner, &late.concat(), &early.concat());
    }
}

#[test]
fn long_pairs_that_are_cut_in_two() {
    let (mut random, mut aligner) = (ChaCha8Rng::seed_from_u64(3), Aligner::default());
    for case in 0..24 {
        let length = random.random_range(2100..4600);
        let reference = text(&mut random, length, [2, 30, 5000][case % 3]);
        let hypothesis =
            misheard(&mut random, &reference, [0.002, 0.1, 0.4, 1.0][case % 4], case % 5);
        check(&mut aligner, &reference, &hypothesis);
    }
}

#[test]
fn loops_and_lopsided_pairs() {
    let (mut random, mut aligner) = (ChaCha8Rng::seed_from_u64(4), Aligner::default());
    let speech = text(&mut random, 3000, 500);
    let looped = [&speech[..900], &speech[900..903].repeat(1200)].concat();
    let (long, same) = (text(&mut random, 30_000, 50), [vec![1; 2500], vec![2]].concat());
    let pairs = [
        (&speech[..], &looped[..]),
        (&long, &speech[..200]),
        (&long, &speech[..9]),
        (&same, &looped),
    ];
    for (one, other) in pairs {
        check(&mut aligner, one, other);
        check(&mut aligner, other, one);
    }
}

#[test]
fn a_long_text_of_distinct_words() {
    let reference: Vec<Symbol> = (0..130_000).collect();
    let hypothesis: Vec<Symbol> =
        reference.iter().map(|&w| if w % 100 == 7 { w + 130_000 } else { w }).collect();
    assert_eq!(align(&mut Aligner::default(), &reference, &hypothesis).counts(), [1300, 0, 0]);
}

#[test]
fn endless_work_can_be_cancelled() {
    let (reference, hypothesis) = (vec![1; 5000], vec![2; 5000]);
    let work = || loop {
        align(&mut Aligner::default(), &reference, &hypothesis);
    };
    assert_eq!(threads::run_cancellable(usize::MAX, work, || Err("stop")), Err::<(), _>("stop"));
}
