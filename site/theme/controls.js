// What the reader's controls share: icon buttons, the page's own keys, and the
// loading of what is not always wanted.
const controls = {
  // The action of each key.
  keys: {},
  assets: document.currentScript.src,
  loaded: {},

  // load promises some scripts and stylesheets. After a failure it tries again.
  load: (...names) => Promise.all(names.map(name => controls.loaded[name] ??= new Promise((onload, onerror) => {
    const address = new URL(name, controls.assets);
    const [tag, source] = name.endsWith(".css") ? ["link", { rel: "stylesheet", href: address }] : ["script", { src: address }];
    document.head.append(Object.assign(document.createElement(tag), source, { onload, onerror }));
  }).catch(() => {
    delete controls.loaded[name];
    throw new Error(`${name} did not load`);
  }))),

  name(button, name) { button.ariaLabel = button.title = name; },

  button(kind, name, onclick) {
    const button = Object.assign(document.createElement("button"), { type: "button", className: "icon " + kind, onclick });
    controls.name(button, name);
    return button;
  },
};

// A key is the page's only if nothing nearer to the reader has a use for it.
addEventListener("keydown", event => {
  const { key, target } = event, action = controls.keys[key];
  if (!action || event.defaultPrevented || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (target.isContentEditable || target.matches("input:not([type=checkbox]), textarea, select")) return;
  if (document.querySelector("dialog[open], .projected")) return;
  if (key.startsWith("Arrow")) {
    const block = target.closest("pre, .scroll");
    if (event.shiftKey || target.closest(".lab") || block?.scrollWidth > block?.clientWidth || visualViewport.scale > 1) return;
  }
  event.preventDefault();
  action();
});
