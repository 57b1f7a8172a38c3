
// The player. It knows no chapter: all that it draws is in the trace.
const icon = d => `<svg viewBox="0 0 16 16" aria-hidden="true"><path d="${d}"/></svg>`;
const skeleton = `<div class="bench">
<div class="bar"><b>Lab</b><select data-is="presets" aria-label="Scenario"></select>
  <button data-is="share">Share</button><button data-is="close">Close</button></div>
<div class="question"><p data-is="prompt"></p><button data-is="run" class="primary">Run</button></div>
<div class="pane script"><p class="caption">Script</p><div class="sheet"><div class="editor"><div data-is="copy" aria-hidden="true"></div>
  <textarea data-is="script" aria-label="Script" spellcheck="false" autocapitalize="off" autocomplete="off"></textarea></div></div></div>
<div class="pane trace"><p class="caption">Trace <label><input data-is="details" type="checkbox">details</label><a data-is="save" download="lab.trace">save</a></p>
  <div data-is="trace" class="sheet" tabindex="0" role="group" aria-label="The trace so far"></div></div>
<p data-is="message" role="status"></p>
<div data-is="controls" class="controls" hidden>
  <button data-is="back" aria-label="Step back" title="Step back (←)">${icon("M3 3h2v10H3zM13 3v10L6 8z")}</button>
  <button data-is="play" title="Play or pause (space)">${icon("M4 2v12l10-6z")}${icon("M3 3h4v10H3zM9 3h4v10H9z")}</button>
  <button data-is="next" aria-label="Step forward" title="Step forward (→)">${icon("M11 3h2v10h-2zM3 3v10l7-5z")}</button>
  <input data-is="scrub" type="range" min="0" aria-label="Step"><span data-is="place"></span></div>
<div data-is="stage" class="stage" hidden><p data-is="now" class="now"></p><div data-is="panels" class="panels"></div><ul data-is="legend" class="legend"></ul></div>
<div data-is="bug" class="bug" hidden></div>
</div>`;

const link = (href, ...children) => Object.assign(make("a", "", ...children), {href});
const withCode = text => text.split("`").map((part, i) => i % 2 ? make("code", "", part) : part);

// symbolLink links a name as prose gives it: NAME, FOLDER:NAME or FILE.go:NAME.
function symbolLink(lab, ref) {
  const colon = ref.lastIndexOf(":"), name = ref.slice(colon + 1), dir = lab.dir.split("/");
  for (const part of ref.slice(0, Math.max(colon, 0)).split("/")) {
    if (part === "..") dir.pop();
    else if (!/^\.?$|\.go$/.test(part)) dir.push(part);
  }
  const href = lab.symbols[`${dir.join("/")}:${name}`], code = make("code", "", name);
  return href ? link(href, code) : code;
}

// comparison sets a bug's recorded trace beside the right one.
function comparison(bug, right) {
  const wrong = linesOf(bug.trace), length = Math.max(wrong.length, right.length), rows = [];
  let first = 0;
  while (first < length && wrong[first] === right[first]) first++;
  for (let i = 0; i < Math.max(length, first + 1); i++) {
    const cell = lines => make("td", "", lines[i] ?? (i === lines.length ? make("i", "", "the trace ends") : ""));
    rows.push(make("tr", i === first ? "first" : i < first ? "same" : "", cell(wrong), cell(right)));
  }
  const head = make("thead", "", make("tr", "", make("th", "", "With the bug"), make("th", "", "The book’s code")));
  return [
    Object.assign(make("div", "sheet", make("table", "", head, make("tbody", "", ...rows))), {tabIndex: 0}),
    make("p", "", `They part at line ${first + 1}. Mend it yourself: `, link(bug.href, ...withCode(bug.title)), "."),
  ];
}

