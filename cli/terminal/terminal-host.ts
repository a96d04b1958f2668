import { getKeybindings, matchesKey, TUI } from "@mariozechner/pi-tui";
import { Panel, paintNow } from "../../client-pi/panel/index.ts";
import { cleanLine } from "../../protocol/clean-text.ts";
import type { ShownView } from "../../protocol/host/shown-view.ts";
import { Sidecar, type SidecarOptions } from "../../protocol/host/sidecar.ts";
import type { Interruption } from "../exit.ts";
import { CLIENT, type Person } from "../person.ts";
import { SIDECAR_SCRIPT } from "../sidecar-script.ts";
import { StderrTerminal } from "./stderr-terminal.ts";
import { markdownTheme, theme } from "./themes.ts";

/** A sidecar whose questionnaires appear below the cursor, and leave no trace when they end. */
export class TerminalHost implements Person {
  readonly isHere = true;
  readonly asker: Sidecar;
  readonly #terminal: StderrTerminal;
  readonly #tui: TUI;
  #panel: Panel | undefined;

  constructor(interruption: Interruption, options: Pick<SidecarOptions, "socket" | "handlers" | "attention"> = {}) {
    this.asker = new Sidecar({
      ...options,
      script: SIDECAR_SCRIPT,
      client: CLIENT,
      presenter: { presents: "view" },
      show: (shown) => this.#show(shown),
      handlers: { ...options.handlers, warning: ({ message }) => this.print(theme.fg("warning", cleanLine(message))) },
    });
    // The first is the one in the hints, and Ctrl+J works in every terminal.
    getKeybindings().setUserBindings({ "tui.input.newLine": ["ctrl+j", "shift+enter"] });
    this.#terminal = new StderrTerminal(() => interruption.interrupt("SIGHUP"));
    this.#tui = new TUI(this.#terminal);
    // With no panel there is one empty line, on which the cursor waits.
    this.#tui.addChild({ render: (width) => this.#panel?.render(width) ?? [""], invalidate: () => {} });
    this.#tui.addInputListener((data) => {
      if (!matchesKey(data, "ctrl+c")) return undefined;
      interruption.interrupt("SIGINT");
      return { consume: true };
    });
    this.#tui.start();
  }

  print(text: string): void {
    const panel = this.#panel;
    this.#mount(undefined);
    this.#terminal.write(`\r${text.replaceAll("\n", "\r\n")}\r\n`);
    this.#mount(panel);
  }

  release(): void {
    this.#mount(undefined);
    this.#terminal.write("\r");
    // In this order, so that the blank lines which pi-tui ends with are dropped.
    this.#terminal.stop();
    this.#tui.stop();
  }

  async close(): Promise<void> {
    this.release();
    await this.asker.stop();
  }

  #show(shown: ShownView): void {
    const panel = new Panel({ tui: this.#tui, theme, markdownTheme, shown });
    shown.onChange = () => paintNow(this.#tui);
    shown.closed.addEventListener("abort", () => this.#panel === panel && this.#mount(undefined));
    this.#mount(panel);
  }

  #mount(panel: Panel | undefined): void {
    this.#panel = panel;
    this.#tui.setFocus(panel ?? null);
    paintNow(this.#tui);
  }
}
