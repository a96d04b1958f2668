import { acknowledgeSoon } from "../../client/sidecar/asker.ts";
import { askingAs, openRoute } from "../command-route.ts";
import { complain, printResult } from "../exit.ts";
import { rethrowWithHowToWait } from "../how-to-wait.ts";
import { Interruption } from "../interruption.ts";
import { leaveAnswerLines } from "./answer-line.ts";
import { readCallFile } from "./call-file.ts";
import { unspentKey } from "./printed-results.ts";

interface AskOptions {
  key?: string;
  name?: string;
}

export async function runAsk(file: string | undefined, { key: given, name }: AskOptions): Promise<void> {
  const call = await readCallFile(file === "-" ? undefined : file);
  const interruption = new Interruption();
  const route = await openRoute(interruption);
  try {
    const asking = askingAs(route, name, given);
    const { origin } = asking;
    const warnings: string[] = [];
    const warn = (text: string): void => void warnings.push(text);
    const unspent = given === undefined ? undefined : await unspentKey({ given, name, isHere: route.isHere }, warn);
    const key = unspent?.key ?? crypto.randomUUID();
    const params = { ...asking, arguments: call, key };
    const { text, details } = await route.asker.ask(params, interruption.signal).catch(rethrowWithHowToWait);
    // stdout may be the terminal that the panel was on.
    await route.release();
    leaveAnswerLines(details);
    await printResult(text);
    if (details.ending !== "interrupted")
      await Promise.all([unspent?.spend(), acknowledgeSoon(route.asker, { key, origin })]);
    for (const warning of warnings) complain(warning);
    process.exitCode = interruption.exitCodeOf(details.ending);
  } finally {
    await route.close();
  }
}
