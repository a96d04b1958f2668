// The process that the soak kills: the real supervisor and the real panel, driven over IPC in place of a terminal.
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { markdownTheme, theme } from "../../cli/terminal/themes.ts";
import { Keyboard, Panel } from "../../client/panel/index.ts";
import { Sidecar } from "../../client/sidecar/sidecar.ts";

const PAST_THE_GUARD_MS = 1200;
const realNow = performance.now.bind(performance);
let skipped = 0;
performance.now = () => realNow() + skipped;

const tui = { terminal: { columns: 80, rows: 24 }, requestRender() {} };
const inFlight = new Set();
const keyboard = new Keyboard((message) => process.send({ event: "warning", message }));
let panel;

const numberOf = (shown) => Number.parseInt(shown.view.tabs[0].label, 10);

function show(shown) {
  const send = shown.send.bind(shown);
  shown.send = (intent) => {
    const sent = send(intent).finally(() => inFlight.delete(sent));
    inFlight.add(sent);
    return sent;
  };
  const number = numberOf(shown);
  const onFault = (error) => process.send({ event: "warning", message: error.stack });
  const options = { tui, theme, markdownTheme, shown, keyboard, onDone() {}, onFault };
  panel = Object.assign(new Panel(options), { focused: true, number });
  panel.render(tui.terminal.columns);
  skipped += PAST_THE_GUARD_MS;
  shown.closed.addEventListener("abort", () => {
    panel = undefined;
    process.send({ event: "closed", number });
  });
  process.send({ event: "shown", number });
}

const sidecar = new Sidecar({
  script: process.argv[2],
  client: "soak",
  presenter: { presents: "view", reportsVisibility: true },
  show,
  handlers: { warning: ({ message }) => process.send({ event: "warning", message }) },
});

const commands = {
  start: () => sidecar.start(),
  ask: ({ aborted, ...params }) => sidecar.ask(params, aborted ? AbortSignal.abort() : undefined),
  acknowledge: (params) => sidecar.acknowledge(params),
  /** Resolves once the sidecar has applied the keys. */
  async press({ number, keys }) {
    if (panel?.number !== number) throw new Error(`Call ${number} left the screen with keys still to come.`);
    // To the guard each key comes after a pause. To the panel they are a burst, far ahead of the sidecar.
    for (const key of keys) {
      panel?.handleInput(key);
      await null;
      skipped += PAST_THE_GUARD_MS;
    }
    do await Promise.all([...inFlight, sleep(3)]).then(nextTurn);
    while (inFlight.size > 0);
    panel?.render(tui.terminal.columns);
  },
  stop: () => sidecar.stop(),
};

process.on("message", ({ id, command, params }) =>
  commands[command](params).then(
    (value) => process.send({ id, value }),
    (error) => process.send({ id, error: error.message }),
  ),
);
process.on("disconnect", () => process.exit());
