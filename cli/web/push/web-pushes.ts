import { randomBytes } from "node:crypto";
import { generateVAPIDKeys, type VapidKeys } from "web-push";
import type { Params } from "../../../protocol/schemas/methods.ts";
import { loadSharedSettings } from "../../../protocol/settings/shared.ts";
import type { PushState } from "../../../protocol/web.ts";
import { messageOf } from "../../../protocol/wire/errors.ts";
import { complain } from "../../exit.ts";
import { type Device, type Devices, type ListedDevice, listed } from "../devices.ts";
import { HttpError } from "../replies.ts";
import { readPushKey, writePushKey } from "./key.ts";
import { PushOutbox } from "./outbox.ts";
import { PushScreen } from "./screen.ts";
import { KEY_IS_DELETED, type SendFault, sendTestPush } from "./send.ts";
import { endpointFault } from "./services.ts";
import type { PushAddress, Subscription } from "./subscription.ts";

/** A tag is also a push's topic, which the push service can read, so it is random. */
const TAG_BYTES = 12;

/** The subscriptions of the paired browsers. While there is none, no sidecar is attached. */
export class WebPushes {
  readonly #devices: Devices;
  readonly #outboxes = new Map<Subscription, PushOutbox>();
  #screen: PushScreen | undefined;
  #key: Promise<VapidKeys> | undefined;
  #isClosed = false;

  constructor(devices: Devices) {
    this.#devices = devices;
  }

  async stateOf(device: Device): Promise<PushState> {
    const { publicKey } = await this.#signingKey();
    return { publicKey, endpoint: device.subscription?.endpoint };
  }

  async subscribe(device: Device, address: PushAddress): Promise<void> {
    const refusal = endpointFault(address.endpoint, loadSharedSettings().settings.notify);
    if (refusal) throw new HttpError(403, refusal);
    await this.#signingKey();
    // A browser that was paired a second time is a new device with the same subscription.
    const former = this.#devices.all.find(({ subscription }) => subscription?.endpoint === address.endpoint) ?? device;
    const { notices = [], endpoint, keys } = former.subscription ?? {};
    // A page may send its subscription again each time that it opens.
    if (former === device && JSON.stringify({ endpoint, keys }) === JSON.stringify(address))
      return this.#devices.save();
    Object.assign(former, { subscription: undefined, fault: undefined });
    Object.assign(device, { subscription: { ...address, notices }, fault: undefined });
    await this.#commit();
  }

  unsubscribe(device: Device): Promise<void> {
    Object.assign(device, { subscription: undefined, fault: undefined });
    return this.#commit();
  }

  /** Resolves with the devices that had a subscription. Each has a `fault` unless its service took the push. */
  test(): Promise<ListedDevice[]> {
    const tests = this.#devices.all.map(async (device) => {
      const { subscription } = device;
      if (!subscription) return [];
      const fault = await sendTestPush(device, () => this.#signingKey());
      if (device.subscription === subscription) await this.#settle(device, fault);
      return [{ ...listed(device), fault: fault?.text }];
    });
    return Promise.all(tests).then((tested) => tested.flat());
  }

  /** Call it at the start, and whenever a device was unpaired. */
  follow(): void {
    const devices = this.#isClosed ? [] : this.#devices.all;
    for (const [subscription, outbox] of this.#outboxes) {
      if (devices.some((device) => device.subscription === subscription)) continue;
      outbox.close();
      this.#outboxes.delete(subscription);
    }
    for (const device of devices) if (device.subscription) this.#openOutbox(device.subscription, device);
    if (this.#outboxes.size > 0) {
      this.#screen ??= new PushScreen(
        { due: (push) => this.#queue(push), listed: () => this.#flush(), ended: (id) => this.#end(id) },
        [...this.#outboxes.keys()].flatMap(({ notices }) => notices.flatMap(({ ids }) => ids)),
      );
    } else {
      this.#screen?.close();
      this.#screen = undefined;
    }
    this.#flush();
  }

  /** The state folder was deleted. */
  async restore(): Promise<void> {
    if (this.#key || this.#outboxes.size > 0) await writePushKey(await this.#signingKey());
  }

  close(): void {
    this.#isClosed = true;
    this.follow();
  }

  #signingKey(): Promise<VapidKeys> {
    this.#key ??= readPushKey()
      .then((key) => key ?? this.#makeKey())
      .catch((error) => {
        this.#key = undefined;
        throw error;
      });
    return this.#key;
  }

  async #makeKey(): Promise<VapidKeys> {
    const key = generateVAPIDKeys();
    await writePushKey(key);
    const fault = { text: KEY_IS_DELETED, isEnded: true };
    for (const device of this.#devices.all) if (device.subscription) await this.#settle(device, fault);
    return key;
  }

  #openOutbox(subscription: Subscription, device: Device): void {
    if (this.#outboxes.has(subscription)) return;
    const outbox = new PushOutbox(subscription, device, {
      key: () => this.#signingKey(),
      isWaiting: (id) => this.#screen?.isWaiting(id) ?? false,
      settled: (fault) => void this.#settle(device, fault),
    });
    this.#outboxes.set(subscription, outbox);
    // With the key in memory, it can be written again if the state folder is deleted.
    this.#signingKey().catch(() => {});
  }

  #queue({ title, body, ids }: Params<"waiting/push">): void {
    const tag = randomBytes(TAG_BYTES).toString("base64url");
    const hasText = loadSharedSettings().settings.notify.text;
    for (const { notices } of this.#outboxes.keys()) notices.push({ tag, ids, unsent: { title, body, hasText } });
    void this.#save();
    this.#flush();
  }

  #end(id: string): void {
    const notices = [...this.#outboxes.keys()].flatMap(({ notices }) => notices.filter(({ ids }) => ids.includes(id)));
    if (notices.length === 0) return;
    for (const notice of notices) notice.ids = notice.ids.filter((other) => other !== id);
    void this.#save();
    this.#flush();
  }

  #settle(device: Device, fault: SendFault | undefined): Promise<void> {
    if (fault && !fault.mayPass && fault.text !== device.fault?.text)
      complain(`${listed(device).name} is not notified. ${fault.text}`);
    device.fault = fault && { text: fault.text, mayPass: fault.mayPass };
    if (fault?.isEnded) {
      device.subscription = undefined;
      this.follow();
    }
    return this.#save();
  }

  #flush(): void {
    for (const outbox of this.#outboxes.values()) outbox.flush();
  }

  #commit(): Promise<void> {
    this.follow();
    return this.#devices.save();
  }

  /** Pushes go on when the disk fails. */
  async #save(): Promise<void> {
    if (!this.#isClosed) await this.#devices.save().catch((error) => complain(messageOf(error)));
  }
}
