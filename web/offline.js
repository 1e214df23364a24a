// The service worker, which keeps one whole build for use without a network.

// scripts/web fills these in: each file with its SHA-256, and a digest of them all. A new build thus changes this file,
// which is how a browser learns of it.
const FILES = JSON.parse('@FILES@');
const BUILD = "@BUILD@";

// Several copies may share one server, in folders of their own.
const PREFIX = `fieldtrial ${registration.scope} `;
const CACHE = PREFIX + BUILD;

// The browser's cache spares a second download, unless it holds a file of an earlier build. The page itself goes
// unchecked, since a school's filter may add to it.
async function fetchOurs(name) {
  if (name === "index.html") {
    const page = await fetch("./", { cache: "reload" });
    return page.ok ? page : Promise.reject(new Error(`the server answered ${page.status}`));
  }
  const integrity = `sha256-${FILES[name]}`;
  return fetch(name, { integrity, cache: "force-cache" }).catch(() => fetch(name, { integrity, cache: "reload" }));
}

async function keepThisBuild() {
  const cache = await caches.open(CACHE);
  await Promise.all(Object.keys(FILES).map(async (name) => cache.put(name, await fetchOurs(name))));
  // A page that is open has all its files already.
  await skipWaiting();
}

async function dropEarlierBuilds() {
  const earlier = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(earlier.map((name) => caches.delete(name)));
}

addEventListener("install", (event) => event.waitUntil(keepThisBuild()));
addEventListener("activate", (event) => event.waitUntil(dropEarlierBuilds()));
addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const name = (origin + pathname).slice(registration.scope.length) || "index.html";
  if (Object.hasOwn(FILES, name)) {
    event.respondWith(caches.match(name, { cacheName: CACHE }).then((kept) => kept ?? fetch(event.request)));
  }
});
