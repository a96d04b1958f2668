import { openRoute } from "../command-route.ts";
import { complain, Interruption } from "../exit.ts";
import { readCallFile } from "./call-file.ts";
import { unspentKey } from "./printed-results.ts";

interface AskOptions {
  key?: string;
  name?: string;
}

const printed = (text: string): Promise<void> =>
  new Promise((resolve, reject) => {
    process.stdout.on("error", reject).write(text, (error) => (error ? reject(error) : resolve()));
  });

export async function runAsk(file: string | undefined, { key: given, name }: AskOptions): Promise<void> {
  const call = await readCallFile(file === "-" ? undefined : file);
  const interruption = new Interruption();
  const route = await openRoute(interruption);
  try {
    const shownAs = { name: name ?? "A script", cwd: process.cwd() };
    const origin = route.isHere ? name : shownAs;
    const warnings: string[] = [];
    const unspent = given === undefined ? undefined : await unspentKey(given, origin, (text) => warnings.push(text));
    const key = unspent?.key;
    const params = { arguments: call, key, origin, shownAs, readByModel: false };
    const { text, details } = await route.asker.ask(params, interruption.signal);
    // stdout may be the terminal that the panel was on.
    await route.release();
    await printed(`${text}\n`);
    if (unspent && details.ending !== "interrupted") {
      await Promise.all([unspent.spend(), route.asker.acknowledge({ key: unspent.key, origin })]);
    }
    for (const warning of warnings) complain(warning);
    process.exitCode = interruption.exitCodeOf(details.ending);
  } finally {
    await route.close();
  }
}
