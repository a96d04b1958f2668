// How the phone uses the service. The service is left on at the end unless it was the phone that turned it on.
import { changeService } from "../../protocol/background/service.ts";
import { readServiceState, type ServiceState } from "../../protocol/background/service-state.ts";
import { turnOff, turnOn } from "../service/switch.ts";
import { pageOfPhone } from "./stored-web.ts";

type Changes = Pick<ServiceState, "web">;

/** Without `changes` the service is restarted, since it reads the Telegram chat only at its start. */
export const useService = (changes?: Changes): Promise<boolean> =>
  changeService(async () => {
    // After `service stop`, the phone's page comes back with the service.
    const fromOff = !readServiceState() && { isForPhone: true as const, web: await pageOfPhone() };
    return turnOn({ ...fromOff, ...changes }, { isRestart: !changes, needsPage: changes !== undefined });
  });

/** For a way that has been taken down. Resolves with whether the service was turned off. */
export const leaveService = (isLastWay: boolean, isRestart: boolean, changes?: Changes): Promise<boolean> =>
  changeService(async () => {
    const state = readServiceState();
    if (!state) return false;
    const turnsOff = isLastWay && state.isForPhone === true;
    await (turnsOff ? turnOff() : turnOn({ ...changes }, { isRestart }));
    return turnsOff;
  });