function makePlayer(root, door) {
  const lab = labs[root.dataset.lab], ui = {};
  root.insertAdjacentHTML("beforeend", skeleton);
  Object.assign(root, {tabIndex: -1, role: "group", ariaLabel: "Lab"});
  for (const element of root.querySelectorAll("[data-is]")) ui[element.dataset.is] = element;
  ui.close.after(...root.querySelectorAll(":scope > .enlarge"));
  const paint = makeEditor(ui.script, ui.copy);
  const own = new Option("Your own script");
  ui.presets.append(...lab.presets.map(p => new Option((p.bug ? `The bug: ${p.bug.title}` : p.title).replaceAll("`", ""))));
  let preset, draft = "", running, film, panels, step, ticker;

  function say(text, fault = false) {
    ui.message.textContent = text;
    ui.message.classList.toggle("fault", fault);
  }

  function setPlaying(on) {
    clearInterval(ticker);
    ticker = on ? setInterval(() => show(step + 1), 600) : undefined;
    ui.play.ariaLabel = on ? "Pause" : "Play";
    ui.now.ariaLive = on ? "off" : "polite";
  }

  // forget drops all that came of the last run.
  function forget() {
    running?.abort();
    running = film = undefined;
    setPlaying(false);
    say("");
    URL.revokeObjectURL(ui.save.href);
    ui.run.textContent = "Run";
    ui.controls.hidden = ui.stage.hidden = ui.bug.hidden = ui.save.hidden = true;
    ui.trace.replaceChildren(make("i", "", "Nothing has run yet."));
  }

  // choose takes up a preset, or else the reader's own script, which stays in
  // the list so that looking at a preset does not lose it.
  function choose(chosen) {
    preset = chosen;
    forget();
    if (!preset) ui.presets.append(own);
    ui.presets.selectedIndex = preset ? lab.presets.indexOf(preset) : lab.presets.length;
    const script = preset?.script ?? draft;
    if (ui.script.value !== script) ui.script.value = script;
    ui.prompt.replaceChildren(make("b", "", "Predict, then run: "), ...withCode(preset?.predict || (preset?.bug ? "what should the trace say, and where could it go wrong?" : "what will the trace say?")));
  }

  // compute plays the script, and shows the first step or what went wrong.
  async function compute() {
    forget();
    if (ui.script.value.length > limits.script) return say(`This script is longer than ${count(limits.script)} characters, the most that a lab takes.`, true);
    const mine = running = new AbortController();
    ui.run.textContent = "Stop";
    ui.trace.replaceChildren(make("i", "", "Running…"));
    const {trace = "", events = 0, error = ""} = await play(lab.dir, ui.script.value, mine.signal);
    if (running !== mine) return;
    forget();
    const faults = linesOf(error).slice(0, 5).map(line => line.replace(/^script:(\d+):/, "Line $1:").slice(0, 400));
    const cut = events > limits.events ? [`Only the first ${count(limits.events)} of ${count(events)} events are here.`] : [];
    say([...faults, ...cut].join("\n"), error !== "");
    paint([...error.matchAll(/^script:(\d+):/gm)].map(match => Number(match[1])));
    if (trace !== "") mount(trace);
    else ui.trace.replaceChildren(make("i", "", error ? "There is no trace." : "Nothing happened."));
  }

  function mount(trace) {
    film = readTrace(trace);
    panels = [...film.panels].map(([name, panel]) => makePanel(name, panel, film.keys));
    ui.panels.replaceChildren(...panels.map(panel => panel.element));
    ui.legend.replaceChildren(...[...film.keys].slice(0, 4).map(([tone, meaning]) => {
      const entry = make("li", "", meaning);
      entry.dataset.tone = tone;
      return entry;
    }), ...panels.length ? [make("li", "changed", "just changed")] : []);
    ui.save.href = URL.createObjectURL(new Blob([trace], {type: "text/plain"}));
    ui.scrub.max = film.steps.length - 1;
    ui.place.style.minWidth = `${2 * count(film.steps.length).length + 3}ch`;
    ui.controls.hidden = ui.stage.hidden = ui.save.hidden = false;
    if (preset?.bug) {
      ui.bug.replaceChildren(...comparison(preset.bug, film.events.filter(e => !e.detail).map(e => e.line)));
      ui.bug.hidden = false;
      reveal(ui.bug.firstChild, ui.bug.querySelector(".first"));
    }
    show(0);
    fit();
  }

  async function run() {
    await compute();
    if (!film) return;
    setPlaying(film.steps.length > 1 && !matchMedia("(prefers-reduced-motion)").matches);
    if (root.contains(document.activeElement) && document.activeElement !== ui.script) ui.play.focus({preventScroll: true});
    ui.stage.scrollIntoView({block: "nearest"});
  }

  // fit makes the panels as large as a stage of fixed height has room for,
  // and keeps the latest event in view.
  function fit() {
    ui.trace.scrollTop = ui.trace.scrollHeight;
    const fixed = root.matches(".projected") && getComputedStyle(ui.stage).overflowY === "auto";
    ui.panels.style.fontSize = "";
    for (let tenths = 17; fixed && tenths >= 8; tenths--) {
      ui.panels.style.fontSize = `${tenths / 10}em`;
      const wide = panels?.some(({element}) => element.children[1].scrollWidth > element.children[1].clientWidth);
      if (ui.stage.scrollHeight <= ui.stage.clientHeight && !wide) break;
    }
  }

  function show(n) {
    const last = film.steps.length - 1;
    step = Math.max(0, Math.min(n, last));
    if (step === last) setPlaying(false);
    const {end, at, states, time} = film.steps[step], before = film.steps[step - 1], start = before?.end ?? 0;
    for (const panel of panels) panel.draw(states.get(panel.name), (before?.states ?? states).get(panel.name));

    const lines = [];
    let i = end - 1;
    for (; i >= 0 && lines.length < limits.lines; i--) {
      const e = film.events[i];
      if (!e.detail || ui.details.checked) lines.unshift(make("div", `${e.detail ? "detail" : ""} ${i >= start ? "fresh" : ""}`, e.line));
    }
    ui.trace.replaceChildren(...i >= 0 ? [make("i", "", "Save the trace to see earlier lines.")] : [], ...lines);
    if (lines.length === 0) ui.trace.append(make("i", "", "No event so far."));
    ui.trace.scrollTop = ui.trace.scrollHeight;

    const told = film.events.slice(start, end).find(e => !e.detail)?.words.join(" ") ?? "";
    // With the focus lost to the page, the next arrow would leave the chapter.
    if (ui.now.contains(document.activeElement)) root.focus({preventScroll: true});
    ui.now.replaceChildren(make("span", "time", time && `${time} ms`), make("span", "at", ...at ? ["in ", symbolLink(lab, at)] : []), make("span", "told", told));
    ui.scrub.value = step;
    ui.place.textContent = ui.scrub.ariaValueText = `${count(step + 1)} of ${count(last + 1)}`;
    ui.back.ariaDisabled = step === 0;
    ui.next.ariaDisabled = step === last;
  }

  function go(n) {
    setPlaying(false);
    show(n);
  }

  function toggle() {
    if (!ticker && step === film.steps.length - 1) show(0);
    setPlaying(!ticker);
  }

  async function share() {
    if (ui.script.value.length > limits.script) return say("This script is too long for a link.", true);
    const address = new URL(location.href);
    address.hash = new URLSearchParams({lab: root.dataset.lab, ...preset?.bug && {bug: preset.bug.id}, script: ui.script.value});
    history.replaceState(history.state, "", address);
    try {
      await navigator.clipboard.writeText(address.href);
      say("A link to this script is on the clipboard, and in the address bar.");
    } catch {
      say("A link to this script is in the address bar.");
    }
  }

  function pressed(event) {
    const {key, target} = event, command = event.ctrlKey || event.metaKey;
    let act;
    if (key === "Enter" && command) {
      act = run;
    } else if (film && !command && !event.altKey && !target.matches("textarea, select")) {
      const to = {ArrowLeft: step - 1, ArrowRight: step + 1, PageUp: step - 1, PageDown: step + 1, Home: 0, End: Infinity}[key];
      if (to !== undefined) act = () => go(to);
      else if (key === " " && !target.matches("button, [type=checkbox]")) act = toggle;
    }
    if (!act) return;
    event.preventDefault();
    event.stopPropagation();
    act();
  }

  root.addEventListener("keydown", pressed);
  new ResizeObserver(() => requestAnimationFrame(fit)).observe(root);
  ui.presets.onchange = () => { choose(lab.presets[ui.presets.selectedIndex]); paint(); };
  ui.script.oninput = () => { draft = ui.script.value; choose(); };
  ui.run.onclick = () => running ? running.abort() : run();
  ui.back.onclick = () => go(step - 1);
  ui.next.onclick = () => go(step + 1);
  ui.play.onclick = toggle;
  ui.scrub.oninput = () => go(ui.scrub.valueAsNumber);
  ui.details.onchange = () => film && show(step);
  ui.share.onclick = share;
  ui.close.onclick = () => {
    forget();
    root.hidden = true;
    door.hidden = false;
    door.focus();
  };
  choose(lab.presets[0]);

  // What door.js hands back after a reload, or on the way back from another page.
  addEventListener("pagehide", () => {
    const kept = {preset: preset?.bug?.id ?? preset?.path, draft, step: film && step, focused: root.contains(document.activeElement), top: scrollY};
    try {
      if (!root.hidden) sessionStorage.setItem(`lab ${location.pathname} ${root.dataset.lab}`, JSON.stringify(kept));
      else sessionStorage.removeItem(`lab ${location.pathname} ${root.dataset.lab}`);
    } catch {} // the lab will only start afresh
  });

  // resume puts the lab as it was, and the page too unless the reader has moved on.
  async function resume(kept) {
    let idle = true;
    for (const type of ["wheel", "pointerdown", "keydown"]) addEventListener(type, () => idle = false, {once: true, passive: true});
    draft = kept.draft;
    if (draft) ui.presets.append(own);
    choose(lab.presets.find(p => (p.bug?.id ?? p.path) === kept.preset) ?? (draft ? undefined : lab.presets[0]));
    paint();
    if (kept.focused) root.focus({preventScroll: true});
    scrollTo({top: kept.top, behavior: "instant"});
    if (kept.step === undefined) return;
    await compute();
    if (film) go(kept.step);
    if (idle) scrollTo({top: kept.top, behavior: "instant"});
  }

  return ({shared, kept}) => {
    root.hidden = false;
    door.hidden = true;
    if (kept) return resume(kept);
    if (shared?.has("script")) {
      const script = shared.get("script"), same = lab.presets.find(p => p.script === script && p.bug?.id === (shared.get("bug") ?? undefined));
      if (!same) draft = script;
      choose(same);
    }
    paint();
    root.focus({preventScroll: true});
    root.scrollIntoView({block: shared ? "start" : "nearest"});
    unpack(lab.dir).catch(() => {}); // a run tries again, and says what is wrong
  };
}

const players = new Map();
window.openLab = (root, door, how) => {
  if (!players.has(root)) players.set(root, makePlayer(root, door));
  players.get(root)(how);
};
