// Loads the program, and passes on to it what happens to the page.

import { connect, giveUp, loadKeptFiles, takeFile } from "./browser.js";
import instantiate, * as program from "./fieldtrial.js";

// scripts/web fills this in. A server need not say how long a file is.
const PACKED_BYTES = Number("@PACKED_BYTES@");

// The program is stored under gzip, so that it is small on a server that compresses nothing.
async function fetchProgram() {
  const response = await fetch("fieldtrial.packed");
  if (!response.ok) {
    throw new Error(`the server answered ${response.status} for fieldtrial.packed`);
  }
  const bar = document.querySelector("progress");
  const megabytes = (bytes) => (bytes / 1e6).toFixed(1);
  let arrived = 0;
  const counter = new TransformStream({
    transform(piece, onward) {
      arrived += piece.length;
      bar.value = arrived / PACKED_BYTES;
      document.getElementById("words").textContent = `Loading: ${megabytes(arrived)} of ${megabytes(PACKED_BYTES)} MB`;
      onward.enqueue(piece);
    },
  });
  const unpacked = response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
  return new Response(unpacked, { headers: { "Content-Type": "application/wasm" } });
}

function openTheLink() {
  if (location.hash.length > 1) {
    program.openLink(location.hash);
  }
}

function keepTheWork() {
  if (program.keepNow() && document.hidden) {
    setTimeout(keepTheWork, 100);
  }
}

// A scene may come with the file of materials that it names, so all are made readable. The last is opened.
async function takeDrop(event) {
  event.preventDefault();
  event.stopPropagation();
  const names = await Promise.all([...event.dataTransfer.files].map(takeFile));
  const name = names.findLast((name) => name);
  if (name) {
    program.openFile(name);
  }
}

async function start() {
  if (!globalThis.WebAssembly || !globalThis.DecompressionStream) {
    throw new Error("this browser is too old. It needs Chrome or Edge 102, Firefox 114 or Safari 16.4");
  }
  await instantiate({ module_or_path: await fetchProgram() });
  document.getElementById("words").textContent = "Starting…";
  connect(program);
  await loadKeptFiles();
  const asked = new URLSearchParams(location.search);
  if (asked.has("controls")) {
    globalThis.controls = () => JSON.parse(program.controls());
  }
  await program.start(asked.get("device") ?? "auto", asked.has("controls"));
  openTheLink();
  document.getElementById("cover").hidden = true;
  document.querySelector("canvas").focus();

  addEventListener("hashchange", openTheLink);
  addEventListener("pagehide", keepTheWork);
  document.addEventListener("visibilitychange", () => document.hidden && keepTheWork());
  // eframe would pass a finger's press on twice, and the first time without saying that it is a finger's.
  addEventListener("pointerdown", (event) => event.pointerType === "touch" && event.stopPropagation(), { capture: true });
  addEventListener("dragover", (event) => event.preventDefault(), { capture: true });
  addEventListener("drop", takeDrop, { capture: true });
  // Only now, so that its copy of the program comes from the browser's cache, and not over the network again.
  navigator.serviceWorker?.register("offline.js").catch(console.warn);
}

start().catch((why) => giveUp(`fieldtrial could not start: ${why.message ?? why}`));
