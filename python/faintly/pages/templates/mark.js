const view = $("view");
const picture = document.createElement("canvas");
const boxes = []; // Their edges, with (0, 0) at the first pixel's corner.
let shown, zoom, origin, drag;
let pointer = { x: 0, y: 0 };

async function unpack(frame) {
  const packed = Uint8Array.from(atob(frame.pixels), (letter) => letter.charCodeAt(0));
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const values = new Uint16Array(bytes.length / 2);
  for (let i = 0; i < values.length; i++) values[i] = bytes[i] | (bytes[values.length + i] << 8);
  const sorted = values.slice().sort();
  const at = (share) => sorted[Math.round(share * (sorted.length - 1))];
  return { frame, values, levels: [at(0), at(0.002), at(0.9995), at(1)] };
}

// A slider's middle spans the bulk of the values, so that a few hot pixels do not flatten it.
function levelOf(slider) {
  const stops = [0, 0.2, 0.8, 1];
  const part = slider.value < 0.2 ? 0 : slider.value < 0.8 ? 1 : 2;
  const share = (slider.value - stops[part]) / (stops[part + 1] - stops[part]);
  return shown.levels[part] + share * (shown.levels[part + 1] - shown.levels[part]);
}

function stretch() {
  const black = levelOf($("black"));
  const gain = 255 / (levelOf($("white")) - black || 1);
  const image = new ImageData(shown.frame.width, shown.frame.height);
  const { data: rgba } = image;
  for (let i = 0; i < shown.values.length; i++) {
    rgba[4 * i] = rgba[4 * i + 1] = rgba[4 * i + 2] = (shown.values[i] - black) * gain;
    rgba[4 * i + 3] = 255;
  }
  Object.assign(picture, { width: image.width, height: image.height });
  picture.getContext("2d").putImageData(image, 0, 0);
  draw();
}

function draw() {
  const context = freshContext(view);
  context.imageSmoothingEnabled = zoom < 1;
  context.drawImage(picture, origin.x, origin.y, zoom * picture.width, zoom * picture.height);
  context.strokeStyle = context.fillStyle = "#ffd43b";
  for (const box of [...boxes, drag?.box].filter((each) => each?.frame === shown.frame)) {
    const [left, top] = [origin.x + zoom * box.left, origin.y + zoom * box.top];
    context.strokeRect(left, top, zoom * box.width, zoom * box.height);
    context.fillText(box.label, left, top - 4);
  }
  $("status").textContent = `${boxes.length} marked`;
  $("place").textContent = `${shown.frame.file} frame ${shown.frame.frame}`;
}

function fit() {
  const { width, height } = shown.frame;
  zoom = Math.min(view.clientWidth / width, view.clientHeight / height);
  origin = { x: (view.clientWidth - zoom * width) / 2, y: (view.clientHeight - zoom * height) / 2 };
}

function magnify(factor, about = { x: view.clientWidth / 2, y: view.clientHeight / 2 }) {
  factor = clamp(zoom * factor, 0.05, 100) / zoom;
  zoom *= factor;
  origin = { x: about.x + (origin.x - about.x) * factor, y: about.y + (origin.y - about.y) * factor };
  draw();
}

async function show(index) {
  $("frame").value = index;
  const next = await unpack(data.frames[$("frame").value]);
  if (next.frame !== data.frames[$("frame").value]) return; // A later step overtook this one.
  const resized = next.frame.width !== shown?.frame.width || next.frame.height !== shown.frame.height;
  shown = next;
  if (resized) fit();
  stretch();
}

const onScreen = (event) => ({ x: event.offsetX, y: event.offsetY });
const inFrame = (point) => ({
  x: clamp((point.x - origin.x) / zoom, 0, shown.frame.width),
  y: clamp((point.y - origin.y) / zoom, 0, shown.frame.height),
});

function removeLast(matches) {
  const index = boxes.findLastIndex((box) => box.frame === shown.frame && matches(box));
  if (index < 0) return;
  boxes.splice(index, 1);
  unsaved = true;
  draw();
}

function removeUnderPointer() {
  const { x, y } = inFrame(pointer);
  removeLast(({ left, top, width, height }) =>
    x >= left && x <= left + width && y >= top && y <= top + height);
}

$("frame").max = data.frames.length - 1;
await show(0);

view.onpointerdown = (event) => {
  document.activeElement.blur();
  view.setPointerCapture(event.pointerId);
  pointer = onScreen(event);
  drag = { start: inFrame(pointer), pans: event.shiftKey || event.button !== 0 };
};
view.onpointermove = (event) => {
  const before = pointer;
  pointer = onScreen(event);
  if (!drag) return;
  if (drag.pans) {
    origin = { x: origin.x + pointer.x - before.x, y: origin.y + pointer.y - before.y };
  } else {
    const [from, to] = [drag.start, inFrame(pointer)];
    drag.box = {
      frame: shown.frame, label: $("label").value.trim() || "object",
      left: Math.min(from.x, to.x), top: Math.min(from.y, to.y),
      width: Math.abs(to.x - from.x), height: Math.abs(to.y - from.y),
    };
  }
  draw();
};
view.onpointerup = () => {
  if (drag?.box?.width >= 1 && drag.box.height >= 1) {
    boxes.push(drag.box);
    unsaved = true;
  }
  drag = undefined;
  draw();
};
view.oncontextmenu = (event) => event.preventDefault();
view.onwheel = (event) => {
  event.preventDefault();
  magnify(event.deltaY < 0 ? 1.25 : 0.8, onScreen(event));
};
new ResizeObserver(() => (fit(), draw())).observe(view);
$("frame").oninput = () => show($("frame").value);
$("black").oninput = $("white").oninput = stretch;
$("download").onclick = () =>
  download("examples.csv", boxes.map((box) => ({
    ...box, file: box.frame.file, frame: box.frame.frame, reject: false,
    x: box.left + box.width / 2 - 0.5, y: box.top + box.height / 2 - 0.5,
  })));
onKeys({
  ArrowLeft: () => show($("frame").valueAsNumber - 1),
  ArrowRight: () => show($("frame").valueAsNumber + 1),
  "+": () => magnify(1.25),
  "=": () => magnify(1.25),
  "-": () => magnify(0.8),
  0: () => (fit(), draw()),
  Delete: removeUnderPointer,
  Backspace: removeUnderPointer,
  u: () => removeLast(() => true),
});
