// The results in the search dialog.
function result(entry, query) {
  const link = entry.name ?
    linkTo(entry.href, element("code", `${entry.pkg}.${entry.name}`), element("small", entry.path)) :
    linkTo(entry.href, element("b", entry.title), element("small", entry.where === entry.title ? "" : entry.where));
  link.append(entry.name && !entry.text ? element("p", element("code", entry.signature)) : excerpt(entry, query));
  return element("li", link);
}

controls.search = dialog => {
  const [input, status, list] = dialog.children, shown = 30;
  const query = parseQuery(input.value), found = rank(allProse(), allSymbols(), query);
  list.replaceChildren(...found.slice(0, shown).map(entry => result(entry, query)));
  dialog.scrollTop = 0;
  status.textContent = query.words.length === 0 ? "" : found.length === 0 ? "Nothing found" :
    found.length > shown ? `The first ${shown} of ${found.length}` : `${found.length} found`;
};
