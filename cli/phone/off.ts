// `phone --off`, which `setup --all --remove` does too.
import { whileClaimed } from "../../protocol/state-folder/claims.ts";
import { removeTelegram } from "../telegram/setup.ts";
import { readPairedChat } from "../telegram/stored-chat.ts";
import { dropMappings, leftMappings } from "./left-mappings.ts";
import { leaveService } from "./service-use.ts";
import { readPhoneWeb, storePhoneWeb } from "./stored-web.ts";
import { pageWithout, takeWebDown } from "./web-way.ts";

export type Way = "web" | "telegram";

interface Undone {
  /** Empty if nothing was set up. */
  said: string[];
  isServiceOff: boolean;
  /** What could not be undone. */
  fault?: string;
}

const TELEGRAM_OFF = "Telegram is off, and the bot's token is deleted here. To delete the bot, write to @BotFather.";

/** Tailscale may have been down when the page was turned off. */
async function finishEarlierOff(): Promise<{ said: string; fault: string | undefined } | undefined> {
  if ((await leftMappings()).length === 0) return undefined;
  const fault = await dropMappings(undefined);
  return { said: `The phone's page was off already${fault ? "" : ", and now its mapping is gone too"}.`, fault };
}

/** With no way, it undoes both. */
export const turnPhoneOff = (way?: Way): Promise<Undone> =>
  whileClaimed("phone", async () => {
    const hadChat = way !== "web" && (await removeTelegram());
    const said = hadChat ? [TELEGRAM_OFF] : [];
    // The service must let go of the bot even if the page's record can't be read.
    const stored = await readPhoneWeb().catch(async (error) => {
      if (hadChat) await leaveService(false, true);
      throw error;
    });
    const web = way === "telegram" ? undefined : stored;
    const down = web ? await takeWebDown(web) : way === "telegram" ? undefined : await finishEarlierOff();
    if (!web && !hadChat) return { said: down ? [down.said] : [], isServiceOff: false, fault: down?.fault };
    const isLastWay = web === stored && !(await readPairedChat().catch(() => true));
    const isServiceOff = await leaveService(isLastWay, hadChat, web && { web: pageWithout(web) });
    if (web) await storePhoneWeb(undefined);
    return { said: down ? [down.said, ...said] : said, isServiceOff, fault: down?.fault };
  });
