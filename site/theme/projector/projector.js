// The projector shows one figure or lab over the page. It does not move the
// element, so a lab carries on where it was. A figure's <desc> has a line for
// each step after its first, and data-step marks what the step draws.
controls.project = exhibit => {
  "use strict";
  if (document.querySelector(".projected")) return;
  const root = document.documentElement, top = scrollY, session = new AbortController();
  const before = document.activeElement, ownTabIndex = exhibit.hasAttribute("tabindex");
  const on = (type, listener) => addEventListener(type, listener, { signal: session.signal });
  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const bar = element("div", { className: "projector" });
  const keys = { Escape: close };
  let show;

  const behind = [];
  for (let e = exhibit; e !== document.body; e = e.parentElement) {
    behind.push(...[...e.parentElement.children].filter(other => other !== e && !other.inert && !other.matches("dialog")));
  }

  function cover(covered) {
    for (const e of behind) e.inert = covered;
    exhibit.classList.toggle("projected", covered);
  }

  // Leaving the browser's full screen resizes the window, so the place in the
  // page is found again only after that.
  async function close() {
    session.abort();
    if (document.fullscreenElement) await document.exitFullscreen().catch(() => {});
    show?.(0);
    bar.remove();
    cover(false);
    if (!ownTabIndex) exhibit.removeAttribute("tabindex");
    (before === document.body ? exhibit.querySelector(".enlarge") : before).focus({ preventScroll: true });
    scrollTo(0, top);
  }

  const svg = exhibit.querySelector(":scope > .scroll > svg");
  const lines = svg?.querySelector("desc").textContent.split("\n") ?? [];
  if (svg?.hasAttribute("viewBox")) svg.style.setProperty("--ratio", svg.viewBox.baseVal.width / svg.viewBox.baseVal.height);
  if (lines.length > 1) {
    const last = lines.length - 1, count = element("span"), words = element("p", { role: "status" });
    let now;
    // Step 0 is the whole figure. It comes before the first and after the last.
    show = step => {
      now = (step + lines.length) % lines.length;
      for (const part of svg.querySelectorAll("[data-step]")) {
        part.setAttribute("class", now ? ["past", "now", "future"][Math.sign(part.dataset.step - now) + 1] : "");
      }
      count.textContent = now ? `${now} / ${last}` : "All";
      words.textContent = now ? lines[now] : "Step through it with the arrows.";
      svg.querySelector(".now")?.scrollIntoView({ block: "nearest", inline: "center" });
    };
    const back = () => show(now - 1), forward = () => show(now + 1);
    Object.assign(keys, {
      ArrowLeft: back, PageUp: back, ArrowRight: forward, PageDown: forward, " ": forward, Home: () => show(1), End: () => show(0),
    });
    bar.append(words, controls.button("back", "Step back", back), count, controls.button("forward", "Step forward", forward));
    show(0);
  }
  bar.append(controls.button("close", "Leave full screen", close));
  exhibit.prepend(bar);
  cover(true);
  if (!ownTabIndex) exhibit.tabIndex = -1;
  exhibit.focus();

  on("keydown", event => {
    if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
    if (event.key === " " && event.target.matches("button")) return;
    event.preventDefault();
    keys[event.key]();
  });
  // A link to another part of this page needs the page back.
  on("hashchange", () => close().then(() => document.querySelector(":target")?.scrollIntoView()));
  on("fullscreenchange", () => { if (!document.fullscreenElement) close(); });
  // Where the browser has no full screen to give, the window will do.
  root.requestFullscreen?.().then(() => { if (session.signal.aborted) document.exitFullscreen(); }, () => {});
};
