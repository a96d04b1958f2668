import { once } from "node:events";
import { connect, createServer } from "node:net";
import { onCleanUp } from "../../support/cleanup.js";

/** A port that nobody listens on. */
export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** Forwards a port as `ssh -L` does, over a line that can fail. `link` is the server's, through it. */
export async function startLine(web) {
  const sockets = new Set();
  const carries = { up: true, down: true };
  let isCut = false;
  let stalled;
  const server = createServer((near) => {
    if (isCut) return near.destroy();
    const far = connect(web.port, "127.0.0.1");
    for (const [from, to, way] of [
      [near, far, "up"],
      [far, near, "down"],
    ]) {
      sockets.add(from);
      from
        .on("data", (data) => (stalled ? stalled.push(() => to.write(data)) : carries[way] && to.write(data)))
        .on("error", () => {});
      from.on("close", () => carries[way] && to.end());
    }
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  function cut() {
    isCut = true;
    for (const socket of sockets) socket.destroy();
  }
  onCleanUp(() => {
    cut();
    server.close();
  });
  return {
    link: web.link.replace(`:${web.port}`, `:${server.address().port}`),
    /** Both ends notice. */
    cut,
    /** Neither end notices that nothing passes, `up` to the server or `down` from it. */
    lose: (...ways) => Object.assign(carries, ...ways.map((way) => ({ [way]: false }))),
    /** All arrives late, once it is mended. */
    stall() {
      stalled = [];
    },
    mend() {
      for (const write of stalled ?? []) write();
      stalled = undefined;
      isCut = false;
      Object.assign(carries, { up: true, down: true });
    },
  };
}
