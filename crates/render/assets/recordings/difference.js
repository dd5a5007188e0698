// How far engines' transcripts are from each other, whatever the reference says.

function editDistance(one, other) {
  const row = Array.from({ length: other.length + 1 }, (_, length) => length);
  for (const word of one) {
    let diagonal = row[0]++;
    for (let at = 1; at < row.length; at++) {
      const best = Math.min(row[at] + 1, row[at - 1] + 1, diagonal + (word === other[at - 1] ? 0 : 1));
      diagonal = row[at];
      row[at] = best;
    }
  }
  return row.at(-1);
}

// By paragraph, an engine's words as the diff has them, or their characters where those are scored.
function unitsOf(result, r) {
  const form = untranscribed.has(r) ? writtenForm(result.text) : diffForm(result);
  return form.cuts.map((_, paragraph) => {
    const steps = stepsIn(form, paragraph);
    const text = sideText(form.isDiff ? steps : steps.map(bareWord), 1);
    return index.metric === "CER" ? [...text.replaceAll(" ", "")] : text.split(" ").filter(Boolean);
  });
}

// The distance and the length of some pairs of paragraphs. Vast ones are compared by their starts.
function distanceOf(pairs) {
  const most = 4 * Math.sqrt(MOST_PAIRS);
  const kept = pairs.map((pair) => pair.map((units) => units.slice(0, most)));
  return [sum(kept, (pair) => editDistance(...pair)), sum(kept, ([one, other]) => Math.max(one.length, other.length))];
}

// Among the chosen engines or, where one is chosen, between it and each other one.
function differenceOf({ results }, r, engines) {
  const answered = (engines.length > 1 ? engines : index.engines).filter(({ number }) => results[number].text !== null);
  const units = answered.map(({ number }) => unitsOf(results[number], r));
  const pairs = answered.flatMap((one, a) =>
    answered.flatMap((other, b) => {
      const counts = a < b && (engines.includes(one) || engines.includes(other));
      return counts ? units[a].map((own, paragraph) => [own, units[b][paragraph]]) : [];
    }),
  );
  const [distance, length] = distanceOf(pairs);
  return { distance, share: distance / Math.max(length, 1) };
}

const scanDifferences = scanner();
function differencesOf(engines) {
  return scanDifferences(engines.map(({ number }) => number).join(), (texts, r) => differenceOf(texts, r, engines));
}
