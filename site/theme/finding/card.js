// A symbol's card, shown while a link to it has the pointer or the focus.
{
  const card = Object.assign(element("div"), { className: "card", id: "page:card", popover: "manual" });
  card.setAttribute("role", "tooltip");
  const mostUsers = 8;
  let wanted, anchor, timer; // the link that should have the card, and the one that has

  function symbolLink(target) {
    const link = target.closest?.("main a[href*='#L']");
    return link?.href.startsWith?.(siteTop) && !link.closest(".namesake, .label, .explained") ? link : null;
  }

  // symbolOf goes by a link's address and its text, since a line may declare
  // several things. Only in prose may the text be something other than a name.
  function symbolOf(link, symbols) {
    const href = link.href.slice(siteTop.length), text = link.textContent;
    const there = symbols.filter(s => s.href === href);
    if (link.closest("pre")) return there.find(s => s.short === text);
    return there.find(s => s.name === text) ?? (there.length === 1 ? there[0] : null);
  }

  function row(label, ...children) { return element("p", element("b", label), element("span", ...children)); }

  function fill(symbol, symbols) {
    const paragraphs = symbol.text.split("\n\n").filter(Boolean).map(text => element(/^\s/.test(text) ? "pre" : "p", text));
    const foot = element("footer");
    if (symbol.section) {
      const [href, title, page] = symbol.section;
      foot.append(row("Explained in", linkTo(href, title === page ? title : `${page}: ${title}`)));
    }
    const users = symbol.users.map(i => symbols[i]).sort((a, b) => (b.pkg === symbol.pkg) - (a.pkg === symbol.pkg));
    const links = list => list.map(u =>
      Object.assign(linkTo(u.href, element("code", u.pkg === symbol.pkg ? u.name : `${u.pkg}.${u.name}`)), { title: u.path }));
    if (users.length) foot.append(row("Used by", ...links(users.slice(0, mostUsers))));
    if (users.length > mostUsers) {
      const more = element("button", `and ${users.length - mostUsers} more`);
      more.onclick = () => { more.hidden = true; more.before(...links(users.slice(mostUsers))); };
      foot.lastChild.lastChild.append(more);
    }
    card.replaceChildren(element("small", symbol.path), element("pre", symbol.signature), ...paragraphs, foot);
  }

  // place puts the card below its link, or above if there is more room there.
  function place() {
    const at = anchor.getBoundingClientRect(), gap = 6, edge = 8;
    const { clientWidth, clientHeight } = document.documentElement;
    if (at.bottom < 0 || at.top > clientHeight) return hide();
    const below = clientHeight - at.bottom - gap - edge, above = at.top - gap - edge;
    const down = below >= card.scrollHeight + 2 || below >= above;
    card.style.maxHeight = (down ? below : above) + "px";
    card.style.top = (down ? at.bottom + gap : at.top - gap - card.offsetHeight) + "px";
    card.style.left = Math.max(edge, Math.min(at.left - 14, clientWidth - edge - card.offsetWidth)) + "px";
  }

  function hide() {
    if (!anchor) return;
    const link = anchor;
    if (card.contains(document.activeElement)) link.focus({ preventScroll: true });
    anchor = null;
    link.removeAttribute("aria-describedby");
    card.remove();
  }

  async function show(link) {
    const symbols = link && await controls.load("search-symbols.js").then(allSymbols, () => []); // the link works without
    if (link !== wanted || link === anchor) return;
    hide();
    const symbol = link?.isConnected && symbolOf(link, symbols);
    if (!symbol) return;
    fill(symbol, symbols);
    (document.fullscreenElement ?? document.body).append(card);
    card.showPopover();
    anchor = link;
    link.setAttribute("aria-describedby", card.id);
    place();
  }

  // want waits a little: a pointer that is only passing asks for nothing, and
  // one on its way to the card has time to arrive.
  function want(link, delay) {
    if (link === wanted) return;
    wanted = link;
    clearTimeout(timer);
    timer = setTimeout(show, delay, link);
  }

  function dismiss() {
    hide();
    want(null, 0);
  }

  const linkFor = target => card.contains(target) ? anchor : symbolLink(target);
  // This script has come because the reader is at a link already.
  const reached = selector => linkFor(document.querySelector("main a" + selector) ?? document.body);
  let hovered = reached(":hover");
  want(hovered ?? reached(":focus-visible"), 150);
  // Not pointerover, which also comes when the page scrolls under a still pointer.
  document.addEventListener("pointermove", event => {
    const link = event.pointerType === "touch" || event.buttons ? hovered : linkFor(event.target);
    if (link !== hovered) want(hovered = link, 300);
  });
  document.documentElement.addEventListener("pointerleave", () => { if (hovered) want(hovered = null, 300); });
  document.addEventListener("focusin", ({ target }) => {
    if (target.matches(":focus-visible")) want(linkFor(target), 150);
  });
  document.addEventListener("pointerdown", event => { if (!card.contains(event.target)) dismiss(); });
  document.addEventListener("click", event => { if (event.target.closest("a")) dismiss(); });
  document.addEventListener("keydown", event => {
    if (!anchor) return;
    const stops = [anchor, ...card.querySelectorAll("a, button:not([hidden])")], at = stops.indexOf(document.activeElement);
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") dismiss();
    else if (event.key === "Tab" && at > 0) return dismiss(); // and on from the link
    else if (step && at >= 0 && stops[at + step]) stops[at + step].focus();
    else return;
    event.preventDefault();
  });
  for (const type of ["scroll", "resize"]) {
    addEventListener(type, event => { if (anchor && event.target !== card) place(); }, { capture: true, passive: true });
  }
}
