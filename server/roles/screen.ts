// Serves a screen: the host's, or another on the socket for screens.
import { holdsInput } from "../../protocol/answers/sheet.ts";
import { isDismissible } from "../../protocol/result/waiting-words.ts";
import type { Params, Result } from "../../protocol/schemas/methods.ts";
import { loadSharedSettings } from "../../protocol/settings/shared.ts";
import type { AskService } from "../asks/ask-service.ts";
import { attachedTooLate, nowhereToAttach } from "../asks/attachments.ts";
import type { Entry } from "../journal/format.ts";
import { missedCause } from "../journal/missed.ts";
import { searchJournal } from "../journal/search.ts";
import { whyWithheld } from "../notifications/withheld.ts";
import { changeOn, HOST } from "../questionnaire/places.ts";
import { keepLateDraft } from "../questionnaire/reduce.ts";
import type { Questionnaire } from "../questionnaire/state.ts";
import type { Screen } from "../screens/screen.ts";
import type { Methods } from "./handshake.ts";

/** A screen can answer, and can neither ask nor change a setting. `screen` throws before `initialize`. */
export const screenMethods = (service: AskService, screen: () => Screen): Methods<"screen"> => ({
  intent(params) {
    const { id, intent, late } = params;
    if (late && intent.kind === "draft") return saveLateDraft(service, screen(), id, intent);
    return screen().receive(params);
  },
  "image/attach": (params) => attachImage(service, screen(), params),
  "view/sync": ({ id }) => screen().sync(id),
  "waiting/list": () => ({ items: withSettingsRead(service, screen()).waiting }),
  "waiting/open": (params) => withSettingsRead(service, screen()).open(params),
  "waiting/dismiss": ({ id }) => dismissRow(service, screen(), id),
  "waiting/touch": (params) => screen().touch(params),
  "journal/search": (params) => searchJournal(params, entriesFor(screen())),
  "journal/dismiss": ({ ids }) => screen() && dismiss(service, ids),
  ping: () => null,
});

/** What a relayed screen is given leaves the machine, so it goes by the settings as they are now. */
function withSettingsRead(service: AskService, screen: Screen): Screen {
  if (screen.presenter.relayed) service.followSettings();
  return screen;
}

/** With sharing off, another screen finds nothing that a host showed on its own screen. */
function entriesFor({ isHost, presenter: { relayed } }: Screen): (entry: Entry) => boolean {
  if (isHost) return () => true;
  const { share, notify } = loadSharedSettings().settings;
  if (relayed) return ({ call }) => share && !whyWithheld(call, relayed, notify);
  return ({ inShared }) => share || inShared === true;
}

async function dismiss(service: AskService, ids: string[]): Promise<void> {
  for (const id of ids) await service.changeClosed(id, (entry) => missedCause(entry) && { ...entry, dismissed: true });
}

function dismissRow({ queue }: AskService, screen: Screen, id: string): Result<"waiting/dismiss"> {
  const open = queue.find(id);
  if (!open) return {};
  if (!isDismissible(open.waiting)) return { whyNot: "Its agent waits for an answer. Open it to decline it." };
  if (holdsInput(open.entry)) return { whyNot: "It holds text that you have not sent. Open it to dismiss it." };
  open.decline(screen);
  return {};
}

function attachImage({ queue }: AskService, screen: Screen, params: Params<"image/attach">): Promise<void> {
  const open = queue.find(params.id);
  if (!open) throw attachedTooLate();
  // An upload may finish after the person has left the questionnaire. It still counts, since it names its page.
  const hasLeft = params.page !== undefined && open.entry.places[screen.place] !== undefined;
  const { presents, confirmsSubmit } = screen.presenter;
  if ((open !== screen.shownAsk && !hasLeft) || !(presents === "view" || confirmsSubmit)) throw nowhereToAttach();
  return open.attach(screen, params);
}

/** The rest of a sentence that was being typed when its questionnaire left the screen. */
function saveLateDraft(
  service: AskService,
  { place }: Screen,
  id: string,
  { editor, text }: { editor: number; text: string },
): void | Promise<void> {
  return service.journal.inOrder([id], ([{ entry, isOpenElsewhere } = {}]) => {
    // The asker may have asked again by now, in which case the questionnaire is open.
    const open = service.queue.find(id);
    if (place !== HOST && !(open?.entry ?? entry)?.places[place]) return;
    const keep = (questionnaire: Questionnaire): Questionnaire => keepLateDraft(questionnaire, editor, text);
    if (open) open.apply({ kind: "lateDraft", editor, text }, place);
    else if (entry && !isOpenElsewhere) service.saveClosed(id, changeOn(entry, place, [HOST], keep));
  });
}
