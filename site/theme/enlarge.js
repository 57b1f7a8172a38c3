// Opens a figure or a lab full screen, loading the projector when first asked.
(() => {
  "use strict";
  const exhibits = [...document.querySelectorAll("main :is(figure, .lab)")];
  const open = exhibit => controls.load("projector.css", "projector.js").then(() => controls.project(exhibit));

  for (const exhibit of exhibits) {
    const button = controls.button("enlarge", "Full screen", () => open(exhibit));
    (exhibit.querySelector(":scope > figcaption") ?? exhibit).prepend(button);
    exhibit.querySelector(":scope > .scroll:not(:has(.chart))")?.addEventListener("click", event => {
      if (!event.target.closest("a") && matchMedia("(max-width: 40rem)").matches) open(exhibit);
    });
  }

  controls.keys.f = () => {
    const seen = e => { const r = e.getBoundingClientRect(); return Math.min(r.bottom, innerHeight) - Math.max(r.top, 0); };
    const inView = exhibits.filter(e => seen(e) > 0 && e.querySelector(".enlarge").checkVisibility()).sort((a, b) => seen(b) - seen(a));
    if (inView.length) open(inView.findLast(e => e.contains(document.activeElement)) ?? inView[0]);
  };
})();
