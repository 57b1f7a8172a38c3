// Copy buttons. Line numbers are not text, and labels and notes are outside
// the code, which leaves only a diff's old lines and a session's prompts.
(() => {
  "use strict";
  const status = Object.assign(document.createElement("p"), { role: "status", className: "unseen" });
  document.querySelector("main").after(status);

  function codeOf(block) {
    const text = [...block.querySelector("code").childNodes].filter(n => n.nodeName !== "DEL").map(n => n.textContent).join("");
    const commands = text.startsWith("$ ") && text.match(/^\$ (.*\\\n)*.*/gm).map(line => line.slice(2)).join("\n");
    return commands || text.replace(/\n$/, "");
  }

  async function write(text) {
    if (navigator.clipboard) return navigator.clipboard.writeText(text);
    // A page from a classroom's plain HTTP server has only the older way.
    document.oncopy = event => { event.clipboardData.setData("text/plain", text); return false; };
    const done = document.execCommand("copy");
    document.oncopy = null;
    if (!done) throw new Error("refused");
  }

  for (const block of document.querySelectorAll(".listing pre:not(.output > *), .listing .command, .numbered")) {
    let timer;
    const button = controls.button("copy", block.matches("pre") ? "Copy the code" : "Copy the command", async () => {
      status.textContent = button.dataset.said = await write(codeOf(block)).then(() => "Copied", () => "The browser refused to copy");
      clearTimeout(timer);
      timer = setTimeout(() => status.textContent = button.dataset.said = "", 1800);
    });
    block.prepend(button);
  }
})();
