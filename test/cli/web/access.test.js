import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { makeScratch, ROOT } from "../../support/scratch.js";
import { startWeb } from "../../support/web.js";
import { askFromHosts, yesOrNo } from "../inbox/open-inbox.js";
import { codeIn, freshLink, HELLO, openPage, Page, pair, send, tryCode } from "./browser.js";

test("anybody gets the page's own files under a strict policy, and no other file", async () => {
  const web = await startWeb(makeScratch());
  const built = (name) => readFileSync(join(ROOT, "dist/web", name));
  const index = await send(web, "/");
  expect(index.body).toEqual(built("index.html"));
  const policy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; " +
    "manifest-src 'self'; worker-src 'self'; " +
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";
  const strict = {
    "content-security-policy": policy,
    "x-frame-options": "DENY",
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
  };
  expect(index.headers).toMatchObject({ ...strict, "cache-control": "no-cache" });
  expect((await send(web, "/", { headers: { "if-none-match": index.headers.etag } })).status).toBe(304);
  const script = await send(web, "/page.js?v=1", { headers: { "accept-encoding": "br, gzip" } });
  expect(script.headers["content-type"]).toMatch(/^text\/javascript/);
  expect(gunzipSync(script.body)).toEqual(built("page.js"));
  expect((await send(web, "/page.js", { headers: { "accept-encoding": "gzip;q=0" } })).body).toEqual(built("page.js"));
  for (const path of ["/../cli.js", "/%2e%2e/cli.js", "//page.js", "/%", "/constructor", "/pair"])
    expect(await send(web, path)).toMatchObject({
      status: 404,
      headers: strict,
      json: { message: expect.any(String) },
    });
});

test("a link pairs one browser once, sets no cookie, and only the token's hash is kept, privately", async () => {
  const scratch = makeScratch();
  const trace = join(scratch.root, "trace.jsonl");
  const web = await startWeb(scratch, undefined, { env: { ASK_SIDECAR_LOG: trace } });
  const code = codeIn(web.link);
  const replies = await Promise.all([tryCode(web, code), tryCode(web, code)]);
  const [paired, refused] = replies.sort((a, b) => a.status - b.status);
  expect(paired).toMatchObject({ status: 200, json: { token: expect.stringMatching(/^[\w-]{43}$/) } });
  expect(paired.headers["set-cookie"]).toBeUndefined();
  expect(refused.status).toBe(403);
  expect(refused.json.message).toMatch(/has been used or has expired.*Run `ask-sidecar web`/);
  for (const body of ["", "null", "{", '{"code":1}']) expect((await send(web, "/pair", { body })).status).toBe(400);
  await openPage(web, paired.json.token);

  const folder = join(scratch.stateDir, "web");
  const files = readdirSync(folder).flatMap((name) => (name.endsWith(".json") ? join(folder, name) : []));
  expect([folder, ...files].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600, 0o600]);
  const written = [...files, trace].map((path) => readFileSync(path, "utf8")).join() + web.stderr();
  expect(written).toContain('"method":"initialize"');
  for (const credential of [code, paired.json.token]) expect(written).not.toContain(credential);
});

test("a link expires after ten minutes", async () => {
  const scratch = makeScratch();
  const preload = join(import.meta.dirname, "fixtures/shifted-clock.cjs");
  const env = { SHIFT_FILE: scratch.write("minutes", "0"), NODE_OPTIONS: `--require ${JSON.stringify(preload)}` };
  const web = await startWeb(scratch, undefined, { env });
  const second = await freshLink(scratch);
  scratch.write("minutes", "8");
  await pair(web);
  scratch.write("minutes", "10");
  await expect(pair(web, second)).rejects.toThrow("has expired");
});

