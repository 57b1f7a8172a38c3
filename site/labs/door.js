// The way into each lab. The player and the Go code load when one is opened.
(() => {
  "use strict";
  for (const lab of document.querySelectorAll(".lab")) {
    const door = Object.assign(document.createElement("button"), {type: "button", className: "lab-door"});
    const note = document.createElement("span");
    note.textContent = "Step through the real code, on a script that you can change.";
    door.append(Object.assign(document.createElement("b"), {textContent: "Open the lab"}), " ", note);
    lab.before(door);

    const open = async how => {
      try {
        await controls.load("lab.css", "lab.js");
      } catch {
        note.textContent = "The lab did not load. Press to try again.";
        return;
      }
      window.openLab(lab, door, how);
    };
    const follow = () => {
      const shared = new URLSearchParams(location.hash.slice(1));
      if (shared.get("lab") === lab.dataset.lab) open({shared});
    };
    door.addEventListener("click", () => open({}));
    addEventListener("hashchange", follow);
    let kept;
    try {
      const key = `lab ${location.pathname} ${lab.dataset.lab}`;
      if (performance.getEntriesByType("navigation")[0].type !== "navigate") kept = JSON.parse(sessionStorage.getItem(key));
      sessionStorage.removeItem(key);
    } catch {}
    if (kept) open({kept});
    else follow();
  }
})();
