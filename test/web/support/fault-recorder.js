// WebKit's driver can neither read the console nor run a script before the page's own, so a proxy adds that script.
import { once } from "node:events";
import { createServer, request } from "node:http";
import { connect } from "node:net";
import { pipeline } from "node:stream";
import { onCleanUp } from "../../support/cleanup.js";

const SCRIPT_PATH = "/fault-recorder.js";

/** Runs in the page. The list outlasts a reload. */
function recordFaults() {
  sessionStorage.faults ??= "[]";
  const record = (fault) => {
    sessionStorage.faults = JSON.stringify([...JSON.parse(sessionStorage.faults), fault]);
  };
  addEventListener("error", ({ message, error }) => record(`${message}\n${error?.stack}`));
  addEventListener("unhandledrejection", ({ reason }) => record(`${reason}\n${reason?.stack}`));
  addEventListener("securitypolicyviolation", ({ violatedDirective, blockedURI }) =>
    record(`${blockedURI} breaks ${violatedDirective}`),
  );
}

/** Runs in the page. What it has thrown, and what its content policy has refused. It throws if nothing records. */
export const recordedFaults = () => JSON.parse(sessionStorage.faults);

/** The page with the recorder as its first script, under the server's own headers. */
async function sendPage(web, response) {
  const page = await fetch(web.url, { headers: { "accept-encoding": "identity" } });
  const { "content-length": _, ...headers } = Object.fromEntries(page.headers);
  const html = await page.text();
  response.writeHead(200, headers).end(html.replace("<script", `<script src="${SCRIPT_PATH}"></script><script`));
}

/** Resolves with the server's link, through the proxy. */
export async function startFaultRecorder(web) {
  const target = { host: "127.0.0.1", port: web.port };
  const proxy = createServer((incoming, response) => {
    const { url: path, method, headers } = incoming;
    const drop = () => response.destroy();
    if (path === "/") return sendPage(web, response).catch(drop);
    if (path === SCRIPT_PATH)
      return response.writeHead(200, { "content-type": "text/javascript" }).end(`(${recordFaults})();`);
    const forwarded = request({ ...target, path, method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    incoming.pipe(forwarded.on("error", drop));
  });
  proxy.on("upgrade", ({ url, headers }, socket) => {
    const server = connect(target);
    const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
    server.write(`GET ${url} HTTP/1.1\r\n${lines.join("")}\r\n`);
    pipeline(socket, server, socket, () => {});
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onCleanUp(() => proxy.close().closeAllConnections());
  return web.link.replace(`:${web.port}/`, `:${proxy.address().port}/`);
}
