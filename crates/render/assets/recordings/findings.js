// What a count stands for: its places in one engine's result, and how much they add to it.

const KINDS_OF_ERROR = {
  substitutions: ([said, wrote]) => said && wrote,
  deletions: ([, wrote]) => !wrote,
  insertions: ([said]) => !said,
};

function errorsWhere(passes) {
  return (result, parts) =>
    diffForm(result).steps.flatMap((step, from) => (isError(step) && passes(step, parts, result) ? [{ from, to: from + 1 }] : []));
}

// A character may be inserted in a word that the diff shows as substituted.
function errorsOfKind(kind) {
  return (result) => {
    const own = errorsWhere(KINDS_OF_ERROR[kind])(result);
    return own.length || !result.amounts?.[kind] ? own : errorsWhere(() => true)(result);
  };
}

// `wrote` is set only for a term or number that the tables list as written otherwise.
function placesOfKind(...kinds) {
  return ({ places = [] }, parts) => {
    const [said, wrote, not] = [parts.get("term") ?? parts.get("said"), parts.get("wrote"), parts.getAll("not")];
    const fits = ([kind, , , own, instead]) =>
      kinds.includes(kind) &&
      (said === null || own === said) &&
      (wrote === null || instead === wrote) &&
      (!not.length || (typeof instead === "string" && !not.includes(instead)));
    return places.filter(fits).map(([, from, to]) => ({ from, to }));
  };
}

// The errors that start after `word` words of the reference, if they are these.
function suspectIn(result, parts) {
  const { steps } = diffForm(result);
  const [word, wanted] = [+parts.get("word"), [parts.get("said"), parts.get("wrote")]];
  for (let from = 0, before = 0; from < steps.length && before <= word; before += sideOf(steps[from++], 0) ? 1 : 0) {
    for (let to = from + 1; before === word && to <= steps.length; to++) {
      const sides = SIDES.map((side) => sideText(steps.slice(from, to), side));
      if (!sides.every((text, side) => wanted[side]?.startsWith(text))) break;
      if (sides.every((text, side) => text === wanted[side])) return isError(steps[from]) ? [{ from, to }] : [];
    }
  }
  return [];
}

const isConfusion = ([said, wrote], parts, { text }) => text !== null && said === parts.get("said") && wrote === parts.get("wrote");
const incidentsIn = ({ incidents = [] }, parts) => incidents.filter(([kind, text]) => kind === parts.get("find") && (parts.get("error") ?? text) === text);
const incident = (unit, notice) => ({ unit, notice, hits: () => [], counted: incidentsIn });
const TERMS_SAID = ["term-exact", "term-spoken", "term-missed"];
const NUMBERS_LOST = ["number-wrong", "number-missing"];

// `unit` is what is counted, with "#" where its plural takes an s.
const FINDINGS = {
  errors: { unit: "error#", hits: errorsWhere(() => true), amounts: Object.keys(KINDS_OF_ERROR) },
  substitutions: { unit: "substitution#", hits: errorsOfKind("substitutions") },
  deletions: { unit: "deletion#", hits: errorsOfKind("deletions") },
  insertions: { unit: "insertion#", hits: errorsOfKind("insertions") },
  confusion: { unit: "time#", hits: errorsWhere(isConfusion) },
  suspect: { unit: "engine# against the reference", hits: suspectIn },
  terms: { unit: "term# said", hits: placesOfKind(...TERMS_SAID) },
  "terms-exact": { unit: "term# written exactly", hits: placesOfKind("term-exact") },
  "terms-spoken": { unit: "term# written as spoken", hits: placesOfKind("term-spoken") },
  "terms-missed": { unit: "missed term#", hits: placesOfKind("term-missed") },
  "terms-false": { unit: "false alarm#", hits: placesOfKind("term-false") },
  numbers: { unit: "number# said", hits: placesOfKind("number-right", ...NUMBERS_LOST) },
  "numbers-right": { unit: "right number#", hits: placesOfKind("number-right") },
  "numbers-wrong": { unit: "wrong number#", hits: placesOfKind("number-wrong") },
  "numbers-missing": { unit: "missing number#", hits: placesOfKind("number-missing") },
  "numbers-invented": { unit: "invented number#", hits: placesOfKind("number-invented") },
  "number-errors": { unit: "error# in numbers", hits: placesOfKind(...NUMBERS_LOST, "number-invented") },
  loops: { unit: "word# inserted where there is a loop", hits: placesOfKind("loop") },
  invented: {
    unit: "word# invented on silence",
    hits: (result) => (result.amounts?.invented === undefined ? [] : [{ from: 0, to: diffForm(result).steps.length }]),
  },
  dropped: { unit: `${index.lostUnit}# lost in dropped passages`, hits: placesOfKind("dropped") },
  "cut-ends": {
    unit: `${index.lostUnit}# lost at the end`,
    hits: (result, parts) => (result.amounts?.["cut-ends"] ? placesOfKind("dropped")(result, parts).slice(-1) : []),
  },
  entities: { unit: "place# with an error", hits: placesOfKind("entity") },
  failures: incident("failed attempt#", "Failed attempt"),
  changed: incident("repeat# with another text", "A repeat gave"),
  "missed-turns": incident("missed turn#", "Never ended the turn"),
  "cut-offs": incident("cut-off#", "Cut the caller off"),
};

// Null where the result has nothing to do with the finding.
function amountIn(result, { finding, parts }) {
  const names = finding.amounts ?? [parts.get("find")];
  if (result.amounts?.[names[0]] !== undefined) {
    const amount = sum(names, (name) => result.amounts[name]);
    return amount || !(names[0] in KINDS_OF_ERROR) ? amount : null;
  }
  return (finding.counted ?? finding.hits)(result, parts).length || null;
}

const scanAmounts = scanner();
function amountsOf(view) {
  const key = JSON.stringify([...FINDING_PARTS, "engine"].map((name) => view.parts.getAll(name)));
  return scanAmounts(key, (texts) => amountOf(texts, view));
}

function amountOf({ results }, view) {
  const amounts = view.engines.map(({ number }) => amountIn(results[number], view));
  return amounts.some((amount) => amount !== null) ? sum(amounts, Number) : null;
}

const counted = (amount, unit) => `${amount} ${unit.replace("#", amount === 1 ? "" : "s")}`;

// "said → written: 34 times", and then `where`.
function describeFinding({ finding, parts, engines }, amount, where) {
  const quoted = (text) => element("bdi", { className: "quoted" }, text || "∅");
  const [said, wrote] = [parts.get("term") ?? parts.get("said") ?? parts.get("error"), parts.get("wrote")];
  const subject = [
    ...(said === null ? [] : [quoted(said)]),
    ...(wrote === null ? [] : [" → ", quoted(wrote)]),
    ...(parts.has("not") ? [" in other spellings"] : []),
  ];
  const names = engines.map(({ name }) => name).join(", ");
  const who = parts.has("engine") ? [element("bdi", {}, names), subject.length ? ", " : ""] : [];
  const lead = [...who, ...subject];
  return [...lead, lead.length ? ": " : "", element("b", {}, counted(amount, finding.unit)), ` in ${where}.`];
}