test("a socket without a token is told nothing, on loopback too, and neither a code nor a hash is a token", async () => {
  const scratch = makeScratch();
  const [web] = await Promise.all([startWeb(scratch), askFromHosts(scratch, { pi: yesOrNo("Ship it?") })]);
  const token = await pair(web);
  const [{ hash }] = JSON.parse(readFileSync(join(scratch.stateDir, "web/devices.json"), "utf8")).devices;
  for (const offered of [undefined, token.slice(1), hash, codeIn(await freshLink(scratch))]) {
    const page = await new Page(web, offered).opened;
    page.socket.send(JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params: HELLO }));
    expect(await page.closed).toBe(4401);
    expect(page.received.all).toEqual([]);
  }
});

/** The status of the page, of a pairing with a wrong code, and of the socket. */
async function statusesWith(web, token, headers, prefix = "/") {
  const page = new Page(web, token, { headers, path: `${prefix}socket` });
  const replies = [send(web, prefix, { headers }), send(web, `${prefix}pair`, { headers, body: "{}" })];
  const socket = Promise.race([page.refused, page.opened.then(() => 101)]);
  return Promise.all([...replies.map(async (reply) => (await reply).status), socket]);
}
const [SERVED, REFUSED] = [
  [200, 400, 101],
  [403, 403, 403],
];

test("a foreign Host or Origin is refused, even with a token", async () => {
  const web = await startWeb(makeScratch());
  const origin = "https://other.example";
  // That has not used the code up.
  expect((await tryCode(web, codeIn(web.link), { origin })).json.message).toContain("another site");
  const token = await pair(web);
  const statuses = (headers) => statusesWith(web, token, headers);
  for (const host of [`127.0.0.1:${web.port}`, "localhost:9000", "[::1]:9000"])
    expect(await statuses({ host, origin: `http://${host}` }), host).toEqual(SERVED);
  for (const host of ["other.example", "127.0.0.1.other.example", "other.example@localhost", "192.0.2.7:80"])
    expect(await statuses({ host, origin: `http://${host}` }), host).toEqual(REFUSED);
  for (const other of [origin, "null", "http://127.0.0.1:1", `http://127.0.0.1:${web.port}.other.example`])
    expect(await statuses({ origin: other }), other).toEqual(REFUSED);
});

test("the terminal is told of only a few foreign requests, and their headers stay text", async () => {
  const web = await startWeb(makeScratch());
  await send(web, "/", { headers: { origin: `https://a.example\x9b2J\t${"x".repeat(500)}` } });
  for (let site = 0; site < 20; site++) await send(web, "/", { headers: { origin: `https://${site}.example` } });
  web.kill("SIGTERM");
  const told = (await web.exited).stderr.split("\n").filter((line) => line.includes("was refused"));
  expect(told).toHaveLength(8);
  expect(told[0]).toMatch(/^ask-sidecar: A request from the site "https:..a.example\P{Cc}{1,200}$/u);
});

test("behind --url, a proxy may keep or rewrite the Host, and keep or strip the path", async () => {
  const web = await startWeb(makeScratch(), ["--port", "0", "--url", "https://desk.example:8443/ask"]);
  expect(web.url).toBe("https://desk.example:8443/ask/");
  const token = await pair(web);
  const origin = "https://desk.example:8443";
  for (const host of ["desk.example:8443", "desk.example", `127.0.0.1:${web.port}`]) {
    for (const prefix of ["/", "/ask/"])
      expect(await statusesWith(web, token, { host, origin }, prefix)).toEqual(SERVED);
  }
  expect(await statusesWith(web, token, { host: "desk.example", origin: "https://desk.example" })).toEqual(REFUSED);
  expect(await send(web, "/ask")).toMatchObject({ status: 307, headers: { location: "/ask/" } });
});

test("on every address it warns, names one in its link, and takes any address as Host, but no name", async () => {
  const web = await startWeb(makeScratch(), ["--port", "0", "--host", "0.0.0.0"]);
  expect(web.url).not.toContain("0.0.0.0");
  const token = await pair(web);
  expect(await statusesWith(web, token, { host: "192.0.2.7:80" })).toEqual(SERVED);
  expect(await statusesWith(web, token, { host: "other.example" })).toEqual(REFUSED);
  web.kill("SIGTERM");
  expect((await web.exited).stderr).toContain("not encrypted");
});
