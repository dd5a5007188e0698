// A call's speakers as a timeline: a lane for each, with times in hundredths of a second.

const SPEAKER_COLOURS = 6;
const LANES_SHOWN_AT_FIRST = 40;

function clockOf(hundredths) {
  const seconds = Math.round(hundredths / 100);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

function drawTurns(turns, className, top, bottom) {
  const d = turns.map(([start, end]) => `M${start} ${top}H${end}V${bottom}H${start}z`).join("");
  return shape("path", { d, class: className });
}

function seekTo({ currentTarget, clientX }, length) {
  const { left, width } = currentTarget.getBoundingClientRect();
  const player = currentTarget.closest(".recording").querySelector("audio");
  if (player) player.currentTime = ((clientX - left) / width) * (length / 100);
}

// `behind` is the reference's speaker whom an engine's lane should follow.
function drawLane(label, { turns }, colour, length, behind) {
  const spoken = turns.reduce((total, [start, end]) => total + end - start, 0);
  const shapes = behind
    ? [drawTurns(behind.turns, "said", 0, 10), drawTurns(turns, "turns", 2, 8)]
    : [drawTurns(turns, "turns", 2, 8)];
  const attributes = { viewBox: `0 0 ${length} 10`, preserveAspectRatio: "none", class: colour, role: "img" };
  const lane = shape("svg", attributes, ...shapes);
  lane.ariaLabel = `Speaks for ${clockOf(spoken)}`;
  lane.onclick = (event) => seekTo(event, length);
  const name = element("span", {}, ...label);
  name.title = name.textContent;
  return [name, lane];
}

function drawSpeakers({ reference, engines }, r, chosen) {
  const ends = [reference, ...engines].flat().map(({ turns }) => turns.at(-1)?.[1] ?? 0);
  const length = Math.max(1, 100 * (index.seconds[r] ?? 0), ...ends);
  const named = ({ name }) => element("bdi", {}, name);
  const colourOf = (speaker) => `s${speaker % SPEAKER_COLOURS}`;
  const drawHeard = (lane) => {
    const partner = reference[lane.partner];
    return partner
      ? drawLane([named(lane), " as ", named(partner)], lane, colourOf(lane.partner), length, partner)
      : drawLane([named(lane), ", extra"], lane, "extra", length);
  };
  const drawEngine = (engine) => {
    const lanes = engines[engine.number];
    const missed = reference.filter((_, speaker) => !lanes.some(({ partner }) => partner === speaker));
    const rows = [
      ...lanes.flatMap(drawHeard),
      ...missed.flatMap((lane) => drawLane([named(lane), ", missed"], { turns: [] }, "extra", length, lane)),
    ];
    const none = element("p", { className: "note" }, "No speakers with times");
    return [element("b", {}, named(engine)), ...(lanes.length ? rows : [none])];
  };
  const ticks = [0, 1, 2, 3, 4].map((quarter) => element("span", {}, clockOf((length * quarter) / 4)));
  const lanes = element(
    "div",
    { className: "lanes" },
    element("div", { className: "clock" }, ...ticks),
    element("b", {}, "Reference"),
    ...reference.flatMap((lane, speaker) => drawLane([named(lane)], lane, colourOf(speaker), length)),
    ...chosen.flatMap(drawEngine),
  );
  const key = element("p", { className: "note" }, "The pale band behind an engine’s speaker is when their partner in the reference spoke.");
  const open = lanes.querySelectorAll("svg").length <= LANES_SHOWN_AT_FIRST || chosen.length === 1;
  return element("details", { className: "speakers", open }, element("summary", {}, "Timeline of the speakers"), lanes, key);
}
