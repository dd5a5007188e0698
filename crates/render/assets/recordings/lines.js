// A recording's lines: the reference's and each engine's text in the form to show, with its hits.

function withHits(form, hits, about) {
  hits.sort((a, b) => a.from - b.from);
  const hitAt = [];
  for (const hit of hits) for (let step = hit.from; step < hit.to; step++) hitAt[step] = hit;
  return { ...form, ...about, hits, hitAt, nodes: [] };
}

// Search hits that only the other form has, such as 330000 where the words are shown.
function onlyInOther(matches, form, other, patterns) {
  const [shown, hidden] = [[matches, form], [searchHits(other.steps, patterns), other]].map(([hits, source]) => {
    const byParagraph = [];
    for (const hit of hits) (byParagraph[paragraphAt(source, hit.from)] ??= []).push(hit);
    return byParagraph;
  });
  return hidden.flatMap((hits, paragraph) => {
    const known = shown[paragraph] ?? [];
    const isNew = (hit) => !known.some(({ from, to }) => from < hit.to && hit.from < to);
    return hits.length > known.length ? hits.map((hit) => carry(hit, other, form)).filter(isNew) : [];
  });
}

function engineLine(engine, r, result, view) {
  const [written, diff] = [writtenForm(result.text), diffForm(result)];
  const isSought = view.finding && view.engines.includes(engine);
  const found = isSought ? view.finding.hits(result, view.parts) : [];
  const isWritten = (view.isAsWritten && result.text !== null) || untranscribed.has(r);
  const [form, other] = isWritten ? [written, diff] : [diff, written];
  const matches = searchHits(form.steps, view.patterns);
  const own = found.map((hit) => (isWritten ? carry(hit, diff, written) : hit));
  const hits = [...own, ...matches, ...onlyInOther(matches, form, other, view.patterns)];
  return withHits(form, hits, { name: engine.name, engine, result, diff, amount: isSought ? amountIn(result, view) : null });
}

function linesOf(r, { reference, results }, engines, view) {
  const said = writtenForm(reference);
  const first = withHits(said, searchHits(said.steps, view.patterns), { name: "Reference" });
  const lines = [first, ...engines.map((engine) => engineLine(engine, r, results[engine.number], view))];
  const dir = directionOf(wholeText(reference) || results.map(({ text }) => wholeText(text)).join(" "));
  for (const line of lines) line.dir = dir;
  inReadingOrder(lines, (line) => line.hits).forEach(({ hit }, place) => (hit.place = place));
  return lines;
}

// Paragraph by paragraph, and line by line within each.
function inReadingOrder(lines, hitsOf) {
  const all = lines.flatMap((line) => hitsOf(line).map((hit) => ({ line, hit, paragraph: hit.paragraph ?? paragraphAt(line, hit.from) })));
  return all.sort((a, b) => a.paragraph - b.paragraph);
}
