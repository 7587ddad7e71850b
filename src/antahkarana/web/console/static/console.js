"use strict";

const POLL_MILLISECONDS = 5000;
const MOST_CHECKED = 100;
const GONE = "No longer waiting";
const signingIn = location.pathname === "/console/sign-in";

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !window.confirm(question)) event.preventDefault();
  else if (!signingIn && event.target.method === "post") keepTyped(event.target);
});

// What a form held stays in this tab until the next page that isn't the sign-in page. If the
// sign-in had expired, that page puts it back. Nothing is sent again by itself.
function keepTyped(form) {
  const values = Object.fromEntries(new FormData(form));
  delete values.csrf;
  sessionStorage.setItem("typed", JSON.stringify({ action: form.getAttribute("action"), values }));
}

function restoreTyped() {
  const typed = JSON.parse(sessionStorage.getItem("typed"));
  sessionStorage.removeItem("typed");
  if (!document.getElementById("unsent")) return;
  const address = new URL(location);
  address.searchParams.delete("unsent");
  history.replaceState(null, "", address);
  // Several lines of a profile can share an address, and then differ in their `quote`.
  const form = typed && [...document.forms].find(
    (each) => each.getAttribute("action") === typed.action && each.elements.quote?.value === typed.values.quote,
  );
  for (const field of form?.elements ?? []) {
    const value = typed.values[field.name];
    if (value === undefined || field.tagName === "BUTTON") continue;
    if (field.type === "checkbox") field.checked = field.value === value;
    else if (field.value !== value) {
      field.value = value;
      field.closest("details")?.setAttribute("open", "");
    }
  }
}

if (!signingIn) restoreTyped();

// The button says when a yes is for other values than those that were proposed.
function labelApproveButton(form) {
  const fields = [...form.querySelectorAll("[data-proposed]")];
  const edited = fields.some((field) => field.value !== field.dataset.proposed);
  form.querySelector("button.approve").textContent = edited ? "Approve with changes" : "Approve";
}

document.querySelectorAll("form.answer").forEach(labelApproveButton);
document.addEventListener("input", (event) => {
  const form = event.target.closest("form.answer");
  if (form) labelApproveButton(form);
});

// New asks are added at the end, and no card is removed, so that no button moves under a pointer
// and nothing that has been typed is lost.
async function mergeInbox(fresh) {
  const list = document.getElementById("asks");
  const missing = [];
  for (const card of list.querySelectorAll("article")) {
    const now = fresh.getElementById(card.id);
    if (now) {
      mark(card, now.dataset.state === card.dataset.state ? "" : "Changed: open the run");
      card.querySelector(".times").replaceWith(now.querySelector(".times"));
    } else if (card.querySelector(".news").textContent !== GONE) missing.push(card);
  }
  while (missing.length) await markAnswered(missing.splice(0, MOST_CHECKED));
  for (const card of fresh.querySelectorAll("#asks article")) {
    if (document.getElementById(card.id)) continue;
    list.querySelector(".empty")?.remove();
    list.append(card);
  }
  for (const id of ["total", "pager"]) {
    const [shown, latest] = [document.getElementById(id), fresh.getElementById(id)];
    if (shown.innerHTML !== latest.innerHTML) shown.replaceChildren(...latest.childNodes);
  }
  document.title = fresh.title;
}

function mark(card, news) {
  card.classList.toggle("stale", news !== "");
  card.querySelector(".news").textContent = news;
}

// A card that is not on the fresh page may only have moved to another, so the server is asked.
async function markAnswered(cards) {
  const idOf = (card) => card.id.slice("ask-".length);
  const query = new URLSearchParams(cards.map((card) => ["ask", idOf(card)]));
  const waiting = await (await load(`/console/waiting?${query}`)).json();
  for (const card of cards) if (!waiting.includes(idOf(card))) mark(card, GONE);
}

async function load(address) {
  const reply = await fetch(address);
  if (!reply.ok || reply.redirected) throw new Error(`${address} gave no page.`, { cause: reply });
  return reply;
}

async function refreshInbox() {
  try {
    const page = await (await load(location.href)).text();
    await mergeInbox(new DOMParser().parseFromString(page, "text/html"));
  } catch (error) {
    const why = error.cause?.redirected ? "Your sign-in has expired." : "New asks can't be loaded.";
    document.getElementById("total").textContent = `${why} Reload the page.`;
  }
  setTimeout(refreshInbox, POLL_MILLISECONDS);
}

if (document.getElementById("asks")) setTimeout(refreshInbox, POLL_MILLISECONDS);
