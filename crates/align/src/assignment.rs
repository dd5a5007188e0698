//! Pairing rows with columns for the greatest total gain, by the Hungarian method.

use crate::threads;

/// The pairs of a row and a column, by row. Each of the fewer is in one.
pub fn best_pairs(gains: &[Vec<i64>]) -> Vec<(usize, usize)> {
    let (rows, columns) = (gains.len(), gains.first().map_or(0, Vec::len));
    let mut pairs = match rows <= columns {
        true => cheapest(rows, columns, |row, column| -gains[row][column]),
        false => {
            let pairs = cheapest(columns, rows, |column, row| -gains[row][column]);
            pairs.into_iter().map(|(column, row)| (row, column)).collect()
        }
    };
    pairs.sort_unstable();
    pairs
}

/// Adds the rows one by one, each along the cheapest path to a free column. The prices keep every
/// step of such a path from being negative.
fn cheapest(
    rows: usize,
    columns: usize,
    cost: impl Fn(usize, usize) -> i64,
) -> Vec<(usize, usize)> {
    let (mut row_prices, mut column_prices) = (vec![0; rows], vec![0; columns]);
    let mut row_of: Vec<Option<usize>> = vec![None; columns];
    for added in 0..rows {
        threads::stop_if_cancelled();
        let (mut lengths, mut before) = (vec![i64::MAX; columns], vec![None; columns]);
        let (mut open, mut closed) = (Vec::from_iter(0..columns), Vec::new());
        let (mut row, mut through, mut length) = (added, None, 0);
        let mut column = loop {
            for &column in &open {
                let via = length + cost(row, column) - row_prices[row] - column_prices[column];
                if via < lengths[column] {
                    (lengths[column], before[column]) = (via, through);
                }
            }
            // Of columns that tie, a free one ends the search.
            let key = |&at: &usize| (lengths[open[at]], row_of[open[at]].is_some());
            let nearest = (0..open.len()).min_by_key(key).expect("rows are the fewer");
            let column = open.remove(nearest);
            length = lengths[column];
            let Some(holder) = row_of[column] else { break column };
            closed.push((holder, column));
            (row, through) = (holder, Some(column));
        };
        row_prices[added] += length;
        for (row, column) in closed {
            row_prices[row] += length - lengths[column];
            column_prices[column] -= length - lengths[column];
        }
        while let Some(previous) = before[column] {
            row_of[column] = row_of[previous];
            column = previous;
        }
        row_of[column] = Some(added);
    }
    row_of.iter().enumerate().filter_map(|(column, &row)| Some((row?, column))).collect()
}
