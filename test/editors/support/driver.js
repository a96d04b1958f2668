import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { onCleanUp } from "../../support/cleanup.js";
import { Arrivals, until } from "../../support/until.js";

/** The test's end of a line to a fixture inside an editor. The fixture runs the code that it is sent, and reports events. */
export async function openDriver(scratch) {
  const path = join(scratch.root, "driver.sock");
  const events = new Arrivals(
    () => `an event from the editor. Not yet taken: ${JSON.stringify(events.waiting).slice(0, 3000)}`,
  );
  let editor;
  const server = createServer((socket) => {
    editor = socket;
    socket.on("error", () => {});
    createInterface({ input: socket })
      .on("error", () => {})
      .on("line", (line) => events.add(JSON.parse(line)));
  });
  await once(server.listen(path), "listening");
  onCleanUp(() => server.close());
  const next = (kind) => events.next((event) => event.kind === kind);

  return {
    path,
    next,
    waiting: (kind) => events.waiting.filter((event) => event.kind === kind),
    async run(code, argument) {
      (await until(() => editor, "the editor to start")).write(`${JSON.stringify({ code, argument })}\n`);
      const { value, error } = await next("ran");
      if (error) throw new Error(error);
      return value;
    },
    /** What the model would read at the end of the next call, parsed. */
    async result() {
      const { text, error } = await next("ended");
      if (error) throw new Error(`The call failed: ${error.message}`);
      return JSON.parse(text);
    },
    async failure() {
      const { text, error } = await next("ended");
      if (!error) throw new Error(`The call did not fail: ${text}`);
      return error;
    },
  };
}
