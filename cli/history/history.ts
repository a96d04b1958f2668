import { Sidecar } from "../../client/sidecar/sidecar.ts";
import { CLIENT, SIDECAR_SCRIPT } from "../own-sidecar.ts";

export async function runHistory(words: string[], _options: { json?: boolean }): Promise<void> {
  const sidecar = new Sidecar({ script: SIDECAR_SCRIPT, client: CLIENT, presenter: { presents: "nothing" } });
  const { items } = await sidecar
    .searchJournal({ words, limit: Number.MAX_SAFE_INTEGER })
    .finally(() => sidecar.stop());
  process.stdout.write(`${JSON.stringify(items)}\n`);
}
