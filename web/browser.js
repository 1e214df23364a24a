// What the page does for the program. src/browser.rs says what each of those functions is for.

const DATABASE = "fieldtrial";
const STORE = "files";
// A browser must hold all of a file in memory, twice over.
const MAX_FILE_MB = 200;

// The program's own functions, once it has loaded.
let program;

export function connect(loaded) {
  program = loaded;
}

export function description() {
  return navigator.userAgent;
}

export function address() {
  return location.origin + location.pathname;
}

export function download(name, bytes) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  // A browser may first ask the user where to put it.
  setTimeout(() => URL.revokeObjectURL(link.href), 600_000);
}

function answerTo(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

let database;
let hasWarnedOfStorage = false;

// Hands the program what was kept on earlier visits. A browser that keeps nothing is told of at the first write.
export async function loadKeptFiles() {
  try {
    const opening = indexedDB.open(DATABASE, 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE, { keyPath: "path" });
    database = await answerTo(opening);
    const files = await answerTo(database.transaction(STORE).objectStore(STORE).getAll());
    files.forEach(({ path, bytes }) => program.holdFile(path, bytes));
  } catch (why) {
    console.warn("nothing can be kept between visits:", why);
  }
}

function warnOfStorage() {
  if (!hasWarnedOfStorage) {
    hasWarnedOfStorage = true;
    const words = "This browser has no room for your work, or is set to keep none. Save it as a file before you leave.";
    // The program is in the middle of a frame.
    setTimeout(() => program.complain(words));
  }
}

export function keepFile(path, bytes) {
  try {
    const writing = database.transaction(STORE, "readwrite");
    writing.onabort = warnOfStorage;
    // `bytes` is a view of all the program's memory, which would be stored with it.
    writing.objectStore(STORE).put({ path, bytes: bytes.slice() });
    // At once, in case the page is ending.
    writing.commit();
  } catch {
    warnOfStorage();
  }
}

// Lets the program read a file of the user's. Gives its name, or nothing after saying why not.
export async function takeFile(file) {
  try {
    if (file.size > MAX_FILE_MB * 1e6) {
      throw new Error(`it is too large: a browser can open at most ${MAX_FILE_MB} MB`);
    }
    program.holdFile(file.name, new Uint8Array(await file.arrayBuffer()));
    return file.name;
  } catch (why) {
    program.complain(`cannot read ${file.name}: ${why.message}`);
  }
}

export function pickFile() {
  const input = document.createElement("input");
  input.type = "file";
  return new Promise((resolve) => {
    input.onchange = () => resolve(input.files[0] && takeFile(input.files[0]));
    input.oncancel = () => resolve();
    input.click();
  });
}

// A timer would be slowed to once a minute in a hidden tab, and a batch with it.
const turns = new MessageChannel();
const waiting = [];
turns.port1.onmessage = () => waiting.shift()();

export function nextTask() {
  return new Promise((resolve) => {
    waiting.push(resolve);
    turns.port2.postMessage(null);
  });
}

export function newCanvas() {
  document.querySelector("canvas")?.remove();
  const canvas = document.body.appendChild(document.createElement("canvas"));
  canvas.addEventListener("webglcontextlost", () => canvas.isConnected && program.loseCanvas());
  return canvas;
}

export function isFullScreen() {
  return document.fullscreenEnabled ? Boolean(document.fullscreenElement) : undefined;
}

export function setFullScreen(isWanted) {
  (isWanted ? document.documentElement.requestFullscreen() : document.exitFullscreen()).catch(console.warn);
}

export function giveUp(why) {
  const cover = document.getElementById("cover");
  cover.hidden = false;
  cover.querySelector("progress").hidden = true;
  document.getElementById("words").textContent = why;
  const button = cover.querySelector("button");
  button.hidden = false;
  button.onclick = () => location.reload();
}
