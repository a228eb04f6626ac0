// The server, as one customer sees it.
const ROOT = new URL("..", import.meta.url);

// A browser may deny storage to a frame. The chat then works, and a guest's is forgotten on reload.
export function stored(key, value) {
  try {
    if (value === undefined) return JSON.parse(localStorage.getItem(`support-chat:${key}`));
    localStorage.setItem(`support-chat:${key}`, JSON.stringify(value));
  } catch {}
  return null;
}

/** Whose token it says it is. That only picks the saved thread: the server checks the token on every call. */
export function holderOf(token) {
  try {
    const { role, sub } = JSON.parse(atob(token.split(".")[1].replaceAll("-", "+").replaceAll("_", "/")));
    return `${role}:${sub}`;
  } catch {
    return "nobody";
  }
}

export async function call({ token, signal }, path, body) {
  const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
  const response = await fetch(new URL(path, ROOT), { method: body ? "POST" : "GET", headers, body: JSON.stringify(body), signal });
  if (response.ok) return response;
  const { detail } = await response.json().catch(() => ({}));
  throw Object.assign(new Error(detail), { status: response.status });
}

export const json = async (...request) => (await call(...request)).json();

/** Yields each state of a streamed run. EventSource cannot POST or send a token. */
export async function* states(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let [rest, event] = ["", ""];
  for (let chunk; !(chunk = await reader.read()).done; ) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop();
    for (const line of lines) {
      if (line.startsWith("event:")) event = line.slice(6).trim();
      if (event === "error") throw Object.assign(new Error("The run failed"), { status: 500 });
      if (event === "values" && line.startsWith("data:")) yield JSON.parse(line.slice(5));
    }
  }
}
