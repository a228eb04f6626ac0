// Builds the chat's elements. Strings only ever become text nodes, never markup.
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

function link(address, label) {
  if (!/^https?:\/\//i.test(address ?? "")) return label;
  return element("a", { href: address, target: "_blank", rel: "noopener noreferrer" }, label);
}

const withLinks = (text) => text.split(/(https?:\/\/[^\s<>"]*[^\s<>".,;:!?)])/).map((part, i) => (i % 2 ? link(part, part) : part));

export function drawMessage({ type, name, content, additional_kwargs }) {
  const { cards = [], sources = [] } = additional_kwargs?.ui ?? {};
  const [kind, speaker] = type === "human" ? ["customer", "You"] : name === "staff" ? ["staff", "Our team"] : ["bot", "Assistant"];
  // A reply's text stands alone for plain clients. Here, cards and sources take over some of its lines.
  const drawnBelow = (line) =>
    cards.some((card) => card.shipments.some(({ url }) => url && line.endsWith(`(${url})`))) ||
    sources.some(({ title }) => line === `Source: ${title}`);
  const text = content.split("\n").filter((line) => !drawnBelow(line)).join("\n").trim();
  return element(
    "div",
    { className: `message ${kind}` },
    element("span", { className: kind === "staff" ? "speaker" : "unseen" }, speaker),
    element("p", { className: "bubble", dir: "auto" }, ...(kind === "customer" ? [text] : withLinks(text))),
    ...cards.map(drawCard),
    ...sources.map(({ title }) => element("span", { className: "tag" }, `Source: ${title}`)),
  );
}

function drawCard({ order_id, status, items, shipments, placed_at, eta, delivered_at }) {
  const day = (date) => (date ? new Date(`${date}T12:00`).toLocaleDateString([], { day: "numeric", month: "short" }) : "");
  const reached = ["processing", "shipped", "delivered"].indexOf(status);
  const stages = [
    `Ordered\n${day(placed_at)}`,
    reached > 0 ? "Shipped" : "Not shipped yet",
    reached === 2 ? `Delivered\n${day(delivered_at)}` : eta ? `Expected\n${day(eta)}` : "Delivery",
  ];
  return element(
    "div",
    { className: "card" },
    element("h2", {}, `Order ${order_id}`, element("span", { className: "tag" }, status)),
    element("p", {}, items),
    reached >= 0 && element("ol", {}, ...stages.map((stage, i) => element("li", { className: i <= reached ? "done" : "" }, stage))),
    ...shipments.map(({ carrier, tracking_number, url }) =>
      element("p", {}, `${carrier ?? "Carrier"} `, link(url, tracking_number ?? (url && "tracking page"))),
    ),
  );
}

export function describeTurn(text, { history: { route, summary }, decisions: { intent } }) {
  const facts = {
    Route: route,
    "Decided by": intent.accepted ? intent.provider : "unsure",
    Confidence: intent.confidence == null ? "none" : `${Math.round(intent.confidence * 100)}%`,
    Time: `${summary.ms.toFixed(summary.ms < 10 ? 1 : 0)} ms`,
    Cost: summary.cost_usd == null ? "unknown" : `$${Number(summary.cost_usd.toPrecision(2))}`,
  };
  return { text, facts };
}

export function drawTurn({ text, facts }) {
  const pairs = Object.entries(facts).map(([name, value]) => element("div", {}, element("dt", {}, name), element("dd", {}, value)));
  return element("li", {}, element("p", {}, text), element("dl", {}, ...pairs));
}
