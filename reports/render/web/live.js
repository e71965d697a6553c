// Keeps a page up to date. It changes only what differs, so that the reader's
// focus, place and open details stay.
"use strict";

const source = location.origin + document.currentScript.dataset.from;
const pauseMs = 2500;
const patienceMs = 15000;
const main = document.querySelector("main");
const stale = document.getElementById("stale");
let shownAt = new Date();

// What makes a node the same one after an update.
function identity(node) {
  const name = node.id || (node.nodeName === "TR" ? node.cells[0].firstChild?.textContent : "");
  return `${node.nodeName} ${name ?? ""}`;
}

function updateAttributes(shown, fresh) {
  for (const name of new Set([...shown.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === shown.getAttribute(name)) continue;
    if (value === null) shown.removeAttribute(name);
    else shown.setAttribute(name, value);
  }
}

function update(shown, fresh) {
  if (shown.isEqualNode(fresh)) return;
  if (shown.nodeType !== Node.ELEMENT_NODE) {
    shown.nodeValue = fresh.nodeValue;
    return;
  }
  updateAttributes(shown, fresh);
  const spare = new Map();
  for (const node of shown.childNodes) {
    if (!spare.has(identity(node))) spare.set(identity(node), []);
    spare.get(identity(node)).push(node);
  }
  const wanted = [...fresh.childNodes].map((node) => {
    const same = spare.get(identity(node))?.shift();
    if (same) update(same, node);
    return same ?? node;
  });
  for (const node of [...spare.values()].flat()) node.remove();
  let place = shown.firstChild;
  for (const node of wanted) {
    if (node === place) place = place.nextSibling;
    else shown.insertBefore(node, place);
  }
}

// What stands for an element that had to be made anew.
function successor(element) {
  if (element.isConnected) return element;
  if (element.matches("summary")) return document.getElementById(element.parentElement?.id)?.firstChild;
  return [...main.querySelectorAll("a")].find(({ href }) => href === element.href);
}

// A row that moves loses its focus, and in another table its open details too.
function show(page) {
  const focused = document.activeElement;
  const unfolded = [...main.querySelectorAll("details[id][open]")].map(({ id }) => id);
  update(main, page.querySelector("main"));
  for (const id of unfolded) document.getElementById(id)?.setAttribute("open", "");
  if (document.activeElement !== focused) successor(focused)?.focus({ preventScroll: true });
  document.title = page.title;
  shownAt = new Date();
}

// Returns why the page is not up to date, or nothing.
async function refresh() {
  const reply = await fetch(source, { redirect: "manual", signal: AbortSignal.timeout(patienceMs) });
  const selection = getSelection();
  if (!selection.isCollapsed && selection.containsNode(main, true)) return "Paused while text is selected.";
  if (reply.type === "opaqueredirect") return location.reload();
  const page = new DOMParser().parseFromString(await reply.text(), "text/html");
  if (!(reply.ok || reply.status === 404) || !page.querySelector(".site ~ main")) {
    return `The server answers with error ${reply.status}.`;
  }
  return show(page);
}

const visible = () => new Promise((resume) => {
  if (document.hidden) document.addEventListener("visibilitychange", resume, { once: true });
  else resume();
});

async function keepUpdating() {
  for (;;) {
    await new Promise((resume) => setTimeout(resume, pauseMs));
    await visible();
    const why = await refresh().catch(() => "The server does not answer.");
    const text = why ? `${why} This is the page as of ${shownAt.toLocaleString()}.` : "";
    if (stale.textContent !== text) stale.textContent = text;
  }
}

keepUpdating();
