// Telegram lets only one program poll a bot. While `phone telegram` pairs a chat, it listens at a socket, and the
// service keeps away from the bot until that socket closes. So the chat comes back however that command ends.
import { once } from "node:events";
import { createServer, type Socket } from "node:net";
import { join } from "node:path";
import type { SharedLink } from "../../client/inbox/shared-link.ts";
import { digest, FIX_THE_FOLDER, stateDirectory } from "../../protocol/state-folder/folders.ts";
import { messageOf } from "../../protocol/wire/errors.ts";
import { connectPrivately } from "../../protocol/wire/pipe-owner.ts";
import { PrivateSocket } from "../../protocol/wire/private-socket.ts";
import { socketIn } from "../../protocol/wire/socket-paths.ts";
import { readPairedChat } from "../telegram/stored-chat.ts";

function pairingSocketPath(): string {
  const folder = join(stateDirectory(), "service");
  return socketIn(folder, "pairing", `pairing-${digest(folder).slice(0, 16)}`);
}

/** A service that starts during `work` leaves the bot alone until `work` has ended. */
export async function whileHoldingBot(work: () => Promise<void>): Promise<void> {
  const peers: Socket[] = [];
  let fault = "Another `ask-sidecar phone telegram` is pairing a chat. Finish that, or end it.";
  const socket = new PrivateSocket(
    createServer((peer) => peers.push(peer.on("error", () => {}))).on("error", () => {}),
    {
      path: pairingSocketPath(),
      loss: "no chat can be paired",
      warn: (message) => (fault = `${message} ${FIX_THE_FOLDER}`),
      taken() {},
    },
  );
  if (!(await socket.open())) throw new Error(fault);
  try {
    await work();
  } finally {
    socket.close();
    for (const peer of peers) peer.destroy();
  }
}

interface TelegramListener {
  warn(message: string): void;
  /** The chat is not served. */
  failed(cause: string): void;
}

/** Serves the paired chat, if there is one. Never rejects, since questions must wait even where Telegram fails. */
export async function serveTelegram(
  sidecar: SharedLink,
  { warn, failed }: TelegramListener,
): Promise<{ close(): Promise<void> } | undefined> {
  const fail = (error: unknown): undefined => void failed(messageOf(error));
  try {
    if (!(await readPairedChat())) return undefined;
    const { runTelegramScreen } = await import("../telegram/screen/index.ts");
    const start = async () => {
      const chat = await readPairedChat();
      return chat && runTelegramScreen(chat, { sidecar, warn });
    };
    const pairing = connectPrivately(pairingSocketPath()).on("error", () => {});
    const isHeld = await once(pairing, "connect").then(
      () => true,
      () => false,
    );
    if (!isHeld) return await start();
    let screen: ReturnType<typeof start> | undefined;
    const resume = (): void => {
      screen = start().catch(fail);
    };
    pairing.resume().once("close", resume);
    return {
      async close() {
        pairing.off("close", resume).destroy();
        await (await screen)?.close();
      },
    };
  } catch (error) {
    return fail(error);
  }
}
