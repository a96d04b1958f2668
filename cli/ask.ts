import { readCallFile } from "./call-file.ts";
import { Interruption } from "./exit.ts";
import { reachPerson } from "./person.ts";

interface AskOptions {
  key?: string;
  name?: string;
}

const printed = (text: string): Promise<void> =>
  new Promise((resolve, reject) => {
    process.stdout.on("error", reject).write(text, (error) => (error ? reject(error) : resolve()));
  });

export async function runAsk(file: string | undefined, { key, name }: AskOptions): Promise<void> {
  const call = await readCallFile(file === "-" ? undefined : file);
  const interruption = new Interruption();
  const person = await reachPerson(interruption);
  try {
    const origin = person.isHere ? name : { name: name ?? "A script", cwd: process.cwd() };
    const { text, details } = await person.asker.ask({ arguments: call, key, origin }, interruption.signal);
    // stdout may be the terminal that the panel was on.
    person.release();
    await printed(`${text}\n`);
    if (key !== undefined && details.ending !== "interrupted") await person.asker.acknowledge({ key, origin });
    process.exitCode = interruption.exitCodeOf(details.ending);
  } finally {
    await person.close();
  }
}
