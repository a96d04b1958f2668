import { render } from "preact";
import { revealFocus } from "./list/focus.ts";
import { watchTaps } from "./parts/double-taps.ts";
import { App } from "./screens/app.tsx";
import { PageState } from "./state/page-state.ts";

const root = document.getElementById("app") as HTMLElement;
let isDue = false;

/** Draws within the same tap, since iOS opens its keyboard only for a focus that is set during a tap. */
function drawSoon(): void {
  if (isDue) return;
  isDue = true;
  queueMicrotask(() => {
    isDue = false;
    render(<App state={state} />, root);
  });
}

// A held Enter would press one button after another, as the focus moves on.
addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter" && !(event.target instanceof HTMLTextAreaElement)) event.preventDefault();
});

addEventListener("keydown", ({ key, ctrlKey, metaKey, repeat, isComposing }) => {
  const isMeant = key === "Enter" && (ctrlKey || metaKey) && !repeat && !isComposing;
  if (isMeant && !document.querySelector("dialog[open]")) document.getElementById("submit")?.click();
});
watchTaps();
addEventListener("focusin", revealFocus);
addEventListener("keydown", () => document.documentElement.classList.add("has-keys"), { once: true });

const state: PageState = new PageState(drawSoon);
state.start().then(drawSoon, (error: unknown) => {
  render(
    <p class="hint">This page must be allowed to store site data, where it keeps its pairing. ({`${error}`})</p>,
    root,
  );
});
