// The map of a long recording: a lane for each engine, as high as its errors in each paragraph.

// A bar is at its full height where this share of the words is wrong.
const FULL_BAR = 0.6;
// One slip in a paragraph of two words should not tower over a bad passage.
const FEWEST_WORDS_IN_BAR = 12;

function errorShares({ diff }) {
  return diff.cuts.map((_, paragraph) => {
    const steps = stepsIn(diff, paragraph);
    return steps.filter(isError).length / Math.max(steps.length, FEWEST_WORDS_IN_BAR);
  });
}

// With no reference there are no errors, so the lanes show where each engine stands alone.
function differenceShares(lines, r) {
  const units = lines.map(({ result }) => unitsOf(result, r));
  const answered = units.filter((_, line) => lines[line].result.text !== null);
  return units.map((own) =>
    own.map((words, paragraph) => {
      const others = answered.filter((other) => other !== own);
      const [distance, length] = distanceOf(others.map((other) => [words, other[paragraph]]));
      return distance / Math.max(length, FEWEST_WORDS_IN_BAR);
    }),
  );
}

function drawMapLane(line, shares, count, jump) {
  const bars = (heights, className) => {
    const d = heights.map((height, at) => (height ? `M${at} 1v${-Math.min(1, height).toFixed(2)}h1V1z` : "")).join("");
    return shape("path", { d, class: className });
  };
  const marked = [];
  for (const { from, to } of line.hits) {
    for (let at = paragraphAt(line, from), last = paragraphAt(line, to - 1); at <= last; at++) marked[at] = 1;
  }
  const lane = shape("svg", { viewBox: `0 0 ${count} 1`, preserveAspectRatio: "none" }, bars(marked, "marked"), bars(shares.map((share) => share / FULL_BAR), "errors"));
  lane.onclick = ({ clientX }) => {
    const { left, width } = lane.getBoundingClientRect();
    const paragraph = Math.min(count - 1, Math.floor(((clientX - left) / width) * count));
    // A mark is thinner than a finger, so a click beside one goes to it.
    const near = Object.keys(marked).map(Number).filter((at) => (Math.abs(at - paragraph) * width) / count < 6);
    jump(near.sort((a, b) => Math.abs(a - paragraph) - Math.abs(b - paragraph))[0] ?? paragraph, line);
  };
  return lane;
}

// Gives the map, and the function that moves its cursor to a paragraph.
function drawMap(lines, r, paragraphs, jump) {
  const [count, engines] = [paragraphs.length, lines.filter(({ engine }) => engine)];
  const shares = untranscribed.has(r) ? differenceShares(engines, r) : engines.map(errorShares);
  const cursor = element("i");
  const ariaLabel = untranscribed.has(r) ? "Map of where the engines differ" : "Map of the errors";
  const track = element("div", { className: "track", role: "slider", tabIndex: 0, ariaLabel, ariaValueMin: 1, ariaValueMax: count });
  track.append(...engines.map((line, lane) => drawMapLane(line, shares[lane], count, jump)), cursor);
  track.onkeydown = (event) => {
    const [now, leap] = [track.ariaValueNow - 1, Math.ceil(count / 10)];
    const to = { ArrowLeft: now - 1, ArrowRight: now + 1, ArrowUp: now - 1, ArrowDown: now + 1, PageUp: now - leap, PageDown: now + leap, Home: 0, End: count - 1 }[event.key];
    if (to === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    jump(Math.max(0, Math.min(count - 1, to)));
  };
  const names = element("div", { className: "names" }, ...engines.map(({ name }) => element("bdi", {}, name)));
  const moveCursor = (paragraph) => {
    const [seconds] = paragraphs[paragraph];
    cursor.style.left = `${(100 * (paragraph + 0.5)) / count}%`;
    track.ariaValueNow = paragraph + 1;
    track.ariaValueText = `Paragraph ${paragraph + 1} of ${count}${seconds === null ? "" : `, at ${clockOf(100 * seconds)}`}`;
  };
  return [element("div", { className: "map" }, names, track), moveCursor];
}
