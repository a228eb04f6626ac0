import { call, holderOf, json, states, stored } from "./api.js";
import { describeTurn, drawMessage, drawTurn, element } from "./draw.js";

const POLL_MS = 3000;
const WHO = { open: "Waiting for a person from our team", with_staff: "You're talking to our team" };
const $ = (id) => document.getElementById(id);
const embedded = parent !== window && location.search === "?embedded";
const tellShop = (word) => embedded && parent.postMessage(word, "*");

// One customer's conversation. A change of customer replaces it and aborts its calls, so nothing crosses over.
let chat;

/** `who` holds a customer's `token`, the demo's `customer`, or neither for a guest. */
function open(who) {
  const key = who.token ? holderOf(who.token) : who.customer ? `demo:${who.customer}` : "guest";
  if (chat && chat.key !== key) $("text").value = "";
  chat?.stop.abort();
  const stop = new AbortController();
  chat = { ...who, who, key, stop, signal: stop.signal, seen: new Set(), turns: [], stale: true, ...stored(key) };
  for (const id of ["log", "choices", "problem"]) $(id).replaceChildren();
  if ($("demo")) $("demo").hidden = !who.customer;
  for (const group of document.querySelectorAll("[data-customer]")) group.hidden = group.dataset.customer !== who.customer;
  showTurns();
  setBusy(true);
  poll(chat);
}

function restart() {
  stored(chat.key, { thread: null });
  open(chat.who);
}

async function poll(mine) {
  if (mine.signal.aborted) return;
  try {
    if (!mine.sending && !mine.expired && (mine.stale || !document.hidden)) {
      if (mine.stale) await catchUp(mine);
      const query = mine.customer ? `?customer=${encodeURIComponent(mine.customer)}` : "";
      const news = await json(mine, `chat/news${mine.thread ? `/${mine.thread}` : ""}${query}`);
      if (!mine.sending) show(news.messages);
      mine.ticket = news.ticket;
      const who = WHO[news.ticket] ?? "Automated assistant";
      if ($("who").textContent !== who) $("who").textContent = who;
      if (mine.offline) $("problem").textContent = "";
      mine.offline = false;
    }
  } catch (error) {
    mine.offline = true;
    fail(mine, error, "We can't reach support just now. Trying again…");
  }
  setTimeout(poll, POLL_MS, mine);
}

/** Reads the thread: after a load, and after a broken stream, whose run may have gone on without us. */
async function catchUp(mine) {
  if (mine.key === "guest") {
    mine.token ??= stored("guest-token") || (await json(mine, "chat/guest", {})).token;
    stored("guest-token", mine.token);
  } else if (mine.token && mine.thread === undefined) {
    // On a new device, a customer carries on where they were.
    const newest = { metadata: { page: "chat" }, limit: 1, sort_by: "updated_at", sort_order: "desc" };
    mine.thread = (await json(mine, "threads/search", newest))[0]?.thread_id;
  }
  const thread = mine.thread ? await json(mine, `threads/${mine.thread}`) : {};
  show(thread.values?.messages ?? []);
  mine.stale = thread.status === "busy";
  setBusy(mine.stale);
}

async function send(text) {
  const mine = chat;
  if (!text.trim() || $("send").disabled) return;
  if ($("text").value === text) $("text").value = "";
  if ($("choices").contains(document.activeElement)) $("scroller").focus(); // the button is about to go
  for (const id of ["choices", "problem"]) $(id).replaceChildren();
  mine.sending = true;
  mine.unsent = $("log").appendChild(drawMessage({ type: "human", content: text }));
  setBusy(true);
  try {
    mine.thread ??= (await json(mine, "threads", { metadata: { page: "chat" } })).thread_id;
    stored(mine.key, { thread: mine.thread, turns: mine.turns });
    const run = { assistant_id: "support", input: { messages: [{ role: "user", content: text }] }, stream_mode: ["values"] };
    if (mine.customer) run.context = { customer_id: mine.customer };
    let state;
    for await (state of states(await call(mine, `threads/${mine.thread}/runs/stream`, run))) show(state.messages);
    if (mine.customer) {
      mine.turns.unshift(describeTurn(state.messages.findLast(({ type }) => type === "human").content, state));
      stored(mine.key, { thread: mine.thread, turns: mine.turns });
      showTurns();
    }
    setBusy(false);
  } catch (error) {
    if (mine.signal.aborted) return;
    // Never sent again by itself: a repeated "yes" could answer a question that the customer has not seen.
    if (mine.unsent) $("text").value ||= text;
    mine.unsent?.remove();
    mine.stale = true;
    fail(mine, error, mine.unsent ? "Your message may not have reached us. Please try again." : "Sorry, something went wrong. Please try again.");
  }
  mine.sending = mine.unsent = null;
}

