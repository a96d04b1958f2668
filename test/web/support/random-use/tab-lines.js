// Tabs share their storage only if they share an address. So one port hands each tab's connections to its own line.
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { onCleanUp } from "../../../support/cleanup.js";
import { startLine } from "../network.js";

/** `link` is the server's, through that port. `lineFor(page)` gives a tab its line, before it loads anything. */
export async function startTabLines(web) {
  const ports = [];
  const server = createServer((near) => {
    near.on("error", () => {});
    near.once("data", (data) => {
      const request = data.toString("latin1");
      const port = ports[/ Line\/(\d+)/.exec(request)?.[1]];
      if (!port) return near.destroy();
      const far = connect(port, "127.0.0.1").on("error", () => near.destroy());
      // The browser would lend a connection that stays open to another tab.
      far.write(request.replace("Connection: keep-alive", "Connection: close"), "latin1");
      near.pipe(far).pipe(near);
      near.on("close", () => far.destroy());
      for (const socket of [near, far]) socket.setNoDelay();
    });
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const close = () => void server.close();
  onCleanUp(close);

  async function lineFor(page) {
    const [line, session] = await Promise.all([startLine(web), page.context().newCDPSession(page)]);
    const number = ports.push(Number(new URL(line.link).port)) - 1;
    const { userAgent } = await session.send("Browser.getVersion");
    await session.send("Emulation.setUserAgentOverride", { userAgent: `${userAgent} Line/${number}` });
    return line;
  }
  return { link: web.link.replace(`:${web.port}`, `:${server.address().port}`), lineFor, close };
}
