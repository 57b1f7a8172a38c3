// What search and the cards share: the book's prose and symbols, each ready once
// its script has been loaded, and a way to make elements.
const siteTop = new URL("..", document.currentScript.src).href;

function once(make) {
  let made;
  return () => made ??= make();
}

const allProse = once(() => (bookIndex ?? []).map(e => ({ href: e.h, title: e.t, where: e.w, text: e.x.normalize() })));

const allSymbols = once(() => bookSymbols.files.flatMap(file => file.c.map(c => ({
  href: `${file.h}#L${c.l}`, path: file.f, pkg: file.p,
  name: c.n, short: c.n.split(".").pop(), signature: c.s,
  text: (c.d ?? "").normalize(),
  section: bookSymbols.sections?.[c.e - 1], users: c.u ?? [],
}))));

function element(tag, ...children) {
  const e = document.createElement(tag);
  e.append(...children);
  return e;
}

function linkTo(href, ...children) {
  return Object.assign(element("a", ...children), { href: siteTop + href });
}
