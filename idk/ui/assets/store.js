// The browser's own database, one for each path of a host. It holds the desk's parts by name, and a "head": their
// list, the events that they lack, and the one tab that may write.
const ROOT = new URL("../..", performance.getEntriesByType("resource").find(({ name }) => name.includes("/static/js/"))?.name ?? location);
const NAME = `idk-lab ${ROOT.pathname}`;
const TAB = crypto.getRandomValues(new Uint32Array(4)).join();
let database;

function openDatabase() {
  return (database ??= new Promise((resolve, reject) => {
    const request = indexedDB.open(NAME, 1);
    request.onupgradeneeded = () => request.result.createObjectStore("desk");
    request.onsuccess = () => {
      request.result.onclose = () => (database = undefined);
      resolve(request.result);
    };
    request.onerror = () => reject(request.error);
    setTimeout(() => reject(new Error("The database does not answer.")), 10000);
  }));
}

// Run `work(shelf, head)` as one transaction, which happens wholly or not at all.
async function transact(work) {
  const transaction = (await openDatabase()).transaction("desk", "readwrite");
  const shelf = transaction.objectStore("desk");
  return new Promise((resolve, reject) => {
    let result;
    shelf.get("head").onsuccess = ({ target }) => {
      try {
        result = work(shelf, target.result);
      } catch (error) {
        reject(error);
        transaction.abort();
      }
    };
    transaction.oncomplete = () => resolve(result);
    transaction.onabort = () => reject(transaction.error);
  });
}

const listed = (value) => (Array.isArray(value) ? value : []);

// Read everything, and become the tab that writes. A part that is missing comes as null.
const claimStore = () =>
  transact((shelf, head) => {
    const parts = {};
    if (head !== undefined && !Array.isArray(head?.manifest)) parts.head = null;
    for (const name of listed(head?.manifest).map(String)) {
      shelf.get(name).onsuccess = ({ target }) => (parts[name] = typeof target.result === "string" ? target.result : null);
    }
    shelf.put({ manifest: [], ...head, owner: TAB }, "head");
    return { ...head, parts };
  });

// False if another tab has taken over. `renewed` names parts to write even if they seem to be there.
const writeStore = (head, parts, renewed) =>
  transact((shelf, old) => {
    if (old && old.owner !== TAB) return false;
    const there = listed(old?.manifest);
    for (const name of there) if (!(name in parts)) shelf.delete(name);
    for (const name in parts) if (renewed.has(name) || !there.includes(name)) shelf.put(parts[name], name);
    shelf.put({ ...head, manifest: Object.keys(parts), owner: TAB }, "head");
    return true;
  });

const clearStore = () =>
  transact((shelf) => {
    shelf.clear();
    shelf.put({ manifest: [], owner: TAB }, "head");
  });

// The server waits for the desk only if this cookie says that there is one.
function markKept(kept) {
  document.cookie = `idk-lab=kept; path=${ROOT.pathname}; max-age=${kept ? 3e7 : 0}; samesite=lax`;
}
