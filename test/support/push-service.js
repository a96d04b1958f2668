// A Web Push service on loopback. The model of `web-push-testing` checks each VAPID token and decrypts each push.
// That package's own server listens on every interface and writes into the working folder, so it is not used.
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { PushApiModel, SubscriptionExpiredError } from "web-push-testing/src/PushApiModel.js";
import { onCleanUp } from "./cleanup.js";
import { Arrivals } from "./until.js";

const MAX_BODY_BYTES = 4096;

/**
 * Name its `origin` in the setting `notify.pushService`. Each arrival is `{endpoint, headers, text, push}`, where
 * `text` is what was decrypted and `push` is its JSON. Set `refusal` to `{status, headers?, body?}` to refuse every
 * push from then on. `refused` has the `{endpoint, status}` of each push that was not taken.
 */
export async function startPushService() {
  const model = new PushApiModel();
  const service = Object.assign(new Arrivals("a web push"), { refused: new Arrivals("a refused web push") });
  const clientOf = (endpoint) => endpoint.slice(model.notifyUrl.length);

  async function take(endpoint, headers, body) {
    if (body.length > MAX_BODY_BYTES) return { status: 413 };
    const { "content-encoding": encoding, authorization, ttl } = headers;
    try {
      await model.handleNotification(clientOf(endpoint), { encoding, authorization, ttl }, body);
    } catch (error) {
      return { status: error instanceof SubscriptionExpiredError ? 410 : 400, body: error.message };
    }
    const text = model.messages[clientOf(endpoint)].shift();
    service.add({ endpoint, headers, text, push: JSON.parse(text) });
    return { status: 201 };
  }

  const server = createServer(async (request, response) => {
    const [endpoint, body] = [origin + request.url, await buffer(request)];
    const reply = service.refusal ?? (await take(endpoint, request.headers, body));
    if (reply.status !== 201) service.refused.add({ endpoint, status: reply.status });
    response.writeHead(reply.status, reply.headers).end(reply.body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onCleanUp(() => void server.close().closeAllConnections());
  const origin = `http://127.0.0.1:${server.address().port}`;
  model.notifyUrl = `${origin}/push/`;

  return Object.assign(service, {
    origin,
    close: () => new Promise((closed) => server.close(closed).closeAllConnections()),
    /** Resolves with what a browser's `subscription.toJSON()` gives. `publicKey` is in base64url. */
    async subscribe(publicKey) {
      const { endpoint, keys } = await model.subscribe({ userVisibleOnly: "true", applicationServerKey: publicKey });
      return { endpoint, expirationTime: null, keys };
    },
    /** From now on, a push to this subscription gets 410. */
    expire: ({ endpoint }) => model.expireSubscription(clientOf(endpoint)),
  });
}
