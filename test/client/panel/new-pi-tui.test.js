// The panel runs on the pi-tui of whichever pi loads it. The other files use the old one; this runs them on the new.
import { describe, vi } from "vitest";

vi.mock("@mariozechner/pi-tui", () => import("@earendil-works/pi-tui"));

describe("on the new pi-tui", async () => {
  await import("./list-keys.test.js");
  await import("./editor-keys.test.js");
  await import("./terminal-keys.test.js");
  await import("./writing.test.js");
  await import("./stray-keys.test.js");
  await import("./mouse.test.js");
  await import("./previews.test.js");
  await import("./any-size.fuzz.test.js");
});
