// Pairs a Telegram chat, and has the service serve it.
import { runningService } from "../../protocol/background/service.ts";
import { whileHoldingBot } from "../service/telegram.ts";
import { removeTelegram, setUpTelegram } from "../telegram/setup.ts";
import { type PairedChat, readPairedChat, writePairedChat } from "../telegram/stored-chat.ts";
import { useService } from "./service-use.ts";

export interface TelegramFlags {
  tokenFile?: string;
  apiRoot?: string;
  approvals?: boolean;
}

/** If the service can't take the chat that is stored now, the former chat comes back. */
async function serveChat(former: PairedChat | undefined): Promise<void> {
  try {
    await useService();
  } catch (error) {
    await (former ? writePairedChat(former) : removeTelegram());
    if (await runningService()) await useService().catch(() => {});
    throw error;
  }
}

/** Resolves with whether a chat was paired. `--approvals` or `--no-approvals` alone only changes the paired chat. */
export async function turnTelegramOn(flags: TelegramFlags, signal: AbortSignal): Promise<boolean> {
  // A chat that can't be read is replaced.
  const former = await readPairedChat().catch(() => undefined);
  const { approvals, ...others } = flags;
  const onlyChanges = former && approvals !== undefined && Object.keys(others).length === 0;
  if (onlyChanges) await writePairedChat({ ...former, approvals });
  else
    await whileHoldingBot(async () => {
      if (former && (await runningService())) await useService();
      await setUpTelegram({ ...flags, signal });
    });
  await serveChat(former);
  return !onlyChanges;
}
