import { statSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { text } from "../support/calls.js";
import { DEFAULT_LINES, startPi } from "../support/pi.js";
import { signal } from "../support/processes.js";
import { entry, MARKER, traced } from "../support/trace.js";

describe.each(DEFAULT_LINES)("on $name pi", (line) => {
  test("pi and its sidecars share one private file, which tells of a death and holds nothing typed", async () => {
    const { scratch, file, read, lines } = traced();
    const pi = await startPi(line, { scratch });
    await pi.ask(text());
    pi.type(MARKER);
    await pi.waitFor(MARKER);
    const first = await pi.sidecarPid();
    signal(first, "SIGKILL");
    const second = await pi.sidecarPid(first);
    pi.press("enter");
    expect((await pi.result()).answers).toMatchObject([{ custom: MARKER }]);

    const sent = { id: expect.any(Number), bytes: expect.any(Number) };
    expect(lines()).toEqual(
      expect.arrayContaining([
        entry({ pid: pi.pid, who: "pi", event: "sidecar start" }),
        entry({ pid: first, who: "sidecar", event: "start" }),
        entry({ pid: pi.pid, event: "out", method: "ask", ...sent }),
        entry({ pid: pi.pid, event: "sidecar end", sidecar: first, cause: "it was killed by SIGKILL" }),
        entry({ pid: second, event: "in", method: "intent", kind: "save", ...sent }),
        entry({ pid: second, event: "out", method: "ask", ending: "submitted" }),
      ]),
    );
    expect(lines().filter(({ time }) => Number.isNaN(Date.parse(time)))).toEqual([]);
    expect(statSync(file).mode & 0o777).toBe(0o600);
    expect(read()).not.toContain(MARKER);
  });
});
