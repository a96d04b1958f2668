// Wine lets two programs listen at one pipe, which Windows refuses. So a Unix socket stands in for the pipe here.
import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { listenAtPipe } from "../../../protocol/wire/pipe-owner.ts";
import { isTaken } from "../../../protocol/wire/socket-file.ts";
import { onCleanUp } from "../../support/cleanup.js";
import { makeScratch } from "../../support/scratch.js";

test("a listener says that a stranger has its pipe, and does not take the stranger for a sidecar", async () => {
  const { tmp } = makeScratch();
  vi.stubEnv("XDG_CACHE_HOME", tmp);
  const pipe = join(tmp, "pipe");
  const stranger = createServer().listen(pipe);
  onCleanUp(() => void stranger.close());
  await once(stranger, "listening");
  const error = await listenAtPipe(createServer(), pipe).catch((thrown) => thrown);
  expect(error.message).toContain(`${pipe} is taken by a program that is not this user's`);
  expect(isTaken(error)).toBe(false);
});
