//! Numbers that are right, wrong, missing and invented.

use std::mem::take;

use asrmark_text::compare::Counts;

use super::{BySystem, Found, Inputs, Plan};
use crate::*;

/// Where neither side has a number, there are figures only if they are asked for beside others.
pub(super) fn judge(
    inputs: &Inputs,
    plan: &Plan,
    found: &mut [Found],
    engines: &mut [Engine],
) -> Option<BySystem> {
    let any = found.iter().flat_map(|it| &it.numbers).any(|counts| *counts != Counts::default());
    let is_asked = inputs.choice.names(Metric::Numbers) && inputs.choice.alone().is_none();
    let judge = |(engine, found): (&mut Engine, &mut Found)| {
        let errors = inputs.pool(&found.numbers);
        engine.numbers = Some(Numbers {
            right: errors.reference - errors.substitutions - errors.deletions,
            total: errors.reference,
            invented: errors.insertions,
            errors,
            examples: take(&mut found.number_errors),
        });
        Ok(take(&mut found.numbers))
    };
    (plan.numbers && (any || is_asked)).then(|| engines.iter_mut().zip(found).map(judge).collect())
}
