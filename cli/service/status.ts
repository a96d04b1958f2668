// What `service status` and `doctor` say of the service.
import { runningService } from "../../protocol/background/service.ts";
import { crashLoopOf, isBuildServer, readServiceState } from "../../protocol/background/service-state.ts";
import { asFindingText, type Finding } from "../findings.ts";

const START = "`ask-sidecar service start`";
const ON_BUILD_SERVER = "CI is set here, so no question from here waits for it";

export async function serviceFinding(): Promise<Finding & { isOff?: true }> {
  const state = readServiceState();
  const offer = isBuildServer() ? ON_BUILD_SERVER : `With ${START}, headless agents wait for you with no window open`;
  if (!state) return { text: `off. ${offer}`, isOff: true };
  const crashLoop = crashLoopOf(state);
  if (crashLoop)
    return { text: `stopped, because it kept crashing. ${crashLoop} Run ${START} to try again`, isFault: true };
  const running = await runningService();
  // Nothing brings the service back on a build server.
  if (!running && isBuildServer()) return { text: `on, but not running. ${ON_BUILD_SERVER}`, isFault: true };
  if (!running) return { text: `on, but not running. Run ${START}`, isFault: true };
  const { pid, page, pageFault, lastWarning } = running;
  const sentences = [
    `on, and running as process ${pid}`,
    page && `It serves the page at ${page.url}`,
    pageFault && `Its page is not served: ${pageFault}`,
    isBuildServer() && ON_BUILD_SERVER,
    lastWarning && `Its last warning: ${lastWarning}`,
  ];
  const text = asFindingText(sentences);
  return { text, isFault: pageFault ? true : undefined };
}
