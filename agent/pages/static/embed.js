// Adds the chat to a shop's page: <script src="https://HOST/pages/embed.js" data-token="TOKEN" defer></script>
(() => {
  const script = document.currentScript;
  const chat = new URL("../chat?embedded", script.src);
  let token = script.dataset.token || null;

  const frame = Object.assign(document.createElement("iframe"), { title: "Support chat" });
  const button = document.createElement("button");
  const floating = "position:fixed;right:16px;z-index:2147483000;border:0;box-shadow:0 6px 28px #0004;";
  frame.style.cssText = `${floating}bottom:76px;width:min(400px,100vw - 32px);height:min(640px,100dvh - 92px);border-radius:16px`;
  button.style.cssText = `${floating}bottom:16px;padding:14px 22px;border-radius:24px;background:#0b6b5d;color:#fff;font:600 16px/20px system-ui,sans-serif;cursor:pointer`;

  function show(open) {
    if (open && !frame.src) frame.src = chat; // a visitor who never opens it costs the server nothing
    frame.style.display = open ? "block" : "none";
    button.textContent = open ? "Close chat" : "Chat with us";
    button.ariaExpanded = open;
  }
  button.onclick = () => show(button.ariaExpanded !== "true");

  // The token goes from window to window, so it is in no address and no log.
  const sendToken = () => frame.src && frame.contentWindow.postMessage({ token }, chat.origin);
  addEventListener("message", ({ source, origin, data }) => {
    if (source !== frame.contentWindow || origin !== chat.origin) return;
    if (data === "ready") sendToken();
    if (data === "expired") dispatchEvent(new Event("support-chat:expired"));
    if (data === "close") show(false), button.focus();
  });
  window.supportChat = { setToken: (fresh) => ((token = fresh || null), void sendToken()) };

  show(false);
  document.body.append(button, frame);
})();
