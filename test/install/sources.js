import { once } from "node:events";
import { cpSync, existsSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { onCleanUp } from "../support/cleanup.js";
import { startProgram } from "../support/program.js";
import { makeScratch, ROOT } from "../support/scratch.js";
import { install } from "./installing.js";

/** A repository of the working tree as it is now, so that a change can be tried before it is committed. */
async function snapshot(repository) {
  const listing = await install(ROOT, ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  for (const file of listing.split("\0").filter((file) => file && existsSync(join(ROOT, file)))) {
    cpSync(join(ROOT, file), join(repository, file));
  }
  const git = (...args) =>
    install(repository, ["git", "-c", "user.name=test", "-c", "user.email=test@localhost", ...args]);
  await git("init");
  await git("add", ".");
  await git("commit", "--no-verify", "--no-gpg-sign", "--message=Snapshot");
}

/** Serves the repositories below `folder` on loopback, with one `git daemon` for each connection. */
async function serveGit(folder) {
  const server = createServer((socket) => {
    const args = ["daemon", "--inetd", "--export-all", "--log-destination=none", `--base-path=${folder}`];
    const { child } = startProgram("git", args, { keepStdout: false });
    socket.on("error", () => {}).pipe(child.stdin);
    child.stdout.pipe(socket);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onCleanUp(() => void server.close());
  return `git://127.0.0.1:${server.address().port}`;
}

/** The package in each form that it is installed from, all outside the checkout. */
export async function makeSources() {
  const { root } = makeScratch();
  const repository = join(root, "owner/pi-ask-sidecar");
  await snapshot(repository);

  const built = join(root, "a built clone");
  await install(root, ["git", "clone", repository, built]);
  await install(built, ["npm", "ci"]);
  const [packed] = JSON.parse(await install(built, ["npm", "pack", "--json", "--pack-destination", root]));

  const gitUrl = `${await serveGit(root)}/owner/pi-ask-sidecar`;
  return { repository, gitUrl, built, packed, tarball: join(root, packed.filename) };
}
