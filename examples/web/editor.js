// The chart as text, with its errors at their lines.

/** @typedef {import("./crowd.js").Message} Message */

const PAUSE_IN_TYPING_MS = 300;

/** @param {string} selector */
export const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/**
 * @param {string} tag
 * @param {string} textContent
 * @param {string} className
 */
export const element = (tag, textContent, className = "") =>
  Object.assign(document.createElement(tag), { textContent, className });

const area = /** @type {HTMLTextAreaElement} */ (find("textarea"));

function copyLines() {
  find("#lines").replaceChildren(...area.value.split("\n").map((line) => element("div", line)));
}

/** @param {Message[]} messages */
export function showMessages(messages) {
  copyLines();
  for (const { text, line = 0 } of messages) {
    const row = find("#lines").children[line - 1];
    if (row?.hasAttribute("data-error") === false) row.setAttribute("data-error", text);
  }
  find("#messages").replaceChildren(
    ...messages.map(({ text, line, isError }) =>
      element("li", line ? `Line ${line}: ${text}` : text, isError ? "error" : ""),
    ),
  );
}

/**
 * Calls `onEdit` now, and after each pause in the typing.
 * @param {string} text
 * @param {(text: string) => void} onEdit
 */
export function openEditor(text, onEdit) {
  let timer = 0;
  area.value = text;
  area.addEventListener("input", () => {
    copyLines();
    clearTimeout(timer);
    timer = window.setTimeout(() => onEdit(area.value), PAUSE_IN_TYPING_MS);
  });
  onEdit(text);
}
