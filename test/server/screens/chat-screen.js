import { attachScreen } from "../../support/sidecar.js";
import { until } from "../../support/until.js";

const CHAT = {
  presents: "dialogs",
  confirmsSubmit: true,
  typesAtLists: true,
  takesPushes: true,
  relayed: { approvals: false },
  screenId: "chat",
};

/** A chat on a host's sidecar. Like the service's, it opens a questionnaire anew for each thing that it does. */
export async function attachChat(host, params) {
  const screen = await attachScreen(host, { ...CHAT, ...params });
  const firstRow = () => until(async () => (await screen.waiting())[0], "a question");
  async function look() {
    await screen.request("waiting/open", { id: (await firstRow()).id });
    return screen.dialogs.at(-1);
  }
  /** Resolves with the dialog that follows, or with nothing if the questionnaire has left. */
  async function act(replyTo) {
    const dialog = await look();
    const closings = () => screen.notifications("attention").filter(({ active }) => !active).length;
    const before = closings();
    dialog.reply(replyTo(dialog));
    await until(() => screen.dialogs.at(-1) !== dialog || closings() > before, "the next dialog");
    return closings() > before ? undefined : screen.dialogs.at(-1);
  }
  function indexOf({ items }, label) {
    const index = items.findIndex((item) => item.label === label || item.unnumbered === label);
    if (index < 0) throw new Error(`No ${label} among ${items.map((item) => item.label)}`);
    return index;
  }
  const tap = (label) => act((dialog) => ({ indices: [indexOf(dialog, label)] }));
  const write = (text) => act(({ typing }) => (typing ? { indices: [typing.ownAnswer], text } : { text }));
  return Object.assign(screen, { firstRow, look, act, tap, write });
}
