const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
let unsaved = false;
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());

// Both pages write the same columns, so that their files can be joined.
const COLUMNS = ["file", "frame", "x", "y", "width", "height", "label", "reject"];

function cell(value) {
  if (typeof value === "number") return String(Number(value.toFixed(3)));
  if (typeof value === "boolean") return String(value);
  const guard = new RegExp("^" + data.formulaStart).test(value) ? "'" : "";
  return `"${guard}${value.replaceAll('"', '""')}"`;
}

function download(name, boxes) {
  const lines = [COLUMNS, ...boxes.map((box) => COLUMNS.map((column) => cell(box[column])))];
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([lines.join("\n") + "\n"], { type: "text/csv" }));
  link.download = name;
  link.click();
  unsaved = false;
}

function onKeys(actions) {
  addEventListener("keydown", (event) => {
    const action = actions[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    const typing = event.target.type === "text";
    if (!action || typing || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  });
}

// Clears a canvas, with one unit to a CSS pixel and as sharp as the screen.
function freshContext(canvas) {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = "12px system-ui, sans-serif";
  return context;
}
