const { crops } = data;
const ground = Object.assign(new Image(), { src: data.ground.image });
const level = () => $("threshold").valueAsNumber;
const passing = () => crops.filter((crop) => crop.level >= level()).length;
let selected = 0;

function when({ frame, time }) {
  if (time === null) return `frame ${frame}`;
  return `${Math.floor(time / 60)}:${(time % 60).toFixed(1).padStart(4, "0")}`;
}

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

const cards = crops.map((crop, index) => {
  const card = add($("crops"), "div", { className: "crop", role: "option" });
  const frame = add(card, "div");
  add(frame, "img", { src: crop.image, alt: crop.label, loading: "lazy" });
  const { style } = add(frame, "i");
  style.width = `${(100 * crop.width) / crop.side}%`;
  style.height = `${(100 * crop.height) / crop.side}%`;
  card.title = `${crop.score.toFixed(1)} ${crop.label}\n${when(crop)} ${crop.file}`;
  add(card, "p", { textContent: card.title });
  card.onclick = () => select(index);
  return card;
});

function drawCounts() {
  const canvas = $("counts");
  const context = freshContext(canvas);
  const counts = data.counts[level()];
  const most = Math.max(1, ...data.counts[0]);
  const [left, top, bottom] = [28, 8, canvas.clientHeight - 36];
  const width = canvas.clientWidth - left;
  context.fillStyle = "#22252d";
  context.fillRect(left, top, width, bottom - top);
  context.fillStyle = "#ffd43b";
  counts.forEach((count, bin) => {
    const [from, to] = [bin, bin + 1].map((edge) => Math.round((edge * width) / counts.length));
    context.fillRect(left + from, bottom, Math.max(to - from, 1), ((top - bottom) * count) / most);
  });
  context.fillStyle = "#a3aab8";
  context.fillText(most, 0, top + 6);
  context.fillText(0, 0, bottom);
  const last = data.ticks.length - 1;
  data.ticks.forEach((tick, index) => {
    const x = left + (width * index) / Math.max(last, 1);
    context.textAlign = index === 0 ? "left" : index === last ? "right" : "center";
    context.fillText(when(tick), x, bottom + 15);
    if (tick.file !== data.ticks[index - 1]?.file) context.fillText(tick.file, x, bottom + 31, width / 6);
  });
}

function drawMap() {
  const canvas = $("map");
  const [rows, columns] = data.ground.shape;
  const zoom = Math.min(canvas.clientHeight / rows, innerWidth / 2 / columns);
  canvas.style.width = `${zoom * columns}px`;
  const context = freshContext(canvas);
  context.globalAlpha = 0.55;
  context.drawImage(ground, 0, 0, zoom * columns, zoom * rows);
  context.fillStyle = "#ffd43b";
  for (const [x, y, own] of data.points) {
    if (own >= level()) context.fillRect(zoom * (x + 0.5) - 1, zoom * (y + 0.5) - 1, 2, 2);
  }
}

function select(index) {
  cards[selected]?.setAttribute("aria-selected", "false");
  selected = clamp(index, 0, Math.max(passing() - 1, 0));
  cards[selected]?.setAttribute("aria-selected", "true");
  cards[selected]?.scrollIntoView({ block: "nearest" });
  const tally = (verdict) => cards.filter((card) => card.dataset.verdict === verdict).length;
  $("status").textContent =
    `${data.totals[level()]} detections, ${tally("accepted")} accepted, ${tally("rejected")} rejected`;
}

function judge(verdict) {
  if (!cards[selected]) return;
  cards[selected].dataset.verdict = verdict;
  unsaved = true;
  select(selected + (verdict ? 1 : 0));
}

function refresh() {
  const score = data.thresholds[level()];
  const probability = 1 / (1 + Math.exp(-score));
  $("least").textContent = `score ${score.toFixed(2)}, probability ${probability.toFixed(3)}`;
  cards.forEach((card, index) => (card.hidden = crops[index].level < level()));
  drawMap();
  drawCounts();
  select(selected);
}

const perRow = () => getComputedStyle($("crops")).gridTemplateColumns.split(" ").length;
if (crops.length < data.totals[0]) {
  $("sample").textContent = `The ${crops.length} crops are spread evenly from the best to the worst`;
}
$("threshold").max = data.thresholds.length - 1;
$("threshold").oninput = window.onresize = refresh;
$("download").onclick = () => {
  const verdicts = crops.map((crop, index) => [crop, cards[index].dataset.verdict]);
  const judged = verdicts.filter(([, verdict]) => verdict);
  download("reviewed.csv", judged.map(([crop, verdict]) => ({ ...crop, reject: verdict === "rejected" })));
};
onKeys({
  a: () => judge("accepted"),
  r: () => judge("rejected"),
  u: () => judge(""),
  ArrowLeft: () => select(selected - 1),
  ArrowRight: () => select(selected + 1),
  ArrowUp: () => select(selected - perRow()),
  ArrowDown: () => select(selected + perRow()),
  Home: () => select(0),
  End: () => select(crops.length),
});
await ground.decode();
refresh();
