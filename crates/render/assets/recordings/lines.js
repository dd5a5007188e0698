// A recording's lines: the reference's and each engine's text in the form to show, with its hits.

function withHits(form, hits, about) {
  hits.sort((a, b) => a.from - b.from);
  const hitAt = [];
  for (const hit of hits) for (let step = hit.from; step < hit.to; step++) hitAt[step] = hit;
  return { ...form, ...about, hits, hitAt, nodes: [] };
}

function engineLine(engine, r, result, view) {
  const [written, diff] = [writtenForm(result.text), diffForm(result)];
  const isSought = view.finding && view.engines.includes(engine);
  const found = isSought ? view.finding.hits(result, view.parts) : [];
  const isWritten = (view.isAsWritten && result.text !== null) || untranscribed.has(r);
  const [form, other] = isWritten ? [written, diff] : [diff, written];
  const matches = searchHits(form.steps, view.patterns);
  const isNew = (hit) => !matches.some(({ from, to }) => from < hit.to && hit.from < to);
  const elsewhere = searchHits(other.steps, view.patterns).map((hit) => carry(hit, other, form));
  const hits = [...found.map((hit) => (isWritten ? carry(hit, diff, written) : hit)), ...matches, ...elsewhere.filter(isNew)];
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
