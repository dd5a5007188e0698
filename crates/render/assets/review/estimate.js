// The estimate so far. The server words its figures; this places them.

// The scale shrinks only by halves, or intervals would not be seen to narrow.
let scaleEnd = 0;

function drawEstimate(estimate) {
  byId("estimate").hidden = !estimate;
  if (!estimate) return;
  byId("estimate-title").textContent = estimate.title;
  byId("gap").textContent = estimate.gap ?? "";

  const highest = Math.max(0.01, ...estimate.rates.map(({ rate, ci95 }) => ci95?.[1] ?? rate));
  if (highest > scaleEnd || highest < scaleEnd / 2) scaleEnd = highest * 1.1;
  const along = (rate) => `${(100 * Math.max(0, rate)) / scaleEnd}%`;

  // Rows are kept from one estimate to the next, so that their lines move.
  const rows = byId("rates");
  if (rows.children.length !== 3 * estimate.rates.length) {
    const span = (className, ...children) => element("span", { className }, ...children);
    const row = (_, index) => [span("note", `${index + 1}`), span("track", span("interval"), span("point")), span("figure")];
    rows.replaceChildren(...estimate.rates.flatMap(row));
  }
  estimate.rates.forEach(({ rate, ci95, text }, index) => {
    const [interval, point] = rows.children[3 * index + 1].children;
    const [low, high] = ci95 ?? [rate, rate];
    Object.assign(interval.style, { left: along(low), width: along(high - Math.max(0, low)) });
    point.style.left = along(rate);
    rows.children[3 * index + 2].textContent = text;
  });
}
