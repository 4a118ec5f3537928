// Corpus text only ever reaches the page as text nodes, through these.

export function html(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat(Infinity).filter(Boolean));
  return node;
}

export function address(verb, construction) {
  return "#" + new URLSearchParams(construction === undefined ? { verb } : { verb, construction });
}

export const number = (value) => value.toLocaleString("en");
export const notes = (texts) => texts.map((text) => html("p", { class: "note" }, text));
