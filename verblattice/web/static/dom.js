// Corpus text only ever reaches the page as text nodes and attribute values, through these.

export const $ = (id) => document.getElementById(id);

export function html(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

// An attribute or a child that is false, null or undefined is left out.
function fill(node, attributes, children) {
  const isGiven = (value) => value !== false && value != null;
  for (const [name, value] of Object.entries(attributes)) {
    if (isGiven(value)) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...children.flat(Infinity).filter((child) => isGiven(child) && child !== ""));
  return node;
}

export const joined = (items, between) => items.map((item, n) => [n > 0 && between, item]);