function fail(mine, error, otherwise) {
  if (mine.signal.aborted) return;
  if (error.status === 401 && mine.key === "guest") {
    stored("guest-token", null);
    stored("guest", null);
    Object.assign(mine, { token: null, thread: null, stale: true });
  } else if (error.status === 401) {
    mine.expired = true;
    otherwise = "Your sign-in has expired. Reload the page to carry on.";
    tellShop("expired");
  } else if (error.status === 404 && mine.thread) {
    return restart(); // the thread was erased
  }
  const problem = ([429, 503].includes(error.status) && error.message) || otherwise;
  if ($("problem").textContent !== problem) $("problem").textContent = problem;
  $("waiting").hidden = true;
}

function show(messages) {
  let question;
  for (const message of messages.filter(({ id }) => !chat.seen.has(id))) {
    chat.seen.add(message.id);
    const drawn = drawMessage(message);
    if (message.type === "human") {
      if (chat.unsent?.textContent === drawn.textContent) question = chat.unsent;
      else chat.unsent?.remove(), (question = $("log").appendChild(drawn));
      chat.unsent = null;
    } else if (message.id.startsWith("notice-") && question) {
      question.before(drawn); // a thread gets news with the customer's next message, but the news came first
    } else {
      $("log").append(drawn);
      question = null;
    }
    if (!message.id.startsWith("notice-") || message.name === "staff") {
      const buttons = message.additional_kwargs?.ui?.buttons ?? [];
      $("choices").replaceChildren(...buttons.map((label) => element("button", {}, label)));
    }
    scrollDown();
  }
}

function setBusy(busy) {
  $("send").disabled = busy;
  $("waiting").hidden = !busy;
  scrollDown();
}

const scrollDown = () => requestAnimationFrame(() => ($("scroller").scrollTop = $("scroller").scrollHeight));
const showTurns = () => $("turns")?.replaceChildren(...chat.turns.map(drawTurn));

$("composer").onsubmit = (event) => (event.preventDefault(), send($("text").value));
$("text").onkeydown = (event) => {
  if (event.key === "Enter" && !event.shiftKey && !event.isComposing) $("composer").onsubmit(event);
};
$("restart").onclick = () => {
  if (chat && (!chat.ticket || confirm("You won't see our team's reply in a new chat. Start one anyway?"))) restart();
};
addEventListener("click", ({ target }) => target.matches(".chips button") && (send(target.textContent), scrollTo(0, 0)));
addEventListener("keydown", ({ key }) => key === "Escape" && tellShop("close"));

const picker = $("customer");
if (picker) {
  picker.value = stored("picked") ?? picker.value;
  picker.onchange = () => (stored("picked", picker.value), open({ customer: picker.value }));
}
const signIn = (token) => open(token ? { token } : { customer: picker?.value });
if (embedded) {
  addEventListener("message", ({ source, data }) => {
    if (source !== parent || data?.token === undefined || (chat && (chat.who.token ?? null) === data.token)) return;
    if (!data.token || holderOf(data.token) !== chat?.key) return signIn(data.token);
    Object.assign(chat, { token: data.token, who: { token: data.token }, expired: false, offline: true }); // only renewed
  });
  tellShop("ready");
} else {
  signIn();
}
